"""Usage: interrupt.py COMMAND... Presses Ctrl-C once the file `runs` shows a search."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

RUNS = 12

# A test may be started with the signal ignored, which a child would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
runs = Path("runs")
runs.touch()
process = subprocess.Popen(sys.argv[1:], start_new_session=True)
while runs.stat().st_size < RUNS and process.poll() is None:
    time.sleep(0.01)
os.killpg(process.pid, signal.SIGINT)
sys.exit(process.wait())
