# SPDX-License-Identifier: GPL-2.0
"""The real node_exporter, on the loopback interface."""
import contextlib
import socket
import subprocess

from .ktap import wait


@contextlib.contextmanager
def exporter(*options):
    """Give a function that scrapes it."""
    def get():
        with socket.create_connection(address) as client:
            client.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
            return client.makefile(encoding="utf-8").read()

    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = unused.getsockname()
    process = subprocess.Popen(
        ["prometheus-node-exporter", "--collector.disable-defaults",
         "--web.listen-address=%s:%d" % address, *options], stderr=subprocess.DEVNULL)
    try:
        wait(lambda: socket.create_connection(address).close(), None, timeout=120)
        yield get
    finally:
        process.kill()
        process.wait()


def scrape(*options):
    with exporter(*options) as get:
        return get()
