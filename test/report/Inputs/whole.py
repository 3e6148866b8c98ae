"""Usage: whole.py SUMMARY RECORD... Fails unless the JSON summary has each field of each record."""

import json
import sys
from pathlib import Path

summary, *records = (json.loads(Path(path).read_text()) for path in sys.argv[1:])
failures = {failure["function"]: failure for failure in summary["failures"]}
lost = [
    f"{field} of @{record['function']}"
    for record in records
    for field, value in record.items()
    if failures[record["function"]][field] != value
]
sys.exit(f"lost: {lost}" if lost else 0)
