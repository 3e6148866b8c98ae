"""Usage: escapes.py FILE. Writes copies of the example whose names hold a terminal's escape codes."""

import sys
from pathlib import Path

CODES = "\x1b]0;owned\x07\x9b2J"
SPELLED = r"\1B]0;owned\07\C2\9B2J"

text = Path(sys.argv[1]).read_text()
for name, codes in [("spelled", SPELLED), ("raw", CODES)]:
    callee = f'func.func private @"callee{codes}"()\n'
    ops = f'func.call @"callee{codes}"() : () -> ()\n"op.{codes}"() : () -> ()\nreturn'
    named = text.replace("@rebase", f'@"f{codes}"')
    named = named.replace("%times: memref<4xi32>", f'%times: memref<4xi32> loc("a{codes}")')
    Path(f"{name}.mlir").write_text(named)
    Path(f"{name}-ops.mlir").write_text(callee + named.replace("return", ops))
Path(f"file{CODES}.mlir").write_text(text)
