"""Times routes with a state beside SciPy and w9-pathfinding, on one thread, with costs checked."""

import argparse
import os
from pathlib import Path

import reserved
import robot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["robot", "reserved"], help="run just one race")
    parser.add_argument("--routes", type=int, default=40, help="how many routes to time on a map")
    parser.add_argument("--large", action="store_true", help="use maps with 5 to 9 times the cells")
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("GRIDWAVE_DATA"),
        required="GRIDWAVE_DATA" not in os.environ,
        help="the folder that holds ros/ and mapf/ [default: $GRIDWAVE_DATA]",
    )
    given = parser.parse_args()
    if given.only != "reserved":
        name = "warehouse" if given.large else "depot"
        robot.race(given.data / "ros" / f"{name}.yaml", given.routes)
    if given.only != "robot":
        name = "20-40-10-2-2" if given.large else "10-20-10-2-1"
        reserved.race(given.data / "mapf" / f"warehouse-{name}.map", given.routes)


if __name__ == "__main__":
    main()
