"""Reads ops and their attributes from the .td files that MLIR was built from."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

Records = dict[str, Any]
# The fields by which a record of TableGen wraps the one that says more.
WRAPPERS = ["constraint", "baseAttr", "elementAttr", "enum"]


class Definition(NamedTuple):
    """Each attribute comes with the names and numbers of its cases, if it is an enum."""

    attributes: dict[str, dict[str, int]]
    is_structured: bool


def definitions(include: Path, dialects: set[str]) -> dict[str, Definition]:
    """Give the ops of some dialects by name."""
    found: dict[str, Definition] = {}
    for header in (include / "mlir/Dialect").rglob("*Ops.h.inc"):
        text = header.read_text(encoding="utf-8")
        if any(f'StringLiteral("{dialect}.' in text for dialect in dialects):
            source = str(header).removesuffix(".h.inc") + ".td"
            command = ["llvm-tblgen", "--dump-json", f"-I{include}", source]
            found.update(ops(json.loads(subprocess.check_output(command))))
    return found


def ops(records: Records) -> Iterator[tuple[str, Definition]]:
    for op in map(records.__getitem__, records["!instanceof"]["Op"]):
        attributes = {}
        for reference, name in op["arguments"]["args"]:
            layers = list(unwrap(records, reference))
            if any({"Attr", "Property"} & set(layer["!superclasses"]) for layer in layers):
                attributes[name] = enum_cases(records, layers[-1])
        name = f"{records[op['opDialect']['def']]['name']}.{op['opName']}"
        yield name, Definition(attributes, "LinalgStructuredBase_Op" in op["!superclasses"])


def unwrap(records: Records, reference: Records | None) -> Iterator[Records]:
    while reference:
        record = records[reference["def"]]
        yield record
        reference = next(filter(None, map(record.get, WRAPPERS)), None)


def enum_cases(records: Records, record: Records) -> dict[str, int]:
    """A set of flags has too many values to try, so it counts as no enum."""
    cases = [records[case["def"]] for case in record.get("enumerants", [])]
    is_flags = any("BitEnum" in parent for parent in record["!superclasses"])
    return {} if is_flags else {case["str"]: case["value"] for case in cases}
