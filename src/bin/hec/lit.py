"""Sends a lit suite's calls of a driver through `hec opt`.

It looks at each command once lit has made all its substitutions, so it is blind to how a suite
spells them, and none of them can touch what it adds.
"""

import multiprocessing
import re
import shlex
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import lit.TestRunner

# lit's own label for a line, an operator of the shell, or a word.
TOKEN = re.compile(
    r"""(?P<start>^%dbg\([^)]*\)|[|;(]|(?<![<>])&)|(?:[^\s|;&()'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+"""
)
# What may stand in front of a program: another that runs it, a setting, a flag or a number.
PREFIX = re.compile(
    r"not|env|exec|command|nice|nohup|setsid|stdbuf|time|timeout|xargs|prlimit|taskset"
    r"|if|then|elif|else|while|until|do|[!{]|[\d.]+[smh]?"
)
# Their flags whose value is the next word, and a redirection.
TAKES_VALUE = re.compile(r"-[CILPacdknsu]|--(chdir|kill-after|signal|unset)|\d?(<|>>?)")
SETTING = re.compile(r"-.*|\w+=.*|\d?[<>].*", re.DOTALL)


def programs(line: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Give the name of each program that a line runs, and the word that names it."""
    expected, tokens = True, TOKEN.finditer(line)
    for token in tokens:
        if token["start"]:
            expected = True
        elif expected and TAKES_VALUE.fullmatch(token[0]):
            next(tokens, None)
        elif expected and not SETTING.fullmatch(token[0]):
            name = PurePath("".join(shlex.split(token[0]))).name
            if not PREFIX.fullmatch(name):
                expected = False
                yield name, token


def install(hec: str, tools: list[str], flags: list[str]) -> None:
    substitute = lit.TestRunner.applySubstitutions

    def validate(
        script: list[Any], substitutions: list[Any], *rest: Any, **named: Any
    ) -> list[str]:
        drivers = {PurePath(tool).name for tool in tools}
        for line in substitute(tools, substitutions, *rest, **named):
            drivers.update([name for name, _ in programs(line)][:1])

        def wrap(line: str) -> str:
            for name, word in reversed(list(programs(line))):
                if name in drivers:
                    call = f"{shlex.quote(hec)} opt --driver {word[0]} -- {shlex.join(flags)}"
                    line = line[: word.start()] + call + line[word.end() :]
            return line

        return [wrap(line) for line in substitute(script, substitutions, *rest, **named)]

    lit.TestRunner.applySubstitutions = validate
    # A worker that is started in any other way would not have the change.
    multiprocessing.set_start_method("fork", force=True)
