"""Loads a project's own lit configuration, and sends its calls of a driver through `hec opt`."""

import subprocess
from pathlib import Path
from typing import Any

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

params = lit_config.params
suite, output = Path(params["hec_suite"]), Path(params["hec_output"])

names = ["lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"]
found = [suite / name for name in names if (suite / name).exists()]
if not found:
    lit_config.fatal(f"{suite} has no lit configuration")
lit_config.load_config(config, str(found[0]))
config.test_source_root = config.test_source_root or str(suite)
config.test_exec_root = config.test_exec_root or str(output)

flags = [f"--hec-report-dir={output / 'reports'}", *filter(None, params["hec_flags"].split(";"))]
command = [params["hec"], "lit", *params["hec_tools"].split(";"), "--", *flags]
exec(subprocess.check_output(command), {})  # noqa: S102
