"""Holds hec's meaning of ops to mlir-runner's.

Each public function of the given file takes nothing and returns a vector, a tensor or a memref of
`i32`. mlir-runner prints those. A function that compares one with what was printed is then checked
against `false`, which only a whole run that finds them equal can refute.
"""

import json
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

TO_LLVM = [
    "--convert-elementwise-to-linalg",
    "--lower-vector-mask",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--test-vector-scan-lowering",
    "--lower-vector-multi-reduction",
    "--convert-vector-to-scf",
    "--expand-realloc",
    "--memref-expand",
    "--expand-strided-metadata",
    "--affine-expand-index-ops",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-arith-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


class Case(NamedTuple):
    """A function, with the type of its result and the sizes in that."""

    name: str
    type: str
    sizes: list[str]

    def flat(self) -> str:
        """Give the type of a vector of all the elements."""
        return f"vector<{math.prod(map(int, self.sizes))}xi32>"

    def call(self) -> str:
        """Give ops that leave the elements in `%flat`."""
        vector = f"vector<{'x'.join(self.sizes)}xi32>"
        text = f"%result = call @{self.name}() : () -> {self.type}\n"
        if self.type == vector:
            return f"{text}%flat = vector.shape_cast %result : {vector} to {self.flat()}\n"
        start = ", ".join("%start" for _ in self.sizes)
        return f"""{text}%start = arith.constant 0 : index
            %pad = arith.constant 0 : i32
            %read = vector.transfer_read %result[{start}], %pad : {self.type}, {vector}
            %flat = vector.shape_cast %read : {vector} to {self.flat()}\n"""


def run(command: list[str], text: str) -> str:
    """Give what a command prints for the input `text`."""
    return subprocess.check_output(command, input=text, text=True)


def run_natively(module: str, cases: list[Case], library: str) -> list[str]:
    """Give the elements of each result, with commas between them."""
    main = ""
    for case in cases:
        show = f"{case.call()} vector.print %flat : {case.flat()}"
        module += f"func.func @show_{case.name}() {{ {show} return }}\n"
        main += f"call @show_{case.name}() : () -> ()\n"
    lowered = run(["mlir-opt", *TO_LLVM], f"{module} func.func @main() {{ {main} return }}")
    printed = run(["mlir-runner", "--entry-point-result=void", f"--shared-libs={library}"], lowered)
    return [line.strip("( )") for line in printed.splitlines()]


def agreeing(module: str, cases: list[Case], results: list[str]) -> set[str]:
    """Give the names of the cases for which hec's interpreter has the same results."""
    before = after = module
    for case, elements in zip(cases, results, strict=True):
        header = f"func.func @agrees_{case.name}() -> i1"
        before += f"""{header} {{ {case.call()}
            %expected = arith.constant dense<[{elements}]> : {case.flat()}
            %equal = arith.cmpi eq, %flat, %expected : {case.flat()}
            %all = vector.reduction <and>, %equal : {case.flat().replace("i32", "i1")} into i1
            return %all : i1 }}\n"""
        after += f"{header} {{ %false = arith.constant false return %false : i1 }}\n"
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(before)
        file.flush()
        command = ["hec", "check", "--format=json", file.name, "-"]
        checked = subprocess.run(command, input=after, text=True, capture_output=True, check=False)
    refuted = (each for each in json.loads(checked.stdout) if each["verdict"] == "not-equivalent")
    return {record["function"].removeprefix("agrees_") for record in refuted}


def main(path: str, library: str) -> str | None:
    """Give a message for the cases that disagree."""
    module = Path(path).read_text(encoding="utf-8")
    found = re.findall(r"func\.func @(\w+)\(\) -> (\w+<([\dx]+)xi32.*) \{", module)
    cases = [Case(name, result, shape.split("x")) for name, result, shape in found]
    if not cases or len(cases) != module.count("func.func @"):
        return "a public function is not of the form that this script reads"
    results = run_natively(module, cases, library)
    good = agreeing(module, cases, results)
    bad = (pair for pair in zip(cases, results, strict=True) if pair[0].name not in good)
    return "\n".join(f"@{case.name}: hec does not get {result}" for case, result in bad) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
