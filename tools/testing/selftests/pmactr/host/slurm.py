# SPDX-License-Identifier: GPL-2.0
"""The scripts for Slurm, on the real slurmctld and slurmd. Only host/slurm.sh may start this."""
import json
import os
import re
import shutil
import socketserver
import subprocess
import threading
from pathlib import Path

from fake_module import Module, directory
from hosts import HOUR, MINUTE, PEER, check, end, host
from ktap import cases, defer, eq, main, wait
from messages import TOP, link

EXAMPLES = TOP / "tools/pmactr/examples"
UPTIME, SETTINGS = Path("/run/uptime"), Path("/etc/default/pmactr")
assert UPTIME.exists() and UPTIME.samefile("/proc/uptime"), "run host/slurm.sh"

CONFIG = f"""
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/slurm
CredType=cred/slurm
ProctrackType=proctrack/linuxproc
SchedulerParameters=batch_sched_delay=0,sched_interval=1
RebootProgram=/bin/false
HealthCheckProgram={EXAMPLES}/slurm-health
Prolog={EXAMPLES}/slurm-prolog
Epilog={EXAMPLES}/slurm-epilog
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1
PartitionName=all Nodes=n1 Default=YES
"""

# slurmd hands its scripts neither descriptors nor its environment, and the stand-in needs
# both. So what they find as pmactr has the test run the real command.
RELAY = """#!/usr/bin/python3 -S
import json, socket, sys
with socket.socket(socket.AF_UNIX) as test:
    test.connect("/run/relay")
    test.sendall(json.dumps(sys.argv[1:]).encode() + b"\\n")
    status, output = json.load(test.makefile())
print(output, end="")
sys.exit(status)
"""

GOOD = host(end(), end(**PEER))
WARNING = host(end(1, {"symbol_error": [(4, 0)]}))
UNKNOWN = host(end(state="failing"))
ERRORS = host(end(), end(1, {"symbol_error": [(500, MINUTE)]}, **PEER))
DEGRADED = host(end(link=link(1, best=(4, "EDR"))))
NO_LINK = host(end(link=link(0), state="link_down"))
LOST = host(end(link=link(0, best=(4, "EDR")), state="link_down"))
INACTIVE = host(end(link=link(state="init"), state="link_down"))
IN_SERVICE = "IDLE", ""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=30, **options)
    eq((result.returncode, result.stderr), (0, ""), command)
    return result.stdout


def node():
    """Return its state and its reason. After a drain, it is not responding until its next ping."""
    shown = run("scontrol", "show", "node", "n1").replace("+NOT_RESPONDING", "")
    found = [re.search(pattern, shown) for pattern in (r" State=(\S+)", r" Reason=(.*) \[")]
    state, reason = (match[1] if match else "" for match in found)
    # Without accounting, Slurm keeps the reason of a node that is back in service.
    return state, reason if re.search("DRAIN|DOWN|FAIL", state) else ""


def update(*words):
    run("scontrol", "update", "NodeName=n1", *words)


def drained_for(module):
    return "IDLE+DRAIN", f"pmactr: {check(module)[1]}"


def set_uptime(seconds):
    UPTIME.write_text(f"{seconds}.25 0.00\n")


def is_listening(port):
    return bool(run("ss", "-Hltn", f"sport = {port}"))


