# SPDX-License-Identifier: GPL-2.0
"""Selecting by host and by name, and telling nodes apart."""
import fcntl
import os
import socket
import struct
import termios

from cluster import Cluster
from ktap import cases, defer, eq
from machine import Machine

DEFAULT = "Quantum Mellanox Technologies"


def ports(rows):
    return sorted((row["name"], row["remote_port"]) for row in rows)


def test_hosts_selects_both_ends_in_every_command():
    cluster = Cluster(adapters=True)
    for end in ("leaf1", 3), ("leaf1", 2), ("login mlx5_0", 1):
        cluster.count(cluster.at[end], "symbol_error", 500)
    cables = [("gpu02 mlx5_0", 1), ("gpu02 mlx5_1", 1), ("leaf0", 3), ("leaf1", 3)]
    eq(ports(cluster.json("show hosts gpu02")), cables)
    eq(ports(cluster.json("top hosts gpu02 count 1")), cables)
    eq(ports(cluster.json("log hosts gpu02")), [("leaf1", 3)])
    eq(ports(cluster.json("links hosts gpu[02],login")), [("leaf1", 3), ("login mlx5_0", 1)])
    cluster.expect(2, '"leaf1" port 3', "hosts gpu02")
    eq(ports(cluster.json("ack hosts gpu02")), cables)
    eq(ports(cluster.json("ack list hosts gpu02")), [("gpu02 mlx5_1", 1), ("leaf1", 3)])
    cluster.expect(0, "4 ports within limits", "hosts gpu02")


@cases("links", "show", "top count 1", "log", "ack", "metrics", "check")
def test_each_host_that_matches_nothing_is_named(command):
    result = Cluster().run(f"{command} hosts gpu[01-04,7],r[1-2]n[08-09],gpu0")
    eq((result.returncode, result.stderr.split(": ")[1]),
       (3 if command == "check" else 0,
        "no counted cable leads to gpu03,gpu04,gpu0,gpu7,r1n08,r1n09,r2n08,r2n09\n"))


def test_a_host_is_found_by_the_map_without_its_domain_or_as_this_one():
    cluster = Cluster(descriptions={"login mlx5_0": "login.example.org HCA-1"})
    eq(ports(cluster.json("show hosts login")), [("leaf2", 1)])
    os.environ["PMACTR_NODE_NAME_MAP"] = f"{os.environ['PMACTR_STATE_DIR']}/map"
    with open(os.environ["PMACTR_NODE_NAME_MAP"], "w") as file:
        print(cluster.guids["login mlx5_0"], '"front HCA-1"', file=file)
    eq(ports(cluster.json("show hosts front")), [("leaf2", 1)])
    eq([row["device"] for row in cluster.json(f"show hosts {socket.gethostname()}")], ["mlx5_0"])
    cluster.module().fails("links hosts nobody", 1, "no counted cable leads to nobody")


def test_bad_lists_of_hosts():
    module = Machine().module()
    for text in "", "a,", ",a", "a[", "a[]", "a]", "a[1", "a[1,]", "a[2-1]", "a[1-]", "a[x]", \
            "a[[1]]", "a[1-99999999999999999999]":
        module.fails(f"links hosts {text}", 2, "such as gpu[01-04,7]")
    for text in "a[0-65536]", "a[1-999999999999999999]", "a" + "[0-9]" * 60:
        module.fails(f"links hosts {text}", 2, "at most 65536 hosts")
    for text in "a" * 65, "a" * 64 + "[1]", "[1]" * 30000:
        module.fails(f"links hosts {text}", 2, "at most 64 bytes")
    module.fails("links hosts a[1-65536]", 1, "a65535,a65536")


@cases(False, True)
def test_a_name_matches_the_far_end(adapters):
    cluster = Cluster(adapters)
    for end in ("leaf2", 1), ("leaf2", 7):
        cluster.count(cluster.at[end], "symbol_error", 500)
    eq(cluster.rows("name login*"), [("critical", "leaf2", 1, "rise")])
    eq(cluster.rows("name spine0"), [("critical", "leaf2", 7, "rise")])
    cluster.expect(0, words="name gpu*")
    cluster.pmactr("ack name login*")
    eq(cluster.rows(), [("critical", "leaf2", 7, "rise")])
    eq({row["name"] for row in cluster.json("show name spine0")}, {"spine0"})
    cluster.module().fails("links name nobody", 1, "no counted port matches")


def test_namesakes_get_their_guid_and_a_last_blank_need_not_be_typed():
    cluster = Cluster(descriptions={"spine0": DEFAULT, "spine1": DEFAULT, "leaf2": "leaf2  "})
    cluster.count(cluster.at["spine1", 3], "symbol_error", 500)
    name = f'"{DEFAULT}" 0x{cluster.guids["spine1"]:016x} port 3'
    eq(cluster.pmactr("links name leaf2").count(name), 3)
    cluster.expect(2, name, f"guid {cluster.guids['spine1']:#x}")
    assert f'"leaf2  " port 8 <-> {name}' in cluster.pmactr("top count 1 name leaf2")


@cases((120, 1), (80, 2))
def test_top_names_both_ends_and_fits_the_terminal(columns, lines):
    ours, theirs = os.openpty()
    defer(os.close, ours)
    defer(os.close, theirs)
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 7, columns, 0, 0))
    Cluster().module().pmactr("top name leaf1 count 1 sort port", stdout=theirs)
    os.write(theirs, b"END")
    screen = b""
    while not screen.endswith(b"END"):
        screen += os.read(ours, 4096)
    rows = screen.decode().splitlines()[1:-1]
    assert rows[lines].startswith('"leaf1" port 2 <-> "gpu01 mlx5_1" port 1'), rows
    eq((len(rows), rows[-1], max(map(len, rows)) <= columns),
       (5, f"... and {8 - 4 // lines} more", True))
