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
import urllib.parse
import urllib.request

from lib import adapter, defer, eq, load, main, read, sim, switch, wait, write
from lib.command import pmactr, show, watch
from lib.host import TOOLS

VARIABLES = {"$instance": ".*", "$__range": "1h", "$__rate_interval": "10m"}


class Exporter(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + pmactr("metrics brief").encode())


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

    for each in port, far:
        each.set(width=1)
        sim("event", each.target, symbol_error=1, link_error_recovery=1, link_downed=1,
            port_rcv_errors=1, port_xmit_discards=1, port_xmit_wait=9, port_rcv_data=5,
            port_xmit_data=5, fec_corrected_blocks=9, fec_uncorrectable_blocks=1,
            **{f"xmit_{why}_discards": 1
               for why in ("inactive", "neighbor_mtu", "lifetime", "hoq")})

    dashboard = json.loads(read(f"{TOOLS}/prometheus/dashboard.json"))
    for panel in dashboard["panels"]:
        for target in panel["targets"]:
            names = {None} if target["expr"].startswith(("sum(", "max ")) else {"sim0", "leaf"}
            wait(lambda: (panel["title"], {name for name, value in query(target["expr"]).items()
                                           if value > 0}),
                 (panel["title"], {"sim0"} if panel["title"] == "Findings" else names))

    metric, label = dashboard["templating"]["list"][1]["query"][13:-1].split(", ")
    eq(query(f'count({metric}{{{label}!=""}})'), {None: 1})


main(globals())