class Cluster:
    """One node, whose pmactr sees self.module. With no interval, slurmd runs no health check."""

    def __init__(self, interval=0):
        self.module = GOOD
        set_uptime(HOUR // 1000)
        SETTINGS.unlink(missing_ok=True)
        self._start_relay()

        self.folder = directory()
        Path("/etc/slurm/slurm.conf").write_text(
            f"{CONFIG}HealthCheckInterval={interval}\n"
            f"StateSaveLocation={self.folder}\nSlurmdSpoolDir={self.folder}\n")
        for daemon, port in ("slurmctld", 6817), ("slurmd", 6818):
            self._start(daemon, port)
        wait(node, IN_SERVICE, timeout=20)

    def _start(self, daemon, port):
        log = Path(self.folder, f"{daemon}.log")
        with log.open("w") as file:
            process = subprocess.Popen([daemon, "-D"], stdout=file, stderr=file)
        defer(lambda: (process.kill(), process.wait()))
        wait(lambda: process.poll() is not None or is_listening(port), timeout=20)
        assert process.poll() is None, log.read_text()

    def _start_relay(self):
        def answer(client, *_):
            result = self.module.run("pmactr", *json.loads(client.makefile().readline()))
            client.sendall(json.dumps([result.returncode, result.stdout]).encode())

        Path("/usr/local/bin/pmactr").write_text(RELAY)
        os.chmod("/usr/local/bin/pmactr", 0o755)
        server = socketserver.UnixStreamServer("/run/relay", answer)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        defer(lambda: (server.shutdown(), server.server_close(), os.unlink("/run/relay")))

    def after_check(self, module):
        """Run the script as slurmd would. That way the test knows when it has ended."""
        self.module = module
        run(EXAMPLES / "slurm-health", env={"SLURMD_NODENAME": "n1"})
        return node()


def test_slurmd_drains_the_node_and_a_job_waits_for_the_repair():
    cluster = Cluster(interval=1)
    drained = drained_for(ERRORS)
    cluster.module = ERRORS
    wait(node, drained, timeout=20)

    # The job lasts until the test opens this pipe.
    os.mkfifo(f"{cluster.folder}/pipe")
    job = run("sbatch", "--parsable", "--wrap", "cat pipe", cwd=cluster.folder).strip()
    # It has a reason once the scheduler has looked at it.
    wait(lambda: run("squeue", "-ho", "%r") != "None\n", timeout=20)
    eq(run("squeue", "-ho", "%T"), "PENDING\n")

    cluster.module = GOOD
    wait(Path(cluster.folder, f"slurm-{job}.out").exists, timeout=20)
    eq((node(), [mark["name"] for mark in Module().json("mark")]),
       (("ALLOCATED", ""), [f"job-{job}"]))

    cluster.module = host(end(1, {"symbol_error": [(777, 0)]}), end(**PEER))
    wait(lambda: node()[0], "ALLOCATED+DRAIN", timeout=20)
    wait(lambda: os.close(os.open(f"{cluster.folder}/pipe", os.O_WRONLY | os.O_NONBLOCK)), None)
    wait(lambda: node()[0], "IDLE+DRAIN", timeout=20)
    assert "symbol_error +777" in Path(f"/var/log/pmactr/job-{job}.txt").read_text()
    eq(Module().json("mark"), [])


def test_only_critical_drains_and_only_ok_resumes():
    cluster = Cluster()
    for module in GOOD, WARNING, UNKNOWN, Module(loaded=False):
        eq(cluster.after_check(module), IN_SERVICE)
    for module in DEGRADED, WARNING, UNKNOWN, Module(loaded=False):
        eq(cluster.after_check(module), drained_for(DEGRADED))
    eq(cluster.after_check(GOOD), IN_SERVICE)


def test_a_reason_that_is_left_over_stops_no_drain():
    cluster = Cluster()
    update("State=DRAIN", "Reason=new disk")
    update("State=RESUME")
    for _ in range(2):
        eq([cluster.after_check(module) for module in (DEGRADED, GOOD)],
           [drained_for(DEGRADED), IN_SERVICE])


def test_slurm_under_its_own_prefix():
    def health():
        return subprocess.run([EXAMPLES / "slurm-health"], env={"SLURMD_NODENAME": "n1"},
                              capture_output=True, text=True)

    cluster = Cluster()
    cluster.module = DEGRADED
    for path in "/usr/bin/scontrol", "/etc/slurm/slurm.conf":
        defer(shutil.move, shutil.move(path, cluster.folder), path)
    result = health()
    eq((result.returncode, "SLURM_PATH" in result.stderr), (1, True), result.stderr)
    SETTINGS.write_text(f"SLURM_PATH={cluster.folder}\nSLURM_CONF={cluster.folder}/slurm.conf\n")
    eq(health().returncode, 0)
    assert "DRAIN" in run(f"{cluster.folder}/scontrol", "show", "node",
                          env={"SLURM_CONF": f"{cluster.folder}/slurm.conf"})


def test_the_reason_follows_the_fault_but_not_its_count():
    cluster = Cluster()
    for module in ERRORS, host(end(), end(1, {"symbol_error": [(900, 0)]}, **PEER)):
        eq(cluster.after_check(module), drained_for(ERRORS))
    eq(cluster.after_check(DEGRADED), drained_for(DEGRADED))


@cases("DRAIN", "DOWN", "FAIL")
def test_the_operator_has_the_last_word(state):
    """The operator comes before pmactr and after it, and with DOWN or FAIL may keep its reason."""
    cluster = Cluster()
    trials = [(GOOD, "pmactr: trying a new cable"), (DEGRADED, "new disk")]
    for first, reason in trials + [(DEGRADED, drained_for(DEGRADED)[1])] * (state != "DRAIN"):
        cluster.after_check(first)
        update(f"State={state}", f"Reason={reason}")
        theirs = node()
        eq((state in theirs[0], theirs[1]), (True, reason))
        eq([cluster.after_check(module) for module in (ERRORS, GOOD)], [theirs] * 2)
        update("State=RESUME")


def test_a_node_that_waits_for_its_reboot_stays_drained():
    cluster = Cluster()
    run("salloc", "--quiet", "--no-shell")
    cluster.after_check(DEGRADED)
    run("scontrol", "reboot", "ASAP", "n1")
    eq(cluster.after_check(GOOD), ("ALLOCATED+DRAIN+REBOOT_REQUESTED", drained_for(DEGRADED)[1]))


def test_links_get_time_to_come_up():
    cluster = Cluster()
    set_uptime(299)
    for module in NO_LINK, LOST, INACTIVE:
        eq((check(module)[0], cluster.after_check(module)), (2, IN_SERVICE))

    set_uptime(300)
    SETTINGS.write_text("METRICS=local exit\nBOOT_GRACE=301\n")
    eq(cluster.after_check(NO_LINK), IN_SERVICE)
    SETTINGS.unlink()
    eq(cluster.after_check(NO_LINK), drained_for(NO_LINK))


def test_a_boot_excuses_no_other_fault_and_lifts_no_drain():
    cluster = Cluster()
    set_uptime(10)
    both = host(end(1, {"symbol_error": [(500, MINUTE)]}, link=link(0), state="link_down"))
    for module in both, DEGRADED:
        eq(cluster.after_check(module), drained_for(module))
    eq(cluster.after_check(GOOD), drained_for(DEGRADED))


def test_a_boot_excuses_no_link_that_is_too_slow():
    cluster = Cluster()
    set_uptime(10)
    os.environ["PMACTR_LIMITS"] = f"{cluster.folder}/limits"
    Path(os.environ["PMACTR_LIMITS"]).write_text("expect 1 infiniband rate 200")
    eq([cluster.after_check(module) for module in (NO_LINK, GOOD)], [IN_SERVICE, drained_for(GOOD)])


main(globals())
