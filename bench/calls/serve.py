"""Times calls through Python or the command line. The README describes the protocol."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import gridwave as gw

FENCE_COST = 3

Request = dict[str, Any]
# What is timed, and how its result becomes the numbers that are compared.
Job = tuple[Callable[[], Any], Callable[[Any], Any]]


def converted(value: Any) -> Any:
    if isinstance(value, list):
        return [tuple(cell) for cell in value] if isinstance(value[0], list) else tuple(value)
    if isinstance(value, dict) and "start" in value:
        schedule = gw.Schedule()
        schedule.block(value["cells"], value["start"], value["end"])
        return schedule
    return np.load(value["npy"]) if isinstance(value, dict) and "npy" in value else value


def grid_of(site: Request, cells: Any) -> gw.Grid:
    place = {key: converted(site[key]) for key in ("cell_size", "elevation")}
    if site["degrees"]:
        top, side = site["degrees"]
        place |= {"transform": (0, side, 0, top, 0, -side), "crs": 4326}
    if site["table"]:
        return gw.Grid.from_classes(cells, {int(key): cost for key, cost in site["table"].items()})
    grid = gw.Grid(cells, **place)
    if site["fences"]:
        grid.fence(site["fences"], np.add(site["fences"], (0, 1)), FENCE_COST)
    for link in site["links"]:
        grid.link(*link)
    return grid


def in_python(request: Request) -> Job:
    call, site = request["call"], request["site"]
    here, there, cells = map(converted, (request["here"], request["there"], site["cells"]))
    options = {key: converted(value) for key, value in request["options"].items()}
    grid = grid_of(site, cells)
    function: Any = getattr(gw, call, None)
    field = partial(gw.distance, grid, here, **options)
    route: Any = partial(gw.route, grid, here, there, **options)
    match call:
        case "distance":
            return lambda: field().values, np.asarray
        case "directions" | "nearest":
            return lambda: getattr(field(), call), np.asarray
        case "flee":
            threat = field()
            return lambda: threat.flee().values, np.asarray
        case "next_step":
            return partial(field().next_step, there), np.asarray
        case "next_steps" | "steer":
            points = np.array(there, float if call == "steer" else int)
            return partial(getattr(field(), call), points), np.asarray
        case "visible":
            return partial(grid.visible, here, options["limit"]), np.asarray
        case "arrival_from":
            frames = [options["arrival"]] * 4
            return partial(function, frames, range(4), above=100), np.asarray
        case "route_from":
            return partial(field().route_from, there), lambda route: route.cost
        case "reach":
            return partial(
                function, grid, here, options.pop("limit"), **options
            ), lambda pair: pair[1]
        case "route":
            return route, lambda route: route.cost
        case "cells":
            return lambda: route().cells, len
        case "routes":
            return partial(function, grid, here, there, **options), lambda all: [
                one.cost for one in all
            ]
        case "tradeoff" | "matrix" | "corridor":
            return partial(function, grid, here, there, **options), np.asarray
        case "escape":
            return partial(
                function, grid, here, exits=there, **options
            ), lambda out: out.time or np.inf
        case "slack":
            return partial(function, grid, exits=there, **options), np.asarray
        case "escape_everyone":
            return lambda: function(grid, exits=there, **options).slack, np.asarray
        case "egress":
            return partial(function, grid, there, **options), lambda check: check.values
        case "region_labels" | "wall_distance":
            return getattr(grid, call), np.asarray
        case "grid":
            return partial(gw.Grid, cells), gw.Grid.to_mask
        case "load":
            return partial(gw.load, site["text"]), gw.Grid.to_mask
        case _:
            # A map keeps its inflated copies, so each call starts from a new one.
            return lambda: getattr(gw.Grid(cells), call)(*options.values()), gw.Grid.to_mask


# Each call's command, the flags of its two places, and its answer's flag or JSON key.
COMMANDS = {
    "distance": ("distance", "--to", None, "--output"),
    "directions": ("distance", "--to", None, "--directions"),
    "nearest": ("distance", "--to", None, "--nearest"),
    "route": ("route", "--from", "--to", "cost"),
    "corridor": ("route", "--from", "--to", "--corridor"),
    "matrix": ("matrix", "--from", "--to", "--output"),
    "escape": ("escape", "--from", "--exit", "time"),
    "slack": ("escape --everyone", None, "--exit", "--output"),
    "escape_everyone": ("escape --everyone", None, "--exit", "--output"),
    "egress": ("egress", None, "--exit", "--output"),
    "region_labels": ("info", None, None, "--region-labels"),
    "wall_distance": ("info", None, None, "--wall-distance"),
}
HAVE_NO_FLAG = {"out", "dtype", "start_values", "fire_times", "solid"}


def flags(flag: str | None, value: Any) -> list[str]:
    if flag is None or value is None:
        return []
    if flag == "--footprint":
        return [f"{flag}={value}"]
    if flag == "--schedule" and isinstance(value, dict):
        span = f"={value['start']}..{value['end']}"
        return [word + span for word in flags(flag, value["cells"])]
    if isinstance(value, dict) and "npy" not in value:
        return [word for name, one in value.items() for word in flags(f"{flag}={name}", one)]
    if isinstance(value, list):
        cells = value if isinstance(value[0], list) else [value]
        return [f"{flag}={','.join(map(str, cell))}" for cell in cells]
    value = "false" if value is False else value
    return [
        flag if value is True else f"{flag}={value['npy'] if isinstance(value, dict) else value}"
    ]


def on_command_line(program: str, request: Request) -> Job | None:
    site, options = request["site"], request["options"]
    if request["call"] not in COMMANDS or site["degrees"] or HAVE_NO_FLAG & options.keys():
        return None
    command, here, there, answer = COMMANDS[request["call"]]
    if options.pop("travel", None) == "from":
        here = "--from"
    words = [program, *command.split(), site["cells"]["npy"], "--json"]
    words += flags(here, request["here"]) + flags(there, request["there"])
    words += flags("--fire", options.pop("fires", None))
    for key, value in (options | {key: site[key] for key in ("cell_size", "elevation")}).items():
        words += flags(f"--{key.replace('_', '-')}", value)
    for *ends, cost in site["links"]:
        words += ["--link", *(",".join(map(str, end)) for end in ends), str(cost)]
    output = Path(site["cells"]["npy"]).with_name("output.npy")
    if site["table"]:
        table = output.with_name("table.csv")
        table.write_text("".join(f"{key},{cost}\n" for key, cost in site["table"].items()))
        words += ["--cost-table", str(table)]
    if site["fences"]:
        table = output.with_name("fences.csv")
        lines = (f"{row},{col},{row},{col + 1},{FENCE_COST}\n" for row, col in site["fences"])
        table.write_text("".join(lines))
        words += ["--fences", str(table)]
    is_saved = answer.startswith("--")
    words += [answer, str(output)] * is_saved

    def read(done: subprocess.CompletedProcess[str]) -> Any:
        # Status 1 is an answer too: there is no way.
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr)
        return np.load(output) if is_saved else json.loads(done.stdout)[answer] or np.inf

    return partial(subprocess.run, words, capture_output=True, text=True), read


def digest(answer: Any) -> float:
    values = np.asarray(answer, float).ravel()
    values = np.where(abs(values) < gw.UNREACHED, values, -1)
    return float((values * (1 + np.arange(values.size) % 251)).sum())


def measure(job: Job, patience: float) -> list[float]:
    work, read = job
    began = time.perf_counter()
    result = work()
    best = time.perf_counter() - began
    checksum = digest(read(result))
    del result
    spent = best
    while spent < patience:
        repeats = range(1 + int(2e-4 / best))
        began = time.perf_counter()
        for _ in repeats:
            work()
        taken = time.perf_counter() - began
        best, spent = min(best, taken / len(repeats)), spent + taken
    return [best, checksum]


if __name__ == "__main__":
    prepare = partial(on_command_line, sys.argv[1]) if sys.argv[1:] else in_python
    for request in map(json.loads, sys.stdin):
        try:
            job = prepare(request)
            reply = job and measure(job, request["patience"])
        except (AttributeError, TypeError, ValueError):
            if not request["may_refuse"]:
                raise
            reply = None
        print(json.dumps(reply), flush=True)
