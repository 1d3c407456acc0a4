# SPDX-License-Identifier: GPL-2.0
"""The alerts and the dashboard's sums, through the real promtool."""
import json
import subprocess

from cluster import OWN, Cluster
from hosts import MINUTE, PEER, end, host
from ktap import cases, eq
from machine import Machine
from messages import TOP

FOLDER = TOP / "tools/pmactr/prometheus"
OF_COUNTER = {
    "symbol_error": "SymbolErrors", "link_error_recovery": "LinkRetraining",
    "link_downed": "LinkFlapping", "port_rcv_errors": "ReceiveErrors",
    "local_link_integrity_errors": "LinkIntegrity", "port_xmit_discards": "Discards",
    "excessive_buffer_overrun_errors": "BufferOverruns",
    "fec_uncorrectable_blocks": "UncorrectableBlocks", "VL15_dropped": "OtherFinding"}
OF_KIND = {
    "degraded": "LinkDegraded", "down": "LinkLost", "saturated": "CounterSaturated",
    "silent": "PortStale", "away": "NodeAway", "bit_errors": "BitErrorRate",
    **dict.fromkeys(["inactive", "missing", "pcie", "group", "expected", "later"], "OtherFinding")}


def expect(series, expression, samples):
    """Given a value a minute of each series, the expression has these samples after 15 minutes."""
    test = {"interval": "1m",
            "input_series": [{"series": name, "values": values} for name, values in series.items()],
            "promql_expr_test": [{"expr": expression, "eval_time": "15m", "exp_samples": [
                {"labels": labels, "value": value} for labels, value in samples.items()]}]}
    result = subprocess.run(
        ["promtool", "test", "rules", "/dev/stdin"], text=True, capture_output=True,
        input=json.dumps({"rule_files": [str(FOLDER / "pmactr.rules.yml")], "tests": [test]}))
    eq(result.returncode, 0, result.stdout + result.stderr)


def firing(labels):
    return f'count by (alertname, severity, {labels}) (ALERTS{{alertstate="firing"}})'


def test_every_finding_fires_exactly_one_alert():
    series, alerts = {}, {}
    for kind, counter, alert in [*(("rise", *pair) for pair in OF_COUNTER.items()),
                                 *((kind, "link_downed", OF_KIND[kind]) for kind in OF_KIND)]:
        for level in "critical", "warning", "unknown":
            labels = f'kind="{kind}",counter="{counter}",level="{level}"'
            name = "OtherFinding" if (kind, level) == ("rise", "unknown") else alert
            severity = level.replace("unknown", "warning")
            series[f"pmactr_finding{{{labels}}}"] = "1+0x15"
            alerts[f'{{{labels},alertname="Infiniband{name}",severity="{severity}"}}'] = 1
    expect(series, firing("kind, counter, level"), alerts)


def test_the_commands_metrics_fire_until_an_ack():
    def metrics():
        lines = module.pmactr("metrics brief").splitlines()
        return dict(f"{line}+0x15".rsplit(" ", 1) for line in lines if not line.startswith("#"))

    module = host(end(), end(1, {"symbol_error": [(500, MINUTE)]}, **PEER))
    expect(metrics(), firing("end, far_end"),
           {'{alertname="InfinibandSymbolErrors",severity="critical",'
            r'end="\"leaf3\" port 7",far_end="sim0/1"}': 1})
    module.run("pmactr", "ack")
    expect(metrics(), firing("end"), {})


def labels(machine, metric, label):
    return [sample["labels"].get(label) for sample in json.loads(machine.run("-j metrics").stdout)
            if sample["name"] == metric]


@cases((OWN, 1, 0x1000, 1), ("gpu01 mlx5_0", 1, 0x17, 1), ("spine1", 2, 0x12, 8))
def test_both_ends_give_a_cable_one_name(node, number, guid, named):
    cluster = Cluster(adapters=True)
    for one in (node, number), cluster.cables[node, number]:
        cluster.count(cluster.at[one], "symbol_error", 500)
    eq(labels(cluster, "pmactr_finding", "cable"), [f"0x{guid:016x}/{named}"] * 2)
    eq(labels(cluster, "pmactr_advice", "advice"), [cluster.json("links")[0]["advice"]] * 2)


@cases("local", "peer")
def test_a_host_names_its_cable_as_the_fabrics_watcher_does(where):
    machine = Machine()
    machine.count(machine.watch(peer=True) if where == "peer" else machine.port,
                  "symbol_error", 500)
    eq(labels(machine, "pmactr_finding", "cable"), ["0x0000000000001000/1"])


def test_a_whole_node_has_advice_and_no_cable():
    cluster = Cluster()
    cluster.stop("spine0")
    eq(labels(cluster, "pmactr_finding", "cable"), [None])
    eq(labels(cluster, "pmactr_advice", "advice"), [cluster.json("links")[0]["advice"]])


def test_an_unknown_finding_does_not_hide_that_the_module_is_missing():
    machine = Machine()
    machine.loaded = False
    lines = machine.run("metrics brief").stdout.splitlines()
    series = dict(f"{line}+0x15".rsplit(" ", 1) for line in lines if not line.startswith("#"))
    expect({**series, 'pmactr_finding{kind="no_record",level="unknown"}': "1+0x15"}, firing("end"),
           {f'{{alertname="Infiniband{name}",severity="warning"}}': 1
            for name in ("OtherFinding", "CheckFailing")})


def test_worst_links_has_ports_that_lack_a_counter():
    [panel] = [panel for panel in json.loads((FOLDER / "dashboard.json").read_text())["panels"]
               if panel["title"] == "Worst links"]
    expression = panel["targets"][0]["expr"].replace("$instance", ".*").replace("$__range", "10m")
    expression = expression.replace("$hosts", ".*")
    counters = ("symbol_error", "link_error_recovery", "link_downed", "port_rcv_errors",
                "driver_symbol_error")
    far = 'device="a",port="1",guid="0x77"'
    expect({**{f'pmactr_{name}_total{{device="{name}"}}': "0+1x15" for name in counters},
            **{f'pmactr_{name}_total{{{far},remote_port="7"}}': "0+1x15" for name in counters},
            'pmactr_symbol_error_total{device="clean"}': "9+0x15",
            f'pmactr_node_info{{{far},name="leaf3"}}': "1+0x15"},
           expression, {**{f'{{device="{name}"}}': 10 for name in counters},
                        f'{{{far},remote_port="7",name="leaf3"}}': 50})
