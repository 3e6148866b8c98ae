"""Holds hec's interpreter to mlir-runner on one file of cases."""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import interpreter
import native
from cases import Case, Suite, Variant
from inputs import Trial, trials
from syntax import quoted, table

# For each variant, the trials that were skipped or that disagreed, and what was said of each.
Remarks = dict[Variant, list[tuple[Trial, str]]]


def remarks(trials: list[Trial], said: list[str | None]) -> Remarks:
    found: Remarks = defaultdict(list)
    for trial, remark in zip(trials, said, strict=True):
        if remark:
            found[trial.variant].append((trial, remark))
    return found


def wrong_skips(case: Case, skipped: Remarks, compared: set[Variant]) -> Iterator[str]:
    """No run can contradict poison or undefined behavior, so a case says how often it has them."""
    for variant in case.variants:
        if variant not in compared:
            yield f"@{variant.name}: no input was compared, so an op may be opaque"
    skips = [skip for variant in case.variants for skip in skipped[variant]]
    found = Counter(why for _, why in skips)
    if found != case.skips:
        yield f"@{case.name}: expected `{directive(case.skips)}`, but hec has `{directive(found)}`"
        yield from (f"  {why}: {trial}" for trial, why in skips)


def directive(skips: Counter[str]) -> str:
    return f"skips: {' | '.join(f'{skips[why]} {why}' for why in sorted(skips)) or 'none'}"


def wrong_results(case: Case, disagreed: Remarks, is_upstream_bug: bool) -> Iterator[str]:
    for variant in case.variants:
        found = disagreed[variant]
        if is_upstream_bug and not found:
            yield f"@{variant.name}: is listed as a bug of MLIR, but agrees"
        if found and not is_upstream_bug:
            trial, difference = found[0]
            yield f"{trial}: {difference} ({len(found)} of its inputs disagree)"


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the runner's libraries, with commas between")
    parser.add_argument("cases", type=Path, help="a file with an exceptions.md beside it")
    parser.add_argument("folder", type=Path, help="where the programs that were run are left")
    parser.add_argument("--first", default="", help="passes that lower what the usual ones cannot")
    options = parser.parse_args()
    path, folder = options.cases, options.folder
    folder.mkdir(parents=True, exist_ok=True)

    suite = Suite.read(path)
    tried = [each for case in suite.cases for one in case.variants for each in trials(case, one)]
    reasons = interpreter.reasons_to_skip(suite, tried, folder)
    compared = [trial for trial, reason in zip(tried, reasons, strict=True) if not reason]
    expected = native.results(suite, compared, native.Tools(options.first, options.library), folder)
    disagreed = remarks(compared, interpreter.differences(suite, compared, expected, folder))
    skipped, variants = remarks(tried, reasons), {trial.variant for trial in compared}
    print(f"{len(suite.cases)} cases, {len(variants)} variants,", end=" ")
    print(f"{len(compared)} of {len(tried)} inputs compared", flush=True)

    rows = table(path.with_name("exceptions.md"), "Bugs of MLIR")
    bugs = {
        name for file, names, _ in rows if quoted(file) == [path.name] for name in quoted(names)
    }
    problems: list[str] = []
    for case in suite.cases:
        problems += wrong_skips(case, skipped, variants)
        problems += wrong_results(case, disagreed, case.name in bugs)
    return "\n".join(problems) or None


if __name__ == "__main__":
    sys.exit(main())
