# SPDX-License-Identifier: GPL-2.0
"""pmactr check, its limits, and pmactr ack."""
import errno
import json
import re

from fake_module import Module, directory
from hosts import DAY, HOUR, MINUTE, PEER, check, end, host
from ktap import cases, eq
from messages import TOP, event, link

DOWN = {"link": link(0), "state": "link_down"}
LOST = {**DOWN, "link": link(0, best=(4, "EDR"))}
NO_PEER = {"lid": 0, "peer": True, "state": "link_down", "link": b""}

HOSTS = {
    "healthy": (0, "OK: 1 link active, 2 ports within limits", end(), end(**PEER)),
    "no peer watch": (0, "1 far end not watched", end()),
    "errors from before the start": (0, "OK", end(old={"symbol_error": 9000, "link_downed": 50})),
    "a long uptime": (0, "OK", end(1, {"symbol_error": [(3, MINUTE), *[(99, DAY)] * 90]})),
    "an unused port": (0, "1 unused", end(), end(2, **DOWN), end(2, **NO_PEER)),
    "a busy link": (0, "OK", end(1, {"port_xmit_wait": [(10 ** 12, 0)], "VL15_dropped": [(5, 0)],
                                     "port_xmit_discards": [(80, 0)]},
                                 saturated=["port_xmit_wait"])),
    "another host's cable": (0, "OK", end(), end(1, {"symbol_error": [(999, 0)]},
                                                 **{**PEER, "peer": False})),
    "a few errors": (1, "symbol_error +4", end(1, {"symbol_error": [(1, 0), (3, 11 * MINUTE)]})),
    "one flap": (1, "link_downed +1", end(1, {"link_downed": [(1, MINUTE)]})),
    "flapping": (2, "(3 in 12 h, limit 2)",
                 end(1, {"link_downed": [(1, hours * HOUR) for hours in (2, 5, 11, 13)]})),
    "errors at the far end": (2, 'far end; "leaf3" port 7: symbol_error +121', end(),
                              end(1, {"symbol_error": [(121, 59 * MINUTE)]}, **PEER)),
    "degraded": (2, "degraded from 4X EDR to 1X EDR", end(link=link(1, best=(4, "EDR")))),
    "a lost link": (2, "sim0/2: the link is down", end(), end(2, **LOST), end(2, **NO_PEER)),
    "no link at all": (2, "no port has a link", end(**DOWN)),
    "no subnet manager": (2, "state init", end(link=link(state="init"), state="link_down")),
    "a silent port": (3, "sim0/1: silent for 20 s", end(state="failing", age_ms=20000)),
    "a silent peer": (3, "silent for", end(), end(**PEER, state="failing", link=b"")),
    "not read yet": (3, "no reading yet", end(state="probing")),
    "a saturated peer": (3, "symbol_error is saturated", end(),
                         end(**PEER, saturated=["symbol_error"])),
    "no port": (3, "no port has counters"),
    "the worst first": (2, '1X EDR; "leaf3" port 7: symbol_error',
                        end(1, {"link_downed": [(1, 0)]}, link=link(1, best=(4, "EDR"))),
                        end(1, {"symbol_error": [(500, 0)]}, **PEER)),
    "a fault beside a doubt": (2, "degraded", end(state="failing"),
                               end(2, link=link(1, best=(4, "EDR")))),
}


@cases(*HOSTS)
def test_host(name):
    status, words, *ends = HOSTS[name]
    got, line = check(host(*ends))
    eq((got, words in line), (status, True), line)
    eq(json.loads(check(host(*ends), "-j")[1])["status"], status)


def test_a_port_that_is_named_must_have_a_link():
    eq(check(host(end(), end(2, **DOWN)), "sim0/2")[0], 2)


def test_a_log_that_may_have_lost_recent_errors():
    message, _ = end(1, {"symbol_error": [(500, 0)]})
    last = event(9000, "rise", counter="symbol_error", count=1, lost=8999)
    eq(check(Module([message], events=[last]))[0], 3)
    eq(check(Module([message], events=[event(1, "link", age_ms=DAY), last]))[0], 0)


