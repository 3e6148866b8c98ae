"""Times hec against plain mlir-opt, on inputs made from the programs in mlir/."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from layers import LAYERS, LOWERING, Layer

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/performance.md"
KERNELS = [ROOT / "mlir" / f"{name}.mlir" for name in ["matmul", "norm", "edges", "perceptron"]]
PHASES = ["import", "prove", "refute", "precondition"]

MODELS = {
    "ResNet-18 from linalg": ROOT / "mlir/resnet18.mlir",
    "A classifier from tosa": ROOT / "mlir/classifier.mlir",
}
TO_LLVM = ROOT / "mlir/to-llvm.txt"

TILE = "affine-loop-tile{tile-size=8}"
PIPELINES = [
    TILE,
    "affine-loop-unroll{unroll-factor=4}",
    "affine-loop-unroll-jam{unroll-jam-factor=2}",
    "affine-loop-fusion,affine-scalrep",
    "affine-loop-invariant-code-motion",
    TILE + ",affine-loop-unroll{unroll-factor=2},canonicalize,cse",
]


@dataclass(frozen=True)
class Run:
    command: tuple[str, ...]
    status: int = 0
    cores: int | None = None
    # The flag that makes this command record its phases.
    report_flag: str | None = None
    # Finds the seconds in the output, if only a part of the command counts.
    clock: str | None = None


@dataclass(frozen=True)
class Row:
    """`runs` are measured against `baseline`."""

    name: str
    goal: str
    baseline: list[Run]
    runs: list[Run]


def unroll_twice(factor: int) -> str:
    return ",".join([f"affine-loop-unroll{{unroll-factor={factor}}}"] * 2)


class Work:
    """Makes inputs and commands."""

    def __init__(self, build: Path, mlir_opt: str, scratch: Path) -> None:
        self.build, self.mlir_opt, self.scratch = build.resolve(), mlir_opt, scratch

    def save(self, text: str) -> Path:
        with tempfile.NamedTemporaryFile("w", dir=self.scratch, delete=False) as file:
            file.write(text)
        return Path(file.name)

    def module(self, functions: int) -> Path:
        texts = [kernel.read_text() for kernel in KERNELS]
        copies = (re.sub(r"@\w+", f"@f{i}", texts[i % len(texts)]) for i in range(functions))
        return self.save("".join(copies))

    def plain(self, source: Path, passes: str = "") -> Run:
        pipeline = [f"--pass-pipeline=builtin.module(func.func({passes}))"] * bool(passes)
        return Run((self.mlir_opt, str(source), *pipeline))

    def output(self, source: Path, passes: str) -> Path:
        return self.save(subprocess.check_output(self.plain(source, passes).command, text=True))

    def validated(self, plain: Run, *flags: str) -> Run:
        plugin = [f"--load-pass-plugin={self.build / 'libhec.so'}", "--hec-validate"]
        command = (*plain.command, *plugin, "--hec-unknown=error", *flags)
        return Run(command, report_flag="--hec-report-dir")

    def plugin(self, source: Path, passes: str) -> Run:
        return self.validated(self.plain(source, passes), "--hec-assume-nonnegative")

    def check(self, before: Path, after: Path, refuted: bool = False) -> Run:
        # MLIR's unrolling is wrong for negative sizes.
        flags = [] if refuted else ["--assume-nonnegative"]
        command = (str(self.build / "hec"), "check", str(before), str(after), *flags)
        return Run(command, int(refuted), report_flag="--report-dir")

    def in_plugin(self, name: str, goal: str, jobs: list[tuple[Path, str]]) -> Row:
        return Row(name, goal, [self.plain(*j) for j in jobs], [self.plugin(*j) for j in jobs])

    def compiled(self, layer: Layer) -> Row:
        """One compiled run, with the time to make its code and its input."""
        command = [self.mlir_opt, str(self.save(layer.timed())), *LOWERING]
        lowered = self.save(subprocess.check_output(command, text=True))
        llvm = Path(shutil.which(self.mlir_opt) or self.mlir_opt).resolve().parent.parent
        utils = (f"{llvm}/lib/libmlir_{name}_utils.so" for name in ["runner", "c_runner"])
        flags = ["-O2", "--entry-point-result=void", f"--shared-libs={','.join(utils)}"]
        runner = Run((f"{llvm}/bin/mlir-runner", str(lowered), *flags), clock=r"\n([\d.]+)$")
        before, after = (self.save(layer.function(start)) for start in (0.0, 1.0))
        check = self.check(before, after, refuted=True)
        logged = ("env", "RUST_LOG=hec::refute=debug", *check.command)
        check = replace(check, command=logged, clock=r"compiled run.*?seconds=([\d.]+)")
        return Row(f"Compiled {layer.name}", "3", [runner], [check])

    def rows(self) -> Iterator[Row]:
        matmul, norm = KERNELS[:2]
        small, large = (self.output(norm, unroll_twice(factor)) for factor in (50, 158))
        few, many = self.module(100), self.module(1000)
        idle = "affine-expand-index-ops"
        for name, source in [("one kernel", matmul), ("100,000 lines", large)]:
            yield self.in_plugin(f"No change, {name}", "1.1", [(source, idle)])
        yield self.in_plugin("No change, 1,000 functions", "1.1", [(many, idle)])

        jobs = [(kernel, passes) for kernel in KERNELS for passes in PIPELINES]
        yield self.in_plugin(f"{len(jobs)} loop pipelines, plugin", "2", jobs)
        steps = [TILE, unroll_twice(4), unroll_twice(16)]
        pairs = [(kernel, self.output(kernel, passes)) for kernel in KERNELS for passes in steps]
        reads, checks = [self.plain(after) for _, after in pairs], [self.check(*p) for p in pairs]
        yield Row(f"{len(pairs)} tiled or unrolled, `hec check`", "3", reads, checks)

        proof, search = self.check(norm, large), self.check(norm, large, refuted=True)
        yield Row("100,000 lines proved, `hec check`", "3", [self.plain(large)], [proof])
        yield Row("100,000 lines refuted, `hec check`", "3", [self.plain(large)], [search])
        yield self.in_plugin("100,000 lines proved, plugin", "3", [(norm, unroll_twice(158))])

        for name, model in MODELS.items():
            lowered = Run((self.mlir_opt, str(model), f"--pass-pipeline={TO_LLVM.read_text()}"))
            yield Row(f"{name} to llvm, plugin", "10", [lowered], [self.validated(lowered)])
        yield from map(self.compiled, LAYERS)

        tiled = self.plugin(many, TILE)
        yield Row("100,000 lines against 10,000", "12", [self.check(norm, small)], [proof])
        yield Row("1,000 functions against 100", "12", [self.plugin(few, TILE)], [tiled])
        compared = self.check(many, self.output(many, TILE))
        for name, run in [("function pass", tiled), ("`hec check`", compared)]:
            one, two = replace(run, cores=1), replace(run, cores=2)
            yield Row(f"2 cores against 1, {name}", "0.625", [one], [two])


def execute(run: Run, *extra: str) -> tuple[float, int]:
    """The seconds and the peak memory of one run. A run with the wrong verdict has no figure."""
    cores = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryFile("w+") as errors:
        os.sched_setaffinity(0, cores[: run.cores])
        start = time.perf_counter()
        output = errors if run.clock else subprocess.DEVNULL
        process = subprocess.Popen([*run.command, *extra], stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        os.sched_setaffinity(0, cores)
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        text = errors.read()
    timed = re.search(run.clock, text) if run.clock else None
    if process.returncode != run.status or (run.clock and not timed):
        raise subprocess.CalledProcessError(process.returncode, run.command, text)
    return float(timed[1]) if timed else seconds, usage.ru_maxrss


def phases(runs: list[Run]) -> str:
    """Writing records takes time, so this is a run of its own."""
    with tempfile.TemporaryDirectory() as folder:
        for run in runs:
            execute(run, f"{run.report_flag}={folder}")
        records = [json.loads(path.read_text())["seconds"] for path in Path(folder).glob("*.json")]
    return " / ".join(f"{sum(record[phase] for record in records):.2f}" for phase in PHASES)


def measure(row: Row, repeats: int) -> str:
    seconds, memory = [0.0, 0.0], [0, 0]
    for pair in zip(row.baseline, row.runs, strict=True):
        # The two take turns, so a busy moment slows both. The median ratio counts.
        turns = [[execute(run) for run in pair] for _ in range(repeats)]
        turns.sort(key=lambda turn: turn[1][0] / turn[0][0])
        for side in (0, 1):
            seconds[side] += turns[repeats // 2][side][0]
            memory[side] = max(memory[side], *(turn[side][1] for turn in turns))
    return (
        f"| {row.name} | {seconds[0]:.3f} | {seconds[1]:.3f} | **{seconds[1] / seconds[0]:.2f}** "
        f"| {row.goal} | {memory[1] >> 10} ({memory[1] / memory[0]:.2f}x) | {phases(row.runs)} |"
    )


def heading(repeats: int) -> list[str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores, processor = len(os.sched_getaffinity(0)), model[1] if model else os.uname().machine
    return [
        f"The median ratio of {repeats} turns, on {cores} cores of {processor}.",
        "",
        "| Work | Baseline, s | hec, s | Ratio | Goal | Peak MiB | " + " / ".join(PHASES) + ", s |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "target/release")
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--only", default="", metavar="REGEX", help="rows whose name matches")
    parser.add_argument("--update", action="store_true", help=f"put the table into {PAGE.name}")
    options = parser.parse_args()

    lines, failed = heading(options.repeats), False
    print(*lines, sep="\n")
    with tempfile.TemporaryDirectory() as scratch:
        rows = Work(options.build, options.mlir_opt, Path(scratch)).rows()
        for row in (row for row in rows if re.search(options.only, row.name)):
            try:
                lines.append(measure(row, options.repeats))
                print(lines[-1], flush=True)
            except subprocess.CalledProcessError as error:
                print(f"{row.name}: {error}\n{error.output[:1000]}", file=sys.stderr)
                failed = True
    if options.update and not failed:
        head, _, tail = PAGE.read_text().split("<!-- figures -->")
        PAGE.write_text("\n".join([head + "<!-- figures -->", *lines, "<!-- figures -->" + tail]))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
