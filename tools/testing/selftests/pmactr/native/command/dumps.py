# SPDX-License-Identifier: GPL-2.0
"""What a request leaves of a dump of ports, as in netlink/dump.c and watches/rows.c."""
import struct

from messages import COUNTERS, UAPI, attribute, nest

# What the message of a whole node shares with those of its ports.
OF_A_NODE = ("DEVICE", "PORT", "LOCAL_GUID", "DATA_OCTETS", "LID", "PEER", "GUID", "DESCRIPTION",
             "STATE", "AGE_MS")


def _split(data):
    """Yield each attribute's type, its value and all its bytes."""
    at = 0
    while at < len(data):
        length, kind = struct.unpack_from("HH", data, at)
        end = at + (length + 3 & ~3)
        yield kind & 0x3fff, data[at + 4:at + length], data[at:end]
        at = end


class _Attributes:
    def __init__(self, data):
        self.values = {kind: value for kind, value, _ in _split(data)}

    def __getitem__(self, name):
        return self.values.get(UAPI[f"A_{name}"])

    def __contains__(self, name):
        return self[name] is not None

    def number(self, name):
        return int.from_bytes(self[name], "little")

    def matches(self, wanted, *names):
        return all(self[name] == wanted[name] for name in names if name in wanted)


def _is_wanted(port, request, wanted):
    if not port.matches(request, "DEVICE", "PORT"):
        return False
    if "LID" not in port:
        return not any(name in wanted for name in ("LID", "GUID", "NODES"))
    if "LOCAL" in request or not port.matches(wanted, "PEER", "LID", "GUID"):
        return False
    return ("NODES" in wanted or "PORTS" not in wanted or "REMOTE_PORT" not in port or
            wanted.number("PORTS") >> port.number("REMOTE_PORT") & 1)


def _node(message, port):
    """The node has the state of its first port here, and its groups have never been read."""
    groups = [nest("group", id=_Attributes(value).number("GROUP_ID"),
                   state=UAPI["GROUP_STATE_PROBING"])
              for kind, value, _ in _split(message) if kind == UAPI["A_GROUP"]]
    return b"".join([*(attribute(UAPI[f"A_{name}"], port[name])
                       for name in OF_A_NODE if name in port), *groups])


def _trim(message, request):
    if "ONLY_RISEN" not in request:
        return message

    def is_sent(kind, value):
        if kind == UAPI["A_COUNTER"]:
            counter = _Attributes(value)
            return ("COUNTER_RISE_AGE_MS" in counter or "COUNTER_SATURATED" in counter or
                    "COUNTER_INITIAL" in counter and
                    COUNTERS.get(counter["COUNTER_NAME"][:-1].decode(), [""])[0] == "ERROR")
        return True

    return b"".join(whole for kind, value, whole in _split(message) if is_sent(kind, value))


def dump_ports(messages, payload):
    """Return the replies to a PORT_GET with this payload, given all that the module could say."""
    request = _Attributes(payload)
    wanted = _Attributes(request["FILTER"] or b"")
    replies, watches = [], set()
    for message in messages:
        port = _Attributes(message)
        if not _is_wanted(port, request, wanted):
            continue
        if "NODES" in wanted:
            watch = tuple(port[name] for name in ("DEVICE", "PORT", "LID", "GUID", "PEER"))
            if watch in watches:
                continue
            watches.add(watch)
            message = _node(message, port)
        replies.append(_trim(message, request))
    return replies
