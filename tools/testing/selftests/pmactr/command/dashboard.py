#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Every query of the Grafana dashboard, against a real Prometheus that scrapes this host."""
import http.server
import json
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import urllib.parse
import urllib.request

from lib import adapter, defer, eq, load, main, read, sim, switch, wait, write
from lib.command import pmactr, show, watch
from lib.host import TOOLS

VARIABLES = {"$instance": ".*", "$hosts": "gpu01|127", "$__range": "1h", "$__rate_interval": "10m"}
ONLY_ON_ETHERNET = "pauses_received", "pauses_sent", "transport_timeouts", "sequence_errors"
FOUND_BY = {"Findings": {"sim0"}, "Findings over time": {"sim0"}, "Pauses": {"roce0"},
            "Retries": {"roce0"}}


class Exporter(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        """This guest has no Ethernet adapter, so one port's figures are made up."""
        made_up = "".join(f'pmactr_driver_{name}_total{{device="roce0"}} {time.time()}\n'
                          for name in ONLY_ON_ETHERNET)
        self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{made_up}{pmactr('metrics brief')}".encode())


def start_prometheus():
    """Return a function that asks it."""
    exporter = http.server.HTTPServer(("127.0.0.1", 0), Exporter)
    threading.Thread(target=exporter.serve_forever).start()
    defer(exporter.shutdown)

    folder = tempfile.mkdtemp()
    defer(shutil.rmtree, folder)
    write(f"{folder}/config", json.dumps({"scrape_configs": [{
        "job_name": "node", "scrape_interval": "2s",
        "static_configs": [{"targets": ["%s:%d" % exporter.server_address]}]}]}))
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = "%s:%d" % unused.getsockname()
    server = subprocess.Popen(["prometheus", f"--config.file={folder}/config",
                               f"--storage.tsdb.path={folder}", f"--web.listen-address={address}"],
                              stderr=subprocess.DEVNULL)
    defer(lambda: (server.kill(), server.wait()))

    def query(expression):
        for name, value in VARIABLES.items():
            expression = expression.replace(name, value)
        url = f"http://{address}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
            return {result["metric"].get("name", result["metric"].get("device")):
                    float(result["value"][1]) for result in json.load(reply)["data"]["result"]}
    return query


def test_every_query_finds_the_bad_cable():
    port, far = adapter(), switch("leaf", 100, ports=1)
    load(interval_ms=200, groups="details,fec")
    watch("lid 100 with details,fec")
    wait(lambda: ["fec_corrected_blocks" in shown["counters"] for shown in show()], [True, True])
    query = start_prometheus()
    wait(lambda: query("pmactr_node_info"), {"leaf": 1}, timeout=240)

    def finds_it(title):
        for target in panels.pop(title)["targets"]:
            names = {None} if target["expr"].startswith(("sum(", "max ")) else {"sim0", "leaf"}
            wait(lambda: (title, {name for name, value in query(target["expr"]).items() if value}),
                 (title, FOUND_BY.get(title, names)))

    dashboard = json.loads(read(f"{TOOLS}/prometheus/dashboard.json"))
    panels = {panel["title"]: panel for panel in dashboard["panels"]}
    for each in port, far:
        sim("event", each.target, fec_corrected_symbols=9)
    finds_it("Bit error rate")

    for each in port, far:
        each.set(width=1)
        sim("event", each.target, symbol_error=1, link_error_recovery=1, link_downed=1,
            port_rcv_errors=1, port_xmit_discards=1, port_xmit_wait=9, port_rcv_data=5,
            port_xmit_data=5, fec_corrected_blocks=9, fec_uncorrectable_blocks=1,
            **{f"xmit_{why}_discards": 1
               for why in ("inactive", "neighbor_mtu", "lifetime", "hoq")})
    for title in list(panels):
        finds_it(title)

    eq(query(dashboard["panels"][1]["targets"][0]["expr"].replace("$hosts", "gpu01|12")), {})
    metric, label = dashboard["templating"]["list"][1]["query"][13:-1].split(", ")
    eq(query(f'count({metric}{{{label}!=""}})'), {None: 1})


main(globals())
