"""Times gridwave's crowd beside JuPedSim's, each on one thread, in simulated person-seconds.

gridwave's time is that of a whole call on a bare array: its fields, narrowings and steps.
JuPedSim's is that of its steps alone, with its collision-free speed model and a step of 0.05 s.
"""

import argparse
import time
from dataclasses import dataclass

import jupedsim as jps
import numpy as np
import shapely

import gridwave as gw
from places import PLACES, Place

SPEED = 1.19
STEP = 0.05


@dataclass(frozen=True)
class Lap:
    seconds: float
    person_seconds: float
    # When the last person is out, unless the run was cut short.
    out: float | None

    @property
    def microseconds(self) -> float:
        return 1e6 * self.seconds / self.person_seconds


def ours(place: Place, side: float) -> Lap:
    shapes = [place.floor, shapely.union_all(place.exits), place.start]
    floor, exits, start = (place.cells(shape, side) for shape in shapes)
    people = start * (place.people / start.sum())
    laps = []
    for _ in range(3 if place.people <= 5000 else 1):
        began = time.perf_counter()
        grid = gw.Grid(floor, cell_size=side)
        check = gw.egress(grid, exits, people=people, speed=SPEED, outside="none", threads=1)
        seconds = time.perf_counter() - began
        out = np.asarray(check.times_out)
        assert np.isfinite(out).sum() == place.people
        laps.append(Lap(seconds, float(out.sum()), float(out.max())))
    return min(laps, key=lambda lap: lap.seconds)


def spots(place: Place) -> list[tuple[float, float]]:
    """Points of a lattice over the start, since JuPedSim lets no two people overlap."""
    inner = place.start.buffer(-0.25)
    left, top, right, bottom = inner.bounds
    gap = (inner.area / place.people) ** 0.5
    while True:
        x, y = np.meshgrid(np.arange(left + 0.01, right, gap), np.arange(top + 0.01, bottom, gap))
        points = np.column_stack([x.ravel(), y.ravel()])[shapely.contains_xy(inner, x, y).ravel()]
        if len(points) >= place.people:
            chosen = np.random.default_rng(0).permutation(points)[: place.people]
            return [(float(x), float(y)) for x, y in chosen]
        gap *= 0.99


def theirs(place: Place, most_seconds: float) -> Lap:
    model = jps.CollisionFreeSpeedModel()
    simulation = jps.Simulation(model=model, geometry=place.floor, dt=STEP)
    stages = [simulation.add_exit_stage(shape) for shape in place.exits]
    journeys = [simulation.add_journey(jps.JourneyDescription([stage])) for stage in stages]
    # A seat may be nearer to another block's exit through the walls, so its stand's end counts.
    middles = np.array([shape.centroid.coords[0] for shape in place.exits])
    parts = shapely.get_parts(place.start)
    tree = shapely.STRtree(parts)
    for spot in spots(place):
        part = parts[tree.nearest(shapely.Point(spot))]
        seat = spot if len(parts) == 1 else (part.bounds[2], part.centroid.y)
        nearest = int(np.hypot(*(middles - seat).T).argmin())
        agent = jps.CollisionFreeSpeedModelAgentParameters(
            position=spot,
            desired_speed=SPEED,
            journey_id=journeys[nearest],
            stage_id=stages[nearest],
        )
        simulation.add_agent(agent)
    began, steps = time.perf_counter(), 0
    while simulation.agent_count() and time.perf_counter() - began < most_seconds:
        steps += simulation.agent_count()
        simulation.iterate()
    out = None if simulation.agent_count() else simulation.elapsed_time()
    return Lap(time.perf_counter() - began, steps * STEP, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="*", default=list(PLACES), help=", ".join(PLACES))
    parser.add_argument("--cell-size", type=float, default=0.1, help="of gridwave's raster")
    parser.add_argument("--seconds", type=float, default=60, help="to run JuPedSim for, at most")
    args = parser.parse_args()
    heads = ["place", "people", "gridwave", "µs a person-second", "JuPedSim's", "ratio"]
    print("| " + " | ".join([*heads, "out after", "in JuPedSim"]) + " |")
    print("|" + " --- |" * 8)
    for name in args.places:
        place = PLACES[name]()
        own, other = ours(place, args.cell_size), theirs(place, args.seconds)
        row = [name, f"{place.people:,}", f"{own.seconds:.2f} s", f"{own.microseconds:.2f}"]
        row += [f"{other.microseconds:.0f}", f"{other.microseconds / own.microseconds:.0f}"]
        row += ["cut short" if lap.out is None else f"{lap.out:.0f} s" for lap in (own, other)]
        print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
