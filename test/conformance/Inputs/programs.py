"""Writes the MLIR that hec and mlir-runner both run: a call of a case, and a walk over its results.

Whatever its type, a result is shown as a series of scalars: its dynamic sizes, then its cells.
"""

import math
import struct
from collections.abc import Iterable
from typing import NamedTuple

from inputs import Argument, Trial
from syntax import FLOAT_WIDTHS, Type, width


class Scalar(NamedTuple):
    """One of those that a run showed."""

    type: str
    bits: int

    def literal(self) -> str:
        return f"0x{self.bits:X}" if self.type in FLOAT_WIDTHS else str(self.signed())

    def signed(self) -> int:
        half = 2 ** (width(self.type) - 1)
        return self.bits if self.type == "i1" else (self.bits + half) % (2 * half) - half


def encode(type: str, value: float) -> Scalar:
    if type not in FLOAT_WIDTHS:
        return Scalar(type, int(value) % 2 ** width(type))
    packed = struct.pack({"f16": ">e", "f64": ">d"}.get(type, ">f"), value)
    return Scalar(type, int.from_bytes(packed[: width(type) // 8], "big"))


def observed(trial: Trial) -> dict[str, Type]:
    """Give the results and the memref arguments, by their names in `call`."""
    results = {f"%result{at}": type for at, type in enumerate(trial.variant.results)}
    arguments = {f"%argument{at}": each.type for at, each in enumerate(trial.arguments)}
    return results | {name: type for name, type in arguments.items() if type.container == "memref"}


def call(trial: Trial, *, show: bool) -> str:
    """Give ops that run a trial, and perhaps call `@show_T` on each scalar that it gives.

    They leave `%known`, which is true, but poison or open if one of the scalars is.
    """
    variant, names = trial.variant, [f"%argument{at}" for at in range(len(trial.arguments))]
    lines = [build(name, each) for name, each in zip(names, trial.arguments, strict=True)]
    results = joined(f"%result{at}" for at in range(len(variant.results)))
    lines.append(
        f'{results and results + " = "}func.call @"{variant.name}"({joined(names)})'
        f" : ({joined(variant.parameters.values())}) -> ({joined(variant.results)})"
    )
    lines.append(f"%show = arith.constant {int(show)} : i1\n%true = arith.constant true")
    values = observed(trial)
    chain = ["%true", *(f"{name}.known" for name in list(values)[:-1]), "%known"]
    for (name, type), before, after in zip(values.items(), chain, chain[1:], strict=False):
        lines.append(f"{after} = {walk(name, type, before)}")
    return "\n".join(lines)


def build(name: str, argument: Argument) -> str:
    type, sizes, cells = argument
    literals = [encode(type.element, cell).literal() for cell in cells]
    if not type.container:
        return f"{name} = arith.constant {literals[0]} : {type}"
    for size in reversed(sizes if cells else ()):
        literals = [f"[{joined(literals[at : at + size])}]" for at in range(0, len(literals), size)]
    dense = f"arith.constant dense<{joined(literals)}>"
    shape = "x".join([*map(str, sizes), type.element])
    if type.container == "vector":
        return f"{name} = {dense} : {type}"
    if type.container == "tensor":
        return f"""{name}.cells = {dense} : tensor<{shape}>
            {name} = tensor.cast {name}.cells : tensor<{shape}> to {type}"""
    return f"""{name}.cells = {dense} : tensor<{shape}>
        {name}.buffer = memref.alloc() : memref<{shape}>
        bufferization.materialize_in_destination {name}.cells in writable {name}.buffer
            : (tensor<{shape}>, memref<{shape}>) -> ()
        {name} = memref.cast {name}.buffer : memref<{shape}> to {type}"""


def shown_types(trials: list[Trial]) -> list[str]:
    """Give each `T` for which the program must have a `@show_T`."""
    elements = {type.element for trial in trials for type in observed(trial).values()}
    return sorted(elements | {"i1", "index"})


def walkers(trials: list[Trial]) -> str:
    """Give the functions that `call` needs."""
    shaped = {type for trial in trials for type in observed(trial).values() if type.container}
    scalars = map(Type.parse, shown_types(trials))
    return "".join(
        f"""func.func private @"walk {type}"(%value: {type}, %show: i1, %known0: i1) -> i1 {{
            {walk_cells(type) if type.container else walk_scalar(type)}
            return %known : i1
        }}\n"""
        for type in [*scalars, *sorted(shaped)]
    )


def walk(value: str, type: Type | str, known: str) -> str:
    return f'func.call @"walk {type}"({value}, %show, {known}) : ({type}, i1, i1) -> i1'


def walk_scalar(type: Type) -> str:
    show = f"func.call @show_{type}(%value) : ({type}) -> ()"
    test = f"%true = arith.cmpi eq, %value, %value : {type}"
    if type.element in FLOAT_WIDTHS:
        # hec never tells an approximate float from an infinity or a NaN, so this does.
        show += f"""
            %finite = math.isfinite %value : {type}
            func.call @show_i1(%finite) : (i1) -> ()"""
        # A comparison with NaN comes out the same for each float within hec's tolerance.
        test = f"""%nan = arith.constant {encode(type.element, math.nan).literal()} : {type}
            %true = arith.cmpf une, %value, %nan : {type}"""
    return f"""scf.if %show {{ {show} }}
        {test}
        %known = arith.andi %known0, %true : i1"""


def walk_cells(type: Type) -> str:
    lines = ["%zero = arith.constant 0 : index", "%one = arith.constant 1 : index"]
    known, sizes = "%known0", type.sizes
    point = joined(f"%at{axis}" for axis in range(len(sizes)))
    load = "memref.load" if type.container == "memref" else "tensor.extract"
    read = f"{load} %value[{point}] : {type}"
    if type.container == "vector":
        # Only the last position of `vector.extract` is lowered if it is dynamic.
        sizes = (str(math.prod(map(int, sizes))),)
        flat = f"vector<{sizes[0]}x{type.element}>"
        lines.append(f"%flat = vector.shape_cast %value : {type} to {flat}")
        read = f"vector.extract %flat[%at0] : {type.element} from {flat}"
    for axis, size in enumerate(sizes):
        if size != "?":
            lines.append(f"%size{axis} = arith.constant {size} : index")
            continue
        lines.append(f"""%axis{axis} = arith.constant {axis} : index
            %size{axis} = {type.container}.dim %value, %axis{axis} : {type}
            %sized{axis} = {walk(f"%size{axis}", "index", known)}""")
        known = f"%sized{axis}"
    result = "%known"
    for axis in range(len(sizes)):
        lines.append(f"""{result} = scf.for %at{axis} = %zero to %size{axis} step %one
            iter_args(%before{axis} = {known}) -> i1 {{""")
        known, result = f"%before{axis}", f"%after{axis}"
    lines.append(f"%cell = {read}\n{result} = {walk('%cell', type.element, known)}")
    lines += [f"scf.yield %after{axis} : i1 }}" for axis in reversed(range(len(sizes)))]
    return "\n".join(lines)


def joined(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
