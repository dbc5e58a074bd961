"""Every output under a memory cap, and Ctrl-C in the work that follows a search."""

import os
import sys

import pytest

from test_process import python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and caps")

RESULTS = """
import os, pickle, resource
open_cells = np.ones((300, 300), bool)
open_cells[1::2] = False
open_cells[1::4, -1] = open_cells[3::4, 0] = True
text = "\\n".join("".join("#S"[int(cell)] for cell in row) for row in open_cells)
grid = gw.Grid.from_text(text)
field = gw.distance(grid, (0, 0), limit=9999)
everywhere = gw.distance(grid, open_cells)
way = gw.route(grid, (0, 0), (298, 0))
out = gw.escape(grid, (0, 9), fires=[(0, 0)], exits=[(298, 0)])
dash = gw.escape(grid, (0, 9), fires=[(0, 0)], exits=[(0, 12)])
everyone = gw.escape_everyone(grid, fires=[(0, 0)], exits=[(298, 0)])
gw.release_scratch()

def under_cap(call, spare):
    if os.fork() == 0:
        cap = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + spare
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        status = 1
        try:
            call()
            status = 0
        except MemoryError:
            status = 2
        finally:
            os._exit(status)
    return os.waitstatus_to_exitcode(os.wait()[1])
"""

OUTPUTS = [
    *(f"field.save('a.{kind}')" for kind in ["npy", "csv", "txt", "asc", "tif", "png", "gif"]),
    *(f"way.save('a.{kind}')" for kind in ["npy", "csv", "png"]),
    "field.save('a.tif', 'nearest')",
    "field.save('a.tif', 'directions')",
    "out.save('a.tif', infinity=1e9)",
    "dash.save('a.gif')",
    *(f"{result}._repr_png_()" for result in ["grid", "out", "everyone"]),
    "field.reached, field.nearest, field.directions, field.flee()",
    "everywhere.sources",
    "everywhere.route_from((0, 0)).cells",
    "way.cells, way.broken",
    "out.route, out.times",
    "everyone.slack, everyone.safe",
    "grid.markers",
    "pickle.loads(pickle.dumps(grid))",
    "gw.distance(open_cells, open_cells, moves=8)",
    "gw.tradeoff(grid, (0, 0), (298, 0), breaks=3)",
    "gw.slack(grid, 'border', clearance=0.5)",
]


def test_every_output_answers_or_raises_under_a_memory_cap(tmp_path):
    step = int(os.environ.get("GRIDWAVE_CAP_STEP", "1500")) * 1024
    script = f"""
        os.chdir({str(tmp_path)!r})
        for source in {OUTPUTS!r}:
            call = eval("lambda: (" + source + ")")
            statuses = (under_cap(call, spare) for spare in range(0, 2**28, {step}))
            print(next(status for status in statuses if status != 2))
        print(under_cap(grid._repr_png_, 0))
    """
    *statuses, tightest = python(RESULTS, script)
    assert dict(zip(OUTPUTS, statuses, strict=True)) == dict.fromkeys(OUTPUTS, "0")
    assert tightest == "2"


# A timer rings every millisecond, and its handler runs only when the native code looks for signals.
# The first ring may come before the call, and one comes after it. Any others show that it looked.
RINGS = """
import os, signal
def rings_during(call, stop_at=0):
    rings = []
    def ring(*_):
        rings.append(1)
        if len(rings) == stop_at:
            raise KeyboardInterrupt
        signal.setitimer(signal.ITIMER_REAL, 0.001)
    signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.001)
        call()
    except KeyboardInterrupt:
        return "stopped"
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
    return len(rings)
"""


@pytest.mark.parametrize("name", ["a.npy", "a.csv", "a.asc", "a.tif", "a.png", "a.gif"])
def test_an_interrupted_save_leaves_the_earlier_file(tmp_path, name):
    (tmp_path / name).write_text("earlier")
    script = f"""
        out = gw.escape(np.ones((900, 900), bool), (9, 9), fires=[(0, 0)], exits=[(899, 899)])
        print(rings_during(lambda: out.save({str(tmp_path / name)!r}), stop_at=1))
    """
    assert python(RINGS, script) == ["stopped"]
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [(name, b"earlier")]


def test_a_huge_mask_looks_for_signals():
    script = """
        mask = np.ones((2000, 2000), bool)
        grid = gw.Grid(mask)
        # The search itself is refused, so only the mask takes time.
        def call():
            try:
                gw.distance(grid, mask, dtype="int8")
            except ValueError:
                pass
        print(rings_during(call) > 4)
    """
    assert python(RINGS, script) == ["True"]
