"""Checks that the cases hold each op that has semantics, and vary each of its attributes."""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cases import Suite
from definitions import Definition, definitions
from syntax import quoted, split, table

# The name of an op in generic form, and the start of its inherent attributes.
OP = re.compile(r'"([\w.]+)"\(.*?\)(?:\[.*?\])?(?: <\{(.*))?')

# The attributes of each use of an op.
Uses = list[dict[str, str]]


def documented(pages: list[Path], include: Path) -> dict[str, Definition]:
    """Give the ops of the tables, and those that `linalg.generic` stands for."""
    rows = [row for page in pages for row in table(page, "Ops")]
    known = definitions(include, {dialect for dialect, _ in rows})
    names = {f"{dialect}.{op}" for dialect, ops in rows for op in quoted(ops)}
    if "linalg.generic" in names:
        names |= {name for name, definition in known.items() if definition.is_structured}
    if unknown := names - known.keys():
        raise SystemExit(f"MLIR has no op {min(unknown)}")
    return {name: known[name] for name in sorted(names)}


def used(suites: list[Suite]) -> dict[str, Uses]:
    """Give the uses of each op that a case can reach."""
    command = ["mlir-opt", "--split-input-file", "--symbol-dce"]
    command += ["--mlir-print-op-generic", "--mlir-print-local-scope"]
    text = "\n// -----\n".join(suite.text() for suite in suites)
    uses = defaultdict(list)
    for op, attributes in OP.findall(subprocess.check_output(command, input=text, text=True)):
        entries = (entry.partition(" = ") for entry in split(attributes))
        uses[op].append({name: value for name, _, value in entries})
    return uses


def gaps(op: str, attributes: dict[str, dict[str, int]], uses: Uses) -> Iterator[str]:
    """An import that ignored an attribute could still be right for one value, so two are needed."""
    if not uses:
        yield op
        return
    for name, enum in attributes.items():
        values = {use.get(name) for use in uses}
        words = set(re.findall(r"\w+", " ".join(filter(None, values))))
        if len(values) < 2:
            yield f"{op} {name}"
        yield from (f"{op} {name}={case}" for case in enum if not {case, str(enum[case])} & words)


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("include", type=Path, help="MLIR's include folder")
    parser.add_argument("pages", type=Path, nargs="+", help="docs/ops.md, and others with ops")
    parser.add_argument("folder", type=Path, help="the cases, and their exceptions.md")
    options = parser.parse_args()
    exceptions = options.folder / "exceptions.md"

    suites = {path.name: Suite.read(path) for path in sorted(options.folder.glob("*.mlir"))}
    uses = used(list(suites.values()))
    unread = {name for row in table(options.pages[0], "Attributes") for name in quoted(row[0])}
    needed = {
        op: {name: enum for name, enum in definition.attributes.items() if name not in unread}
        for op, definition in documented(options.pages, options.include).items()
    }
    print(f"{len(needed)} ops, {sum(map(len, needed.values()))} attributes", flush=True)

    missing = {gap for op, attributes in needed.items() for gap in gaps(op, attributes, uses[op])}
    excused = {
        f"{op} {attribute}".strip()
        for ops, attributes, _ in table(exceptions, "Attributes without a case")
        for op in quoted(ops)
        for attribute in quoted(attributes) or [""]
    }
    problems = [f"{gap}: needs a case" for gap in sorted(missing - excused)]
    problems += [f"{gap}: is listed, but needs no exception" for gap in sorted(excused - missing)]

    cases = {(file, case.name) for file, suite in suites.items() for case in suite.cases}
    for file, names, _ in table(exceptions, "Bugs of MLIR"):
        gone = (name for name in quoted(names) if (file.strip("`"), name) not in cases)
        problems += [f"@{name}: is listed, but is no case of {file}" for name in gone]
    return "\n".join(problems) or None


if __name__ == "__main__":
    sys.exit(main())
