"""Times every call through every front end, checks the answers, and prints the worst gaps."""

import argparse
import inspect
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any

import builds
from cases import Case, check_coverage, read_cases
from gaps import Row, report


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("pattern", nargs="?", default="", help="only the cases whose line matches this expression")
    add("--size", choices=["small", "large"], help="only 80 × 50, or only 1024²")
    add(
        "--ends", nargs="+", choices=builds.ENDS, default=builds.ENDS, help="the front ends to time"
    )
    add("--against", metavar="COMMIT", help="also time this release's Python package")
    add("--seed", type=int, default=random.randrange(10**6), help="the default is a new one")
    add("--rounds", type=int, default=3, help="how many turns each front end takes at each call")
    add("--top", type=int, default=10, help="how many of each front end's gaps to show")
    add("--all", action="store_true", help="show every time too")
    add("--no-build", action="store_true", help="use the last builds")
    arguments = parser.parse_args()
    if arguments.against and "python" not in arguments.ends:
        parser.error("--against compares Python packages, so --ends must include python")
    return arguments


def request_for(
    case: Case, size: str, site: dict[str, Any], named: dict[str, Any]
) -> dict[str, Any]:
    # A small map never gets a second thread, so its calls go without the option, as a user's would.
    is_search = not re.match(
        "with_|grid|load|region_labels|wall_distance|visible|arrival", case.call
    )
    options = {"here": "start", "there": "goal"} | case.options
    if is_search and size == "large":
        options.setdefault("threads", 1)
    options = {key: named.get(str(value), value) for key, value in options.items()}
    places = {key: options.pop(key) for key in ("here", "there")}
    patience = 0.02 if size == "large" else 0.01
    return {"call": case.call, "site": site, "options": options, "patience": patience} | places


def time_case(
    name: str,
    request: dict[str, Any],
    has_changed: bool,
    servers: dict[str, subprocess.Popen[str]],
    rounds: int,
) -> tuple[dict[str, float], bool]:
    """Each front end's best time, and whether their answers agree. They take turns."""
    times: dict[str, float] = {}
    checksums: dict[str, float] = {}
    for end, server in list(servers.items()) * rounds:
        assert server.stdin
        assert server.stdout
        may_differ = has_changed and end not in builds.ENDS
        print(json.dumps(request | {"may_refuse": may_differ}), file=server.stdin, flush=True)
        if not (line := server.stdout.readline()):
            raise SystemExit(f"{name}: {end} failed")
        if reply := json.loads(line):
            times[end] = min(reply[0], times.get(end, math.inf))
            if not may_differ:
                checksums[end] = reply[1]
    first = next(iter(checksums.values()), 0)
    agrees = all(math.isclose(first, other, rel_tol=1e-9) for other in checksums.values())
    if not agrees:
        print(f"{name}: the answers differ, with the checksums {checksums}", file=sys.stderr)
    return times, agrees


def main() -> None:
    arguments = parse()
    if not arguments.no_build:
        builds.build(arguments.ends, arguments.against)
    # The package that draws the maps is the one that was just built.
    sys.path.insert(0, str(builds.package_folder()))
    import gridwave
    from sites import SIZES, save_site

    cases = read_cases()
    queries = [name for name, _ in inspect.getmembers(gridwave, inspect.isbuiltin)]
    queries.append("arrival_from")
    check_coverage(
        cases, queries, subprocess.check_output([builds.RUST, "options"], text=True).split()
    )
    print(f"The seed is {arguments.seed}.", flush=True)
    ends = arguments.ends + [arguments.against] * bool(arguments.against)
    rows, wrong = [], 0
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = cache(partial(save_site, seed=arguments.seed, folder=folder))
        servers = {end: stack.enter_context(builds.start(end)) for end in ends}
        for size in [arguments.size] if arguments.size else SIZES:
            for case in (case for case in cases if re.search(arguments.pattern, case.name)):
                request = request_for(case, size, *site(case.site, size))
                times, agrees = time_case(
                    f"{case.name}, {size}", request, case.has_changed, servers, arguments.rounds
                )
                rows.append(Row(case, size, times))
                wrong += not agrees
    report(rows, ends, arguments.against, arguments.top, arguments.all)
    if wrong:
        raise SystemExit(f"The answers differ in {wrong} of {len(rows)} cases.")


if __name__ == "__main__":
    main()
