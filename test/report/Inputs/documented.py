"""Usage: documented.py PAGE SUMMARY. Fails if the page leaves out a field of the JSON summary."""

import json
import sys
from pathlib import Path
from typing import Any

page = Path(sys.argv[1]).read_text()
fields: set[str] = set()


def note(pairs: dict[str, Any]) -> dict[str, Any]:
    fields.update(pairs)
    return pairs


summary = json.loads(Path(sys.argv[2]).read_text(), object_hook=note)
missing = sorted(field for field in fields - summary["passes"].keys() if f"`{field}`" not in page)
sys.exit(f"not documented: {missing}" if missing else 0)
