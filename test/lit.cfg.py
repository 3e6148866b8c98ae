"""Runs the tests on target/release, with the tools of the MLIR that hec was built for."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]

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

libraries = llvm_config("--libdir")
config.environment["PATH"] = os.pathsep.join(
    [str(build), llvm_config("--bindir"), os.environ["PATH"]]
)
config.substitutions += [
    ("%plugin", quoted(build / "libhec.so")),
    ("%examples", quoted(root / "mlir")),
    ("%root", quoted(root)),
    ("%python", quoted(sys.executable)),
    ("%exit", f"sh {quoted(root / 'test/Inputs/exit.sh')}"),
    ("%runner_utils", quoted(f"{libraries}/libmlir_c_runner_utils.so")),
    ("%llvm_lib", quoted(libraries)),
]
