"""Runs trials in hec's interpreter, through `hec check`.

Each trial becomes a source and a target that differ at the latest in what they return. Only a run
can refute such a pair, and the reason says where the two first part.
"""

import json
import subprocess
from pathlib import Path

from cases import Suite
from inputs import Trial
from programs import Scalar, call, shown_types, walkers


def reasons_to_skip(suite: Suite, trials: list[Trial], folder: Path) -> list[str | None]:
    """Say of each trial whether it is `undefined`, or gives a scalar that is `poison` or `open`."""
    pairs = []
    for trial in trials:
        run = call(trial, show=False)
        pairs.append([f"{run}\n{tell('%false')}", f"{run}\n{tell('%known')}"])
    return [reason_to_skip(reason) for reason in refute(suite, trials, pairs, folder)]


def tell(value: str) -> str:
    return f"func.call @known({value}) : (i1) -> ()"


def reason_to_skip(reason: str | None) -> str | None:
    if reason is None:
        return "undefined"
    if "@known" not in reason:
        return "open" if at_return(reason) else reason
    return "poison" if "poison in the target" in reason else None


def differences(
    suite: Suite, trials: list[Trial], expected: list[list[Scalar] | None], folder: Path
) -> list[str | None]:
    """Say of each trial where the interpreter does not show the expected scalars."""
    pairs = []
    for trial, scalars in zip(trials, expected, strict=True):
        shows = (
            f"""%expected{at} = arith.constant {scalar.literal()} : {scalar.type}
            func.call @show_{scalar.type}(%expected{at}) : ({scalar.type}) -> ()\n"""
            for at, scalar in enumerate(scalars or [])
        )
        # The target runs the case too, for what that prints.
        pairs.append([call(trial, show=True), f"{call(trial, show=False)}\n{''.join(shows)}"])
    reasons = refute(suite, trials, pairs, folder)
    return [
        "mlir-runner crashes or does not end" if scalars is None else difference(reason)
        for scalars, reason in zip(expected, reasons, strict=True)
    ]


def difference(reason: str | None) -> str | None:
    if reason is None:
        return "hec could not compare the results"
    if at_return(reason):
        return None
    what = reason.rpartition("operand #0 is ")[2]
    return what.replace("the source", "hec").replace("the target", "mlir-runner")


def at_return(reason: str) -> bool:
    return reason.startswith("result #0 is ")


def refute(
    suite: Suite, trials: list[Trial], pairs: list[list[str]], folder: Path
) -> list[str | None]:
    """Give the reason for which each pair of bodies is not equivalent, if hec finds one."""
    common = suite.text() + walkers(trials) + "func.func private @known(i1)\n"
    common += "".join(f"func.func private @show_{type}({type})\n" for type in shown_types(trials))
    paths = [folder / "source.mlir", folder / "target.mlir"]
    for side, (path, result) in enumerate(zip(paths, ["%false", "%true"], strict=True)):
        functions = (
            f"""func.func @trial{number}() -> i1 {{
                %false = arith.constant false
                {pair[side]}
                return {result} : i1
            }}\n"""
            for number, pair in enumerate(pairs)
        )
        path.write_text(common + "".join(functions), encoding="utf-8")
    command = ["hec", "check", "--format=json", *map(str, paths)]
    checked = subprocess.run(command, capture_output=True, text=True, check=False)
    if checked.returncode not in (0, 1, 3):
        raise SystemExit(f"hec failed in {folder}:\n{checked.stderr}")
    refuted = (each for each in json.loads(checked.stdout) if each["verdict"] == "not-equivalent")
    reasons = {record["function"]: record["reason"] for record in refuted}
    return [reasons.get(f"trial{number}") for number in range(len(pairs))]
