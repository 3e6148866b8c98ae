"""Runs the tests on target/release, with the tools of the MLIR that hec was built for."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

root = Path(__file__).resolve().parent.parent
build = Path(os.environ.get("CARGO_TARGET_DIR", root / "target")).resolve() / "release"
prefix = os.environ.get("MLIR_SYS_220_PREFIX", "/usr/lib/llvm-22")


def llvm_config(question: str) -> str:
    return subprocess.check_output([f"{prefix}/bin/llvm-config", question], text=True).strip()


def quoted(path: object) -> str:
    return shlex.quote(str(path))


config.name = "hec"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs", "cargo"]
config.test_source_root = str(root / "test")
config.test_exec_root = str(build / "lit")

# Tests that compile something or run IREE need `-Dslow=1`, which `make test` gives.
if "slow" in lit_config.params:
    config.available_features.add("slow")

# cargo may need any of the user's settings. These would change what hec or make prints.
disturbing = {"RUST_LOG", "NO_COLOR", "MAKEFLAGS", "MAKELEVEL", "LIT_OPTS", "LIT_FILTER"}
config.environment.update({name: os.environ[name] for name in os.environ.keys() - disturbing})
config.environment["MLIR_SYS_220_PREFIX"] = prefix

libraries = llvm_config("--libdir")
runner_utils = quoted(f"{libraries}/libmlir_c_runner_utils.so")
float_utils = quoted(f"{libraries}/libmlir_apfloat_wrappers.so")
from_tosa = (
    "func.func(tosa-to-scf,tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,"
    "tosa-to-arith{include-apply-rescale},tosa-to-tensor)"
)
# `-B` keeps the bytecode of its modules out of the source tree.
harness = f"{quoted(sys.executable)} -B {quoted(root / 'test/conformance/Inputs')}"
miscompile = f"sh {quoted(root / 'test/upstream/Inputs/miscompile.sh')}"
config.environment["PATH"] = os.pathsep.join(
    [str(build), llvm_config("--bindir"), os.environ["PATH"]]
)
config.substitutions += [
    ("%plugin", quoted(build / "libhec.so")),
    ("%examples", quoted(root / "mlir")),
    ("%build", quoted(build)),
    ("%root", quoted(root)),
    ("%python", quoted(sys.executable)),
    ("%exit", f"sh {quoted(root / 'test/Inputs/exit.sh')}"),
    *((f"%{mode}", f"{miscompile} {mode} %t") for mode in ("refute", "replay", "confirm")),
    ("%execute", f"sh {quoted(root / 'test/upstream/Inputs/execute.sh')}"),
    ("%runner_utils", runner_utils),
    ("%conform", f"{harness}/conform.py {runner_utils},{float_utils}"),
    ("%from_tosa", quoted(from_tosa)),
    ("%cover", f"{harness}/cover.py {quoted(llvm_config('--includedir'))}"),
    ("%dumps", "--mlir-print-ir-before-all --mlir-print-ir-after-all --mlir-disable-threading"),
    ("%llvm_lib", quoted(libraries)),
]
