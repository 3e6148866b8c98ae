"""Reads a file of cases. docs/testing.md describes its form."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from syntax import Type, split

# A public function, and the comment above it.
CASE = re.compile(r"^((?://[^\n]*\n)*)(func\.func @(\w+)\(.*?^}\n)", re.MULTILINE | re.DOTALL)
DIRECTIVE = re.compile(r"^// (each|with|skips|natively)\b ?(.*?): (.*)", re.MULTILINE)


@dataclass(eq=False)
class Variant:
    """A case with one choice for each of its variables."""

    name: str
    text: str
    parameters: dict[str, Type]
    results: list[Type]


@dataclass(eq=False)
class Case:
    """A function, and what the directives above it say."""

    name: str
    variants: list[Variant] = field(default_factory=list)
    listed: dict[str, list[str]] = field(default_factory=dict)
    skips: Counter[str] = field(default_factory=Counter)
    stand_ins: dict[str, str] = field(default_factory=dict)


@dataclass
class Suite:
    """The cases of a file, and the rest of it: private functions, globals and aliases."""

    helpers: str
    cases: list[Case]

    @staticmethod
    def read(path: Path) -> "Suite":
        # A line of a directive that ends in `|` goes on in the next.
        text = re.sub(r"\|\n// +", "| ", path.read_text(encoding="utf-8"))
        helpers = CASE.sub("", text)
        cases = [read_case(*found) for found in CASE.findall(text)]
        if not cases or "func.func @" in helpers or DIRECTIVE.search(helpers):
            raise SystemExit(f"{path} has no case, or one that the harness cannot read")
        return Suite(helpers, cases)

    def text(self) -> str:
        return self.helpers + "".join(each.text for case in self.cases for each in case.variants)


def read_case(comment: str, function: str, name: str) -> Case:
    case = Case(name)
    axes: list[list[dict[str, str]]] = []
    for directive, subject, rest in DIRECTIVE.findall(comment):
        names, choices = split(subject), [choice.strip() for choice in rest.split("|")]
        if directive == "each":
            rows = (split(choice) if len(names) > 1 else [choice] for choice in choices)
            axes.append([dict(zip(names, row, strict=True)) for row in rows])
        elif directive == "with":
            case.listed |= dict.fromkeys(names, choices)
        elif directive == "skips":
            case.skips.update({why: int(count) for count, why in map(str.split, choices)})
        else:
            case.stand_ins[subject] = rest
    for choice in itertools.product(*axes):
        variables = {key: value for part in choice for key, value in part.items()}
        case.variants.append(read_variant(function, name, variables))
    if stray := case.listed.keys() - case.variants[0].parameters.keys():
        raise SystemExit(f"@{name} has no argument {min(stray)}")
    return case


def read_variant(function: str, case: str, variables: dict[str, str]) -> Variant:
    name = " ".join(filter(None, [case, *variables.values()])).replace('"', "")
    rest = Template(function).substitute(variables).partition("(")[2]
    header = " ".join(rest[: rest.index("{\n")].split())
    parameters = (item.split(": ", 1) for item in split(header))
    results = header.partition(") -> ")[2].removeprefix("(")
    return Variant(
        name,
        f'func.func @"{name}"({rest}',
        {parameter: Type.parse(text) for parameter, text in parameters},
        [Type.parse(text) for text in split(results)],
    )
