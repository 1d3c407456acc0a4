# SPDX-License-Identifier: GPL-2.0
"""Processes that read in a loop while a test pulls things away under them."""
import errno
import glob
import os
import select
import signal
import traceback

from .host import read
from .ktap import defer, eq, wait

GONE = errno.ENOENT, errno.ENODEV, errno.ENXIO, errno.EIO, errno.ENOTDIR


def files(*patterns):
    """Return a function that reads each matching file once, and says how many it could."""
    def read_all():
        done = 0
        for path in (path for pattern in patterns for path in glob.glob(pattern)):
            try:
                read(path)
                done += 1
            except OSError as error:
                if error.errno not in GONE:
                    raise
        return done
    return read_all


class Reader:
    """Calls a function until the test ends. It must not raise, and must once return true."""

    def __init__(self, function, nice=15):
        worked, tell = os.pipe2(os.O_NONBLOCK)
        self.pid = os.fork()
        if not self.pid:
            self._loop(function, tell, nice)
        os.close(tell)
        defer(self._stop, worked)

    @staticmethod
    def _loop(function, tell, nice):
        try:
            os.nice(nice)
            wait(lambda: bool(function()), timeout=3600)
            os.write(tell, b"!")
            while True:
                function()
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _stop(self, worked):
        # At its low priority, it may not have had a whole turn yet.
        select.select([worked], [], [], 120)
        os.kill(self.pid, signal.SIGKILL)
        status = os.waitpid(self.pid, 0)[1]
        with open(worked, "rb") as pipe:
            eq((os.waitstatus_to_exitcode(status), pipe.read()), (-signal.SIGKILL, b"!"), "reader")
