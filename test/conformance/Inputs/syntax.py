"""The little that the harness knows of MLIR's syntax, and of Markdown's."""

import re
from pathlib import Path
from typing import NamedTuple

FLOAT_WIDTHS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}


class Type(NamedTuple):
    """A scalar, or a vector, a tensor or a memref of scalars. A dynamic size is `?`."""

    text: str
    container: str | None
    sizes: tuple[str, ...]
    element: str

    @staticmethod
    def parse(text: str) -> "Type":
        if re.fullmatch(r"i\d+|index", text) or text in FLOAT_WIDTHS:
            return Type(text, None, (), text)
        shaped = re.fullmatch(r"(vector|tensor|memref)<((?:[\d?]+x)*)(\w+)(,.*)?>", text)
        if not shaped:
            raise SystemExit(f"a case cannot take or return {text}")
        return Type(text, shaped[1], tuple(shaped[2].split("x")[:-1]), shaped[3])

    def __str__(self) -> str:
        return self.text


def width(scalar: str) -> int:
    return 64 if scalar == "index" else FLOAT_WIDTHS.get(scalar) or int(scalar[1:])


def split(text: str) -> list[str]:
    """Cut a list at the commas outside brackets. It ends at a bracket that it did not open."""
    items, depth = [""], 0
    for token in re.findall(r'"[^"]*"|->|>=|<=|.', text, re.DOTALL):
        depth += (token in ("(", "[", "{", "<")) - (token in (")", "]", "}", ">"))
        if depth < 0:
            break
        if token == "," and depth == 0:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]


def table(page: Path, heading: str) -> list[list[str]]:
    """Give the cells of each row of the first table under a heading, without the header."""
    pattern = rf"^#+ {heading}\n(?:(?![|#]).*\n)*((?:\|.*\n)+)"
    found = re.search(pattern, page.read_text(encoding="utf-8"), re.MULTILINE)
    if not found:
        raise SystemExit(f"{page} has no table under '{heading}'")
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in found[1].splitlines()[2:]]


def quoted(cell: str) -> list[str]:
    """Give what stands in backticks."""
    return re.findall(r"`([^`]+)`", cell)
