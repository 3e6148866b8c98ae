"""Usage: console.py PAGE... Runs the command of each `console` block, and compares its output."""

import difflib
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```console\n\$ (.*?)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

blocks = [block for page in sys.argv[1:] for block in BLOCK.findall(Path(page).read_text())]
if not blocks:
    sys.exit("there is no console block")
for command, shown in blocks:
    printed = subprocess.getoutput(command) + "\n"
    if printed != shown:
        changes = difflib.ndiff(shown.splitlines(keepends=True), printed.splitlines(keepends=True))
        sys.exit(f"$ {command}\n{''.join(changes)}")
