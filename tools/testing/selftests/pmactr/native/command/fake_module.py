# SPDX-License-Identifier: GPL-2.0
"""A stand-in for the module. It replies with what the test gave it, less what is not asked for."""
import contextlib
import errno
import json
import os
import socket
import struct
import subprocess
import tempfile
import threading

from dumps import dump_ports
from ktap import defer, eq, fixtures
from messages import UAPI, UPTIME_MS, attribute, encode, schema, zero_padding

NLMSG_ERROR, NLMSG_DONE, GENL_ID_CTRL, FAMILY, ETHTOOL = 2, 3, 16, 40, 41
NLM_F_MULTI, NLM_F_ACK, NLM_F_DUMP, NLM_F_ACK_TLVS = 2, 4, 0x300, 0x200
CTRL_ATTR_FAMILY_ID = NLMSGERR_ATTR_MSG = 1
SANITIZER_STATUS = 99
DUMPS = [UAPI[f"CMD_{what}_GET"] for what in ("PORT", "WATCH", "EVENT", "SAVE")]


def directory():
    made = tempfile.TemporaryDirectory()
    defer(made.cleanup)
    return made.name


def _fresh_state():
    os.environ.update(PMACTR_STATE_DIR=directory(), PMACTR_NODE_NAME_MAP="/dev/null",
                      PMACTR_SYSFS=directory(), PMACTR_LIMITS="/dev/null", BOOT_ID="first",
                      UPTIME_MS=str(UPTIME_MS), WALL_MS="1000000")


fixtures.append(_fresh_state)


class Module:
    """Each dump of ports gets the next list of them; the last one repeats. So do the schemas."""

    def __init__(self, *dumps, watches=(), events=(), schemas=(schema(),), loaded=True, live=(),
                 netdevs=()):
        """The live events follow the first dump of the log, and then the module goes."""
        self.replies = {UAPI["CMD_PORT_GET"]: list(dumps) or [[]],
                        UAPI["CMD_WATCH_GET"]: [watches],
                        UAPI["CMD_EVENT_GET"]: [events],
                        UAPI["CMD_SCHEMA_GET"]: [[one] for one in schemas]}
        self.loaded = loaded
        self.live = live
        self.netdevs, self.has_ethtool, self.ethtool_lookups = netdevs, True, 0
        self.refusals = []
        self.requests = []

    def refuse(self, command, code, text="", **attributes):
        """Refuse each such request whose attributes start with these."""
        self.refusals.append((UAPI[f"CMD_{command}"], encode(**attributes), code, text))

    def received(self, command):
        return [payload for cmd, payload in self.requests if cmd == UAPI[f"CMD_{command}"]]

    def _answer(self, family, command, payload):
        """Return the replies, an errno and the reason for it."""
        if family == GENL_ID_CTRL and b"ethtool" in payload:
            self.ethtool_lookups += 1
            found = attribute(CTRL_ATTR_FAMILY_ID, struct.pack("H", ETHTOOL))
            return ([found], 0, "") if self.has_ethtool else ([], errno.ENOENT, "")
        if family == ETHTOOL:
            [netdev] = [one for one in self.netdevs if f"{one.name}\0".encode() in payload]
            return *netdev.answer(command), ""
        if family == GENL_ID_CTRL and not self.loaded:
            return [], errno.ENOENT, ""
        if family == GENL_ID_CTRL:
            return [attribute(CTRL_ATTR_FAMILY_ID, struct.pack("H", FAMILY))], 0, ""

        eq(family, FAMILY)
        self.requests.append((command, payload))
        for refused, start, code, text in self.refusals:
            if refused == command and payload.startswith(start):
                return [], code, text
        queue = self.replies.get(command, [[]])
        replies = queue.pop(0) if len(queue) > 1 else queue[0]
        return dump_ports(replies, payload) if command == UAPI["CMD_PORT_GET"] else replies, 0, ""

    def _reply(self, sock, request):
        _, family, flags, sequence, _, command = struct.unpack_from("IHHIIB", request)
        is_dump = flags & NLM_F_DUMP == NLM_F_DUMP
        eq(is_dump, family == FAMILY and command in DUMPS)

        def send(kind, flags, payload):
            sock.send(struct.pack("IHHII", 16 + len(payload), kind, flags, sequence, 0) + payload)

        replies, code, text = self._answer(family, command, zero_padding(request[20:]))
        for reply in replies:
            send(family, NLM_F_MULTI * is_dump, request[16:20] + reply)
        if is_dump and not code:
            send(NLMSG_DONE, NLM_F_MULTI, bytes(4))
        elif code or flags & NLM_F_ACK:
            reason = attribute(NLMSGERR_ATTR_MSG, text.encode() + b"\0") if text else b""
            send(NLMSG_ERROR, NLM_F_ACK_TLVS * bool(text),
                 struct.pack("i", -code) + request[:16] + reason)

        if self.live and (family, command) == (FAMILY, UAPI["CMD_EVENT_GET"]):
            for entry in self.live:
                send(FAMILY, 0, request[16:20] + entry)
            self.loaded = False
            send(GENL_ID_CTRL, 0, bytes(4))

    def _serve(self, sock):
        # A command that gives up leaves the rest of a reply unread.
        with sock, contextlib.suppress(ConnectionError):
            while request := sock.recv(1 << 16):
                if len(request) == 1:
                    sock.send(struct.pack("q", self.act()))
                else:
                    self._reply(sock, request)

    def run(self, *command, stdout=subprocess.PIPE, env={}, **options):
        """Run anything that runs the command. Output that is not UTF-8 is an error."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        server = threading.Thread(target=self._serve, args=(ours,))
        server.start()
        with theirs:
            env = {**os.environ, **env, "MODULE_FD": str(theirs.fileno()),
                   **dict.fromkeys(["ASAN_OPTIONS", "UBSAN_OPTIONS"],
                                   f"exitcode={SANITIZER_STATUS}:{env.get('ASAN_OPTIONS', '')}")}
            result = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=env,
                                    pass_fds=[theirs.fileno()], encoding="utf-8", timeout=60,
                                    **options)
        server.join()
        assert result.returncode != SANITIZER_STATUS, result.stderr
        return result

    def pmactr(self, words, **options):
        """Return the output of a command that must succeed."""
        result = self.run("pmactr", *words.split(), **options)
        eq((result.returncode, result.stderr), (0, ""), words)
        return result.stdout

    def json(self, words):
        return json.loads(self.pmactr(f"-j {words}"))

    def fails(self, words, status, cause):
        """The command prints one line, which names the cause."""
        result = self.run("pmactr", *words.split())
        eq((result.returncode, result.stdout, result.stderr.count("\n")), (status, "", 1), words)
        assert cause in result.stderr, (words, result.stderr)
