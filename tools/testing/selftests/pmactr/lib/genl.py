# SPDX-License-Identifier: GPL-2.0
"""Generic netlink by hand, for requests that the command would never send."""
import socket
import struct
import sys

from .ktap import defer

PORT_GET, WATCH_GET, WATCH_ADD, WATCH_DEL, SCHEMA_GET, WATCH_SET, WATCH_FLUSH = range(1, 8)
EVENT_GET, _, SUSPEND, SAVE_GET, RESTORE, RESUME = range(8, 14)
(DEVICE, PORT, STATE, AGE_MS, DIRECT, DATA_OCTETS, COUNTER, LID, PEER, GUID, DESCRIPTION,
 REMOTE_PORT, PORTS, CLEAR, CLEAR_PORTS, ALL_PORTS, STATE_NAME, INTERVAL_MS, SL) = range(2, 21)
LINK, EVENT, FILTER, NODES, ONLY_RISEN, LOCAL_GUID, ITEM = 26, 27, 28 | 0x8000, 29, 33, 35, 36
WITH_GUIDS, WITH_GROUPS, GROUP = 22, 31, 32
ACK, DUMP, MULTI, ACK_TLVS = 4, 0x300, 2, 0x200
SOL_NETLINK, CAP_ACK, EXT_ACK = 270, 10, 11


def u32(value):
    return struct.pack("I", value)


def attributes(data):
    while data:
        length, kind = struct.unpack_from("HH", data)
        yield kind & 0x3fff, data[4:length]
        data = data[(length + 3) & ~3:]


def encode(attrs):
    return b"".join(struct.pack("HH", 4 + len(value), kind) + value + bytes(-len(value) % 4)
                    for kind, value in attrs.items())


class Socket:
    def __init__(self):
        self.socket = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, 16)
        defer(self.socket.close)
        self.socket.setsockopt(SOL_NETLINK, CAP_ACK, 1)
        self.socket.setsockopt(SOL_NETLINK, EXT_ACK, 1)
        self.find_family()

    def find_family(self):
        """Raise ValueError if the module is not loaded."""
        self.family = 16
        [reply], _, _ = self.request(3, {2: b"pmactr\0"})
        self.family, = struct.unpack("H", dict(reply)[1])

    def send(self, command, attrs, flags):
        body = struct.pack("BBH", command, 1, 0) + encode(attrs)
        self.socket.send(struct.pack("IHHII", 16 + len(body), self.family, 1 | flags, 1, 0) + body)

    def finish(self):
        """Return the messages, the errno and the extended ack's text."""
        messages = []
        while True:
            data = self.socket.recv(1 << 16)
            while data:
                length, kind, flags = struct.unpack_from("IHH", data)
                payload, data = data[16:length], data[(length + 3) & ~3:]
                if kind == self.family:
                    messages.append(list(attributes(payload[4:])))
                    continue
                tlvs = dict(attributes(payload[20 if kind == 2 else 4:] * bool(flags & ACK_TLVS)))
                error = -struct.unpack_from("i", payload)[0]
                return messages, error, tlvs.get(1, b"")[:-1].decode()

    def request(self, command, attrs, flags=ACK):
        self.send(command, attrs, flags)
        return self.finish()

    def events(self):
        """The event log. Each entry has its details by name, and its other attributes by number."""
        names = ["id", "type", "time_ms", "age_ms", "lost", "counter", "count", "old_guid",
                 "old_lid", "made_at_ms", "grown_at_ms", "unread_ms", "link_lost", "bus"]
        return [{**{kind: value for kind, value in message if kind > 1 and kind != EVENT},
                 **{names[kind - 2]: value[:-1].decode() if names[kind - 2] == "counter" else
                    int.from_bytes(value, sys.byteorder)
                    for kind, value in attributes(dict(message)[EVENT]) if kind > 1}}
                for message in self.request(EVENT_GET, {}, DUMP)[0]]