def test_every_failure_is_unknown():
    refusing = Module()
    refusing.refuse("PORT_GET", errno.ENODEV, "no such RDMA adapter")
    for module, words, cause in [(Module(loaded=False), "", "module is not loaded"),
                                 (refusing, "mlx9", "no such RDMA adapter"),
                                 (host(end()), "local lmits", "unexpected 'lmits'"),
                                 (host(end()), "--jsno", "unknown option"),
                                 (host(end()), "limits /nonexistent", "No such file")]:
        status, line = check(module, *words.split())
        eq((status, line.startswith("UNKNOWN: "), cause in line), (3, True, True), line)
    eq(json.loads(check(Module(loaded=False), "-j")[1])["level"], "unknown")


def test_a_description_is_no_performance_data():
    _, line = check(host(end(**{**PEER, "description": b"a|b\n"}, state="failing")))
    assert r'"a\x7cb\x0a"' in line, line


def with_limits(module, text, *words):
    with open(f"{directory()}/limits", "wb") as file:
        file.write(text.encode())
    return check(module, *words, "limits", file.name)


LIMITS = {
    "one off": ("symbol_error warning off", 0),
    "both off": ("symbol_error off", 0),
    "from Windows": ("\ufeff# ours\r\n\tsymbol_error\tcritical 9/h  # strict\r\n", 2),
    "too few links": ("symbol_error warning 10/12m\nlinks 2", 2),
    "a shorter time": ("symbol_error warning 0/4m", 0),
}


@cases(*LIMITS)
def test_limits(name):
    text, status = LIMITS[name]
    eq(with_limits(host(end(1, {"symbol_error": [(10, 5 * MINUTE)]})), text)[0], status)


@cases(("symbol_eror warning 1/1h", "'symbol_eror' is not an error counter"),
       ("port_rcv_data warning 1/1h", "not an error counter"),
       ("symbol_error 10", "expected 'warning"), ("symbol_error warning 10", "not a limit"),
       ("symbol_error warning 1,000/1h", "not a limit"), ("degraded off now", "unexpected 'now'"))
def test_a_bad_limit_names_its_line(line, cause):
    status, said = with_limits(host(end()), f"degraded warning\n\n{line}\n")
    eq((status, "/limits:3: " in said, cause in said), (3, True, True), said)


def test_the_example_has_the_defaults():
    example = (TOP / "tools/pmactr/examples/limits.example").read_text()
    module = host(end(link=link(1, best=(4, "EDR"))))
    nothing = "".join(f"{name} off\n" for name in
                      {limit["counter"] for limit in json.loads(check(module, "-j")[1])["limits"]})
    eq(with_limits(module, nothing + "degraded off\n" + re.sub(r"(?m)^#(?=\w)", "", example), "-j"),
       check(module, "-j"))


def test_after_an_ack_only_new_errors_count():
    def with_errors(*rises, **more):
        return host(end(1, {"symbol_error": list(rises)}, **more),
                    end(2, {"link_downed": [(1, 0)]}))

    eq(with_errors((500, 0)).pmactr("ack sim0/1").splitlines(),
       ["Silenced sim0/1: symbol_error +500, last 0 s ago (limit 120 in 60 min)",
        "Judging 1 port from now on."])
    eq(check(with_errors((500, 0)))[0], 1)
    with_errors((500, 0)).pmactr("ack sim0/2")
    eq(check(with_errors((503, 0)))[0], 0)
    eq(check(with_errors((504, 0))),
       (1, "WARNING: sim0/1: symbol_error +4, last 0 s ago (limit 3 in 12 min)"))
    eq(check(with_errors((500, 0), start_time_ms=2))[0], 2, "those are other totals")


def test_an_ack_retires_a_dead_link_but_excuses_no_slow_one():
    module = host(end(link=link(1, best=(4, "EDR"))), end(2, **LOST),
                  end(**{**PEER, "peer": False}, link=LOST["link"]))
    eq([line.split(":")[0] for line in module.pmactr("ack sim0").splitlines()[:3]],
       ["sim0/1 is still at fault", "Silenced sim0/2", '"leaf3" port 7 is still at fault'])
    assert module.pmactr("ack name leaf3").startswith('Silenced "leaf3" port 7')
    eq([(row["port"], row["findings"][0]["kind"]) for row in module.json("links")],
       [(1, "degraded")])
