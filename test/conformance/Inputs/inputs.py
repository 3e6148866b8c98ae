"""Chooses the inputs of a case."""

import itertools
import math
import random
import sys
from typing import NamedTuple

from cases import Case, Variant
from syntax import FLOAT_WIDTHS, Type, split, width

# Enough for every pair of floats. Of more inputs, this many are drawn.
MOST_INPUTS = 121
DYNAMIC_SIZE = 3
# Distinct cells show where each one went, and the tame ones keep partial ops defined.
FILLINGS = ["counting", "small", "corners", "more corners"]
# The least subnormal and the greatest finite value.
FLOAT_ENDS = {
    "f16": [2.0**-24, 65504.0],
    "bf16": [2.0**-133, 2.0**128 - 2.0**120],
    "f32": [2.0**-149, 2.0**128 - 2.0**104],
    "f64": [2.0**-1074, sys.float_info.max],
}


class Argument(NamedTuple):
    """A scalar has no sizes and one cell."""

    type: Type
    sizes: tuple[int, ...]
    cells: tuple[float, ...]

    def __str__(self) -> str:
        return str(list(self.cells) if self.type.container else self.cells[0])


class Trial(NamedTuple):
    """One call of a case."""

    case: Case
    variant: Variant
    arguments: tuple[Argument, ...]

    def __str__(self) -> str:
        return f"@{self.variant.name} on ({', '.join(map(str, self.arguments))})"


def trials(case: Case, variant: Variant) -> list[Trial]:
    """Combine the values of all arguments. Those with cells take the same filling at a time."""
    inputs: list[tuple[Argument, ...]] = []
    for kind in FILLINGS:
        filling = Filling(kind)
        columns = [
            [argument(type, text, filling) for text in case.listed.get(name, [""])]
            for name, type in variant.parameters.items()
        ]
        inputs += itertools.product(*(itertools.chain(*column) for column in columns))
    # A zero equals its negative, so the text decides what is a repetition.
    inputs = list({repr(each): each for each in inputs}.values())
    if len(inputs) > MOST_INPUTS:
        inputs = random.Random(0).sample(inputs, MOST_INPUTS)
    return [Trial(case, variant, each) for each in inputs]


class Filling:
    """Gives the cells of one input."""

    def __init__(self, kind: str) -> None:
        self.kind, self.count, self.chance = kind, 0, random.Random(kind)

    def cell(self, scalar: str) -> float:
        self.count += 1
        if self.kind == "counting":
            return self.count % 2 if scalar == "i1" else self.count
        if self.kind != "small" or scalar in ("i1", "index"):
            return self.chance.choice(corners(scalar))
        small = self.chance.choice([-1, 1]) * self.chance.randint(1, 7)
        return small / 8 if scalar in FLOAT_WIDTHS else small


def argument(type: Type, listed: str, filling: Filling) -> list[Argument]:
    """Give the values that one entry of `with` stands for, or else the usual ones."""
    number = float if type.element in FLOAT_WIDTHS else int
    if not type.container:
        of_a_type = not listed or listed[0] == "i" and listed[1:].isdigit()
        values = corners(listed or type.element) if of_a_type else [number(listed)]
        return [Argument(type, (), (value,)) for value in values]
    has_cells = listed.startswith("[")
    stated = listed.split("x") if listed and not has_cells else type.sizes
    sizes = tuple(DYNAMIC_SIZE if size == "?" else int(size) for size in stated)
    if has_cells:
        return [Argument(type, sizes, tuple(map(number, split(listed[1:]))))]
    cells = tuple(filling.cell(type.element) for _ in range(math.prod(sizes)))
    return [Argument(type, sizes, cells)]


def corners(scalar: str) -> list[float]:
    if scalar in FLOAT_WIDTHS:
        return [0.0, -0.0, 1.0, -1.0, 2.5, -0.3, math.nan, math.inf, -math.inf, *FLOAT_ENDS[scalar]]
    if scalar == "index":
        return [0, 1, 2, 3]
    if scalar == "i1":
        return [0, 1]
    half = 2 ** (width(scalar) - 1)
    return [0, 1, -1, 3, -7, -half, half - 1]
