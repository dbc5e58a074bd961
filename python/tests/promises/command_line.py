"""The commands and flags of the command line, and the shape of its JSON."""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FILES = {
    "hall.txt": "F#####\n.#####\n..S.#E\n###...\n",
    "shut.txt": "#####\n#S#E#\n#####\n",
    "costs.asc": "ncols 2\nnrows 2\nxllcorner 0.25\nyllcorner 0.25\ncellsize 0.3\n1 2\n3 4\n",
    "unclear.csv": "1,0\n2,0.5\n",
    "lane.map": "type octile\nheight 1\nwidth 3\nmap\n...\n",
    "lane.map.scen": "version 1\n0\tlane.map\t3\t1\t0\t0\t2\t0\t2\n",
}

# Between them, these give every key of the JSON each type that it can have.
CALLS = [
    "distance hall.txt",
    "distance costs.asc --to 0,0",
    "route hall.txt --breaks 1 --tradeoff",
    "route shut.txt",
    "route costs.asc --from 0,0 --to 1,1 --moves 8",
    "escape hall.txt --breaks 1",
    "escape shut.txt",
    "escape hall.txt --everyone",
    "escape hall.txt --everyone --from 2,2",
    "escape costs.asc --from 0,1 --fire 1,1 --exit 0,0 --fire-speed 0.7",
    "info hall.txt",
    "info costs.asc",
    "info unclear.csv",
    "scen lane.map.scen",
    "egress shut.txt",
    "egress hall.txt --outside none --max-travel 2.5 --people 3",
    "escape hall.txt --everyone --outside none --people 7",
    "matrix costs.asc --from 0,0 --to 0,1 --to 1,1",
    "route shut.txt --closest",
    "route shut.txt --link 1,1 1,3 2.5",
]

_ARGUMENTS = re.compile(r"^(?: *\(([\w-]+)\)\n)? *_arguments .*? : \\\n(.*?)&& ret=0", re.M | re.S)
_FLAG = re.compile(r"(?:\(.*?\))?(\*?)(-[\w-]+)([=+]?)-?(?:\[.*\])?(.*)", re.S)
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}


def _run(arguments: str, folder: str | None = None) -> tuple[int, str]:
    command = [sys.executable, "-m", "gridwave", *arguments.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode in (0, 1), f"gridwave {arguments}: {done.stderr}"
    return done.returncode, done.stdout


def completions() -> str:
    """The script for zsh. Of all that the program prints, it says most about its arguments."""
    return _run("completions zsh")[1]


def flag_facts(script: str) -> set[str]:
    found = set()
    # The commands come again under `help`, with no arguments.
    for command, block in _ARGUMENTS.findall(script.partition("\n(help)\n")[0]):
        name = f"gridwave {command}".strip()
        words = shlex.split(block.replace("\\\n", " "))
        found.add(f"{name}: is a command")
        for flag in filter(None, map(_FLAG.fullmatch, words)):
            repeats, spelling, valued, values = flag.groups()
            found.add(f"{name} {spelling}: takes {'a' if valued else 'no'} value")
            found.update(f"{name} {spelling}: accepts {value}" for value in _choices(values))
            if repeats:
                found.add(f"{name} {spelling}: may be repeated")
        for position, word in enumerate((w for w in words if command and w.startswith(":")), 1):
            found.add(f"{name}: takes argument {position}")
            found.update(f"{name} argument {position}: accepts {v}" for v in _choices(word))
            if not word.startswith("::"):
                found.add(f"{name}: requires argument {position}")
    return found


def _choices(word: str) -> list[str]:
    """The values at the end of a word: `:(a b)`, or `:((a\\:"help" b\\:"help"))`."""
    if described := re.search(r":\(\((.*)\)\)$", word, re.S):
        return re.findall(r'^(\S+?)\\:"', described[1], re.M)
    plain = re.search(r":\(([^()]*)\)$", word)
    return plain[1].split() if plain else []


def answers() -> dict[str, tuple[int, Any]]:
    """The exit status and the JSON of each call."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text, "utf-8")
        printed = {call: _run(f"{call} --json", folder) for call in CALLS}
    return {call: (status, json.loads(text)) for call, (status, text) in printed.items()}


def json_facts(answers: dict[str, tuple[int, Any]]) -> set[str]:
    found = set()
    for call, (status, answer) in answers.items():
        found.add(f"{call}: has status {status} and schema {answer.get('schema')}")
        found.update(f"{call}: {path} is {kind}" for path, kind in _types([answer], "") if path)
    return found


def _types(values: list[Any], path: str) -> Iterator[tuple[str, str]]:
    """The types that occur at a path, as in `.route[][]`, and at each path below it."""
    names = _JSON_TYPES | {list: "array", dict: "object"}
    yield path, " or ".join(sorted({names[type(value)] for value in values}))
    if items := [item for value in values if isinstance(value, list) for item in value]:
        yield from _types(items, f"{path}[]")
    objects = [value for value in values if isinstance(value, dict)]
    for key in {key for each in objects for key in each}:
        yield from _types([each.get(key) for each in objects], f"{path}.{key}")
