"""Threads, forks, Ctrl-C and memory."""

import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridwave as gw

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

# Each of many breaks shortens the route, so the search takes seconds.
LONG_SEARCH = """
costs = 10 ** np.random.default_rng(0).uniform(1, 3, (1500, 1500))
costs[np.random.default_rng(1).random(costs.shape) < 0.3] = np.inf
costs[0, 0] = costs[-1, -1] = 1
grid = gw.Grid(costs)
def long_search(**options):
    return gw.tradeoff(grid, (0, 0), (1499, 1499), breaks=10**6, break_cost=0, **options)
"""


def python(*scripts):
    """What the scripts print in an interpreter of their own."""
    code = "import numpy as np, gridwave as gw\n" + "".join(map(textwrap.dedent, scripts))
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=300, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_a_search_releases_the_gil():
    grid = gw.Grid(np.random.default_rng(0).uniform(1, 9, (1500, 1500)))
    out = np.zeros(grid.shape)
    search = threading.Thread(target=lambda: gw.distance(grid, (0, 0), out=out, threads=1))
    interval = sys.getswitchinterval()
    # No thread is made to hand over the GIL, so `start` returns only if the search gives it up.
    sys.setswitchinterval(1000)
    try:
        search.start()
        with pytest.raises(ValueError, match="in use"):
            gw.distance(grid, (1, 1), out=out)
        grid[0, 1] = False
    finally:
        sys.setswitchinterval(interval)
        search.join()
    assert np.isfinite(out).all()
    assert out[0, 0] == 0


def test_threads_share_a_grid_and_a_field():
    grid = gw.Grid(np.random.default_rng(0).uniform(1, 9, (150, 150)))
    cells = [(i, 149 - i) for i in range(0, 150, 5)]
    shared = gw.distance(grid, (0, 0))

    def work(cell):
        return gw.distance(grid, cell).values[0, 0], shared.route_from(cell).cost

    with ThreadPoolExecutor(4) as pool:
        for cell, costs in zip(cells, pool.map(work, cells), strict=True):
            assert costs == pytest.approx((shared.values[cell],) * 2)


def test_the_thread_count_changes_no_bit():
    costs = np.random.default_rng(0).uniform(1, 9, (2100, 2100))
    for grid in costs, costs > 2:
        fields = [gw.distance(grid, "border", threads=threads).values for threads in (1, 3)]
        assert_array_equal(*fields)
    gw.release_scratch()


@posix_only
def test_searches_work_after_a_fork():
    script = """
        import multiprocessing
        grid = gw.Grid(np.ones((4096, 4096), bool))
        def far_corner(grid):
            return gw.distance(grid, (0, 0), threads=2).values[-1, -1]
        print(far_corner(grid))
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*pool.map(far_corner, [grid, grid]))
    """
    assert python(script) == ["8190"] * 3


@posix_only
def test_ctrl_c_stops_a_search():
    script = """
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        shares = []
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            # A built-in callback runs no bytecode, so only the search itself can see the signal.
            long_search(progress=shares.append)
        except KeyboardInterrupt:
            print(1.0 not in shares[-1:], gw.route(np.ones((1, 3)), (0, 0), (0, 2)).cost)
    """
    assert python(LONG_SEARCH, script) == ["True", "2.0"]


def test_progress_is_reported_and_can_stop_a_search():
    script = """
        def stop(share):
            raise LookupError(share)
        try:
            long_search(progress=stop)
        except LookupError as error:
            print(0 <= error.args[0] < 1)
        gw.distance([[True]], (0, 0), progress=print)
    """
    assert python(LONG_SEARCH, script) == ["True", "1.0"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_a_refused_allocation_is_a_memory_error():
    script = """
        import resource
        grid = gw.Grid(np.ones((8000, 8000), bool))
        field = gw.distance(grid, (0, 0), threads=1)
        gw.release_scratch()
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 2**26, used + 2**26))
        for call in (
            lambda: gw.Grid(np.broadcast_to(1.0, (50000, 50000))),
            lambda: gw.Grid(np.broadcast_to(True, (50000, 50000))),
            lambda: gw.distance(grid, (0, 0)),
            lambda: gw.slack(grid, (0, 0)),
            lambda: field.directions,
            grid.to_costs,
        ):
            try:
                call()
            except MemoryError:
                print("refused")
        print(gw.route([[True, True]], (0, 0), (0, 1)).cost)
    """
    assert python(script) == ["refused"] * 6 + ["1.0"]


def test_nothing_optional_is_imported():
    script = """
        import sys
        gw.distance([[1, 2]], {(0, 0)})
        print(*{"dask", "xarray", "scipy"} & set(sys.modules))
    """
    assert python(script) == []
