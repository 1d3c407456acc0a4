# SPDX-License-Identifier: GPL-2.0
"""The real node_exporter, on the loopback interface."""
import socket
import subprocess

from .ktap import wait


def scrape(*options):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = unused.getsockname()
    exporter = subprocess.Popen(
        ["prometheus-node-exporter", "--collector.disable-defaults",
         "--web.listen-address=%s:%d" % address, *options], stderr=subprocess.DEVNULL)
    try:
        wait(lambda: socket.create_connection(address).close(), None, timeout=120)
        with socket.create_connection(address) as client:
            client.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
            return client.makefile(encoding="utf-8").read()
    finally:
        exporter.kill()
        exporter.wait()
