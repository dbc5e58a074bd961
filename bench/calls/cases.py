"""Reads cases.txt, and checks it against the table of options."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# These only name things or watch a search. The map of a case has its own cell size and heights.
NEEDS_NO_CASE = {"id", "hazard", "progress", "exits", "cell_size", "elevation"}
NOT_QUERIES = {"release_scratch", "run_command"}


@dataclass(frozen=True)
class Case:
    name: str
    call: str
    site: str
    options: dict[str, Any]
    neighbour: str | None
    is_starred: bool
    has_changed: bool


def value_of(word: str) -> Any:
    try:
        return json.loads(word)
    except ValueError:
        return word


def read_cases() -> list[Case]:
    lines = Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines()
    cases: dict[str, Case] = {}
    for line in lines:
        if not line or line.startswith("#"):
            continue
        name, _, neighbour = line.lstrip("*~ ").partition(" < ")
        call, site, *words = name.split()
        options = {key: value_of(value) for key, value in (word.split("=") for word in words)}
        if neighbour and neighbour not in cases:
            raise SystemExit(f"cases.txt: {neighbour!r} must be listed before {name!r}")
        beside = cases.get(neighbour or name.rpartition(" ")[0])
        cases[name] = Case(
            name,
            call,
            site,
            options,
            beside.name if beside else None,
            line[0] == "*",
            line[0] == "~",
        )
    return list(cases.values())


def check_coverage(cases: list[Case], queries: Iterable[str], options: Iterable[str]) -> None:
    missing = set(queries) - NOT_QUERIES - {case.call for case in cases}
    missing |= set(options) - NEEDS_NO_CASE - {key for case in cases for key in case.options}
    if missing:
        raise SystemExit(f"cases.txt has no case for: {', '.join(sorted(missing))}")
