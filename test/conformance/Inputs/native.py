"""Runs trials under mlir-runner."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from cases import Case, Suite, Variant
from inputs import Trial
from programs import Scalar, call, shown_types, walkers
from syntax import width

SCRIPT = Path(__file__).with_name("lower.mlir")
BOUNDARIES = "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
TO_LLVM = [
    f'--transform-preload-library=transform-library-paths="{SCRIPT}"',
    "--transform-interpreter",
    "--convert-elementwise-to-linalg",
    "--lower-vector-mask",
    f"--one-shot-bufferize={BOUNDARIES} allow-return-allocs-from-loops",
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
    "--convert-math-to-funcs",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-vector-to-llvm=force-32bit-vector-indices=false",
    "--convert-arith-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
# A loop that ends in hec may be endless here.
TIME_LIMIT = "120s"
WORD = 32
# Flushing lets a crash name its trial.
BEGIN = """
func.func private @fflush(i64) -> i32
func.func private @begin() {
  vector.print str "<trial>"
  %all = arith.constant 0 : i64
  func.call @fflush(%all) : (i64) -> i32
  return
}
"""


class Tools(NamedTuple):
    """The pipeline that comes before `TO_LLVM`, and the libraries that the program is run with."""

    first: str
    libraries: str


def results(
    suite: Suite, trials: list[Trial], tools: Tools, folder: Path
) -> list[list[Scalar] | None]:
    """Give the scalars that each trial shows, or `None` if it crashes or does not end."""
    if not trials:
        return []
    source, plain, lowered = (folder / f"{name}.mlir" for name in ("native", "plain", "lowered"))
    source.write_text(program(suite, trials), encoding="utf-8")
    first = [f"--pass-pipeline=builtin.module({tools.first})", str(source), "-o", str(plain)]
    # MLIR 22 cannot read a negative case of `cf.switch` back from its custom form.
    first.append("--mlir-print-op-generic")
    for arguments in (first, [*TO_LLVM, str(plain), "-o", str(lowered)]):
        if subprocess.run(["mlir-opt", *arguments], check=False).returncode:
            raise SystemExit("mlir-opt could not lower the cases")
    command = ["timeout", TIME_LIMIT, "mlir-runner", "--entry-point-result=void"]
    # With AVX-512, LLVM 22 cannot compile a function that takes a `vector<i1>`.
    command += ["--mattr=-avx512f", f"--shared-libs={tools.libraries}", str(lowered)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    outputs = run.stdout.split("<trial>")[1:]
    if not outputs:
        raise SystemExit(f"{run.stderr}mlir-runner could not start {lowered}")
    shown = [[read(*found) for found in re.findall(r"<(\w+)>([-\d\n]+)", each)] for each in outputs]
    if run.returncode:
        return [*shown[:-1], None, *results(suite, trials[len(shown) :], tools, folder)]
    return [*shown]


def program(suite: Suite, trials: list[Trial]) -> str:
    parts = [suite.helpers, BEGIN, walkers(trials)]
    parts += [lowerable(case, variant) for case in suite.cases for variant in case.variants]
    parts += map(printer, shown_types(trials))
    main = ""
    for number, trial in enumerate(trials):
        parts.append(f"func.func @trial{number}() {{\n{call(trial, show=True)}\nreturn\n}}")
        main += f"call @begin() : () -> ()\ncall @trial{number}() : () -> ()\n"
    return "\n".join([*parts, f"func.func @main() {{\n{main}return\n}}\n"])


def lowerable(case: Case, variant: Variant) -> str:
    header, _, body = variant.text.partition("\n")
    for original, stand_in in case.stand_ins.items():
        body = body.replace(original, stand_in)
    return f"{header}\n{body}"


def printer(type: str) -> str:
    """Give a function that prints a type, then the bits of a value in words, the lowest first."""
    integer, wide = f"i{width(type)}", f"i{width(type) + WORD}"
    cast = "arith.index_cast" if type == "index" else "arith.bitcast"
    prints = (
        f"""%shift{shift} = arith.constant {shift} : {wide}
        %rest{shift} = arith.shrui %wide, %shift{shift} : {wide}
        %word{shift} = arith.trunci %rest{shift} : {wide} to i{WORD}
        vector.print %word{shift} : i{WORD}\n"""
        for shift in range(0, width(type), WORD)
    )
    return f"""func.func private @show_{type}(%value: {type}) {{
        vector.print str "<{type}>"
        %bits = {cast} %value : {type} to {integer}
        %wide = arith.extui %bits : {integer} to {wide}
        {"".join(prints)}
        return
    }}"""


def read(type: str, words: str) -> Scalar:
    parts = (int(word) % 2**WORD << WORD * at for at, word in enumerate(words.split()))
    return Scalar(type, sum(parts))
