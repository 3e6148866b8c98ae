"""Usage: signal-z3.py COMMAND... Sends SIGINT while Z3 is at work, and expects it to end the command."""

import contextlib
import signal
import subprocess
import sys
import time
from pathlib import Path

# Well past the start of a question, in clock ticks.
BUSY = 30


def z3_ticks(pid: int) -> int:
    """The most CPU time that a thread named z3 has had."""
    ticks = [0]
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with contextlib.suppress(OSError):
            fields = (thread / "stat").read_text().split()
            if fields[1:3] == ["(z3)", "R"]:
                ticks.append(int(fields[13]))
    return max(ticks)


# A test may be started with the signal ignored, which a child would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
process = subprocess.Popen(sys.argv[1:])
while z3_ticks(process.pid) < BUSY:
    if process.poll() is not None:
        sys.exit("the command ended before Z3 was busy")
    time.sleep(0.01)
process.send_signal(signal.SIGINT)
if process.wait() != -signal.SIGINT:
    sys.exit(f"the command went on, and exited with {process.returncode}")
