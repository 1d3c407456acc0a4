# SPDX-License-Identifier: GPL-2.0
"""From the command's metrics to a webhook, through the real Prometheus and Alertmanager."""
import http.server
import json
import os
import re
import socket
import subprocess
import threading
import urllib.request
from pathlib import Path

from cluster import Cluster
from fake_module import directory
from ktap import defer, eq, wait
from machine import Machine
from messages import TOP

RULES = (TOP / "tools/pmactr/prometheus/pmactr.rules.yml").read_text()
SETTINGS = TOP / "tools/pmactr/prometheus/pmactr.alertmanager.yml"


def serve(metrics=""):
    """Return the address of a server that has these metrics, and a list of what is posted to it."""
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\n" +
                             metrics.encode())

        def do_POST(self):
            posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")

    posted, server = [], http.server.HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever).start()
    defer(server.shutdown)
    return "%s:%d" % server.server_address, posted


def start(program, files, *options):
    """Run it on the loopback interface, and return a function that sends it a request."""
    def request(path, body=None):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                urllib.request.Request(f"http://{address}/api/{path}",
                                       body and json.dumps(body).encode(),
                                       {"Content-Type": "application/json"})) as reply:
            return json.loads(reply.read() or "null")

    folder = directory()
    for name, text in files.items():
        Path(folder, name).write_text(text)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = "%s:%d" % unused.getsockname()
    process = subprocess.Popen(
        [program, "--config.file=config", f"--web.listen-address={address}", *options],
        cwd=folder, env={"PATH": os.environ["PATH"]}, stderr=subprocess.DEVNULL)
    defer(lambda: (process.kill(), process.wait()))
    return request


def scraped(instance, machine):
    return re.sub(r"(?m)^(pmactr_\w+)\{", rf'\1{{instance="{instance}",',
                  re.sub(r"(?m)^#.*\n", "", machine.pmactr("metrics brief")))


def fire(metrics):
    """Return the alerts, once each finding has its own."""
    def alerts():
        return prometheus("v1/alerts")["data"]["alerts"]

    config = {"global": {"scrape_interval": "1s", "evaluation_interval": "200ms"},
              "rule_files": ["rules"],
              "scrape_configs": [{"job_name": "node", "honor_labels": True,
                                  "static_configs": [{"targets": [serve(metrics)[0]]}]}]}
    prometheus = start("prometheus", {"config": json.dumps(config),
                                      "rules": re.sub(r"for: \d+m", "for: 0s", RULES)},
                       "--storage.tsdb.path=data")
    wait(lambda: sum("kind" in alert["labels"] for alert in alerts()),
         metrics.count("pmactr_finding{"))
    return [{"labels": alert["labels"], "annotations": alert["annotations"]}
            for alert in alerts() if "kind" in alert["labels"]]


def notify(alerts):
    """Return each notification that these alerts cause, by its cable or the name of its alerts."""
    def groups():
        return len(alertmanager("v2/alerts/groups?inhibited=false"))

    address, posted = serve()
    config = re.sub(r"group_wait: \w+", "group_wait: 2s", SETTINGS.read_text())
    config += f"    webhook_configs: [{{ url: 'http://{address}' }}]\n"
    alertmanager = start("prometheus-alertmanager", {"config": config}, "--storage.path=data",
                         "--cluster.listen-address=")
    wait(groups, 0)
    alertmanager("v2/alerts", alerts)
    wait(lambda: 0 < len(posted) == groups())
    named = {" ".join(one["groupLabels"].values()): one["alerts"] for one in posted}
    eq(len(named), len(posted))
    return named


def names(alerts):
    return sorted((alert["labels"]["instance"], alert["labels"]["alertname"][len("Infiniband"):])
                  for alert in alerts)


def test_one_bad_cable_is_one_notification():
    """A host and the fabric's watcher both see it. Another cable gets a notification of its own."""
    cluster = Cluster(adapters=True)
    for end in ("gpu01 mlx5_0", 1), ("leaf0", 2):
        cluster.retrain(cluster.at[end], (1, "EDR"))
    for end in ("leaf0", 2), ("spine0", 3):
        cluster.count(cluster.at[end], "symbol_error", 500)
    [advice, _] = [row["advice"] for row in cluster.json("links")]
    metrics = scraped("watcher", cluster)

    machine = Machine(adapters=0)
    port = machine.add("mlx5_0", "0000:00:00.0", guid=cluster.guids["gpu01 mlx5_0"])
    machine.retrain(port, (4, "EDR"))
    machine.retrain(port, (1, "EDR"))
    machine.count(port, "port_rcv_errors", 5000)
    machine.limits("expect 1 infiniband rate 100\n")
    metrics += scraped("gpu01", machine)
    assert 'kind="expected"' in metrics
    cable = "0x0000000000000017/1"
    metrics += (f'pmactr_finding{{instance="gpu01",kind="bit_errors",level="warning",'
                f'cable="{cable}"}} 1\n')

    sent = notify(fire(metrics))
    eq({name: names(alerts) for name, alerts in sent.items()},
       {cable: [("gpu01", "BitErrorRate"), ("gpu01", "LinkDegraded"), ("gpu01", "ReceiveErrors"),
                ("watcher", "LinkDegraded"), ("watcher", "LinkDegraded"),
                ("watcher", "SymbolErrors")],
        "0x0000000000000013/7": [("watcher", "SymbolErrors")]})
    eq({alert["annotations"]["advice"] for alert in sent[cable]
        if alert["labels"]["instance"] == "watcher"}, {advice})


def test_only_what_a_cable_explains_is_held_back():
    def alert(name, instance, kind, severity="warning", **more):
        return {"labels": {"alertname": f"Infiniband{name}", "instance": instance, "kind": kind,
                           "severity": severity, **more}}

    sent = notify([
        alert("LinkLost", "n1", "down", "critical", cable="a"),
        alert("CounterSaturated", "n2", "saturated", cable="a"),
        alert("PortStale", "n2", "silent", cable="a"),
        alert("OtherFinding", "n1", "expected", "critical"),
        alert("SymbolErrors", "n3", "rise", cable="b"),
        alert("PortStale", "n3", "silent", "critical", cable="b"),
        alert("PortStale", "n3", "silent", cable="c"),
        alert("LinkLost", "n4", "down", "critical", cable="d", remote_port="7"),
        alert("OtherFinding", "n4", "expected", "critical"),
        alert("PortStale", "n5", "silent")])
    eq({name: names(alerts) for name, alerts in sent.items()},
       {"a": [("n1", "LinkLost")], "b": [("n3", "PortStale"), ("n3", "SymbolErrors")],
        "c": [("n3", "PortStale")], "d": [("n4", "LinkLost")],
        "InfinibandOtherFinding": [("n4", "OtherFinding")],
        "InfinibandPortStale": [("n5", "PortStale")]})


def test_the_notification_waits_for_the_slower_alerts():
    """The tests above shorten these times."""
    subprocess.run(["amtool", "check-config", SETTINGS], check=True, capture_output=True)
    minutes = int(re.search(r"group_wait: (\d+)m", SETTINGS.read_text())[1])
    delays = {rule.split()[0]: int(re.search(r"for: (\d+)m", rule)[1])
              for rule in RULES.split("- alert: Infiniband")[1:]
              if "for: " in rule and "advice: " in rule}
    eq([name for name in delays if delays[name] >= minutes], ["CounterSaturated", "PortStale"])
