"""gridwave.dask gives the bits of the in-memory call, however the raster is cut."""

import tracemalloc

import dask
import dask.array as da
import numpy as np
import pytest

import gridwave as gw
import gridwave.dask


def solve(cells, sources, chunks, **options):
    """Returns the chunked result and the last Progress, once it has matched the in-memory one."""
    seen = []
    grid = da.from_array(cells, chunks=chunks)
    field = gridwave.dask.distance(grid, sources, progress=seen.append, **options)
    if "wall" in options:
        cells = gw.Grid.from_costs(cells, wall=options.pop("wall"))
    if isinstance(sources, da.Array):
        sources = sources.compute()
    expected = gw.distance(cells, sources, **options).values
    assert (field.chunks, field.dtype) == (grid.chunks, expected.dtype)
    values = field.compute()
    np.testing.assert_array_equal(values, expected, strict=True)
    return values, seen[-1]


def plain(text):
    return np.array([[cell == "." for cell in row] for row in text.split("/")])


def random_cuts(random, length):
    cuts = random.choice(np.arange(1, length), min(random.integers(4), length - 1), replace=False)
    if len(cuts) and random.random() < 0.3:
        cuts = np.append(cuts, cuts[0] + 1)
    return tuple(np.diff(np.unique([0, *cuts, length])).tolist())


def random_query(random):
    def one_of(*choices):
        return choices[random.integers(len(choices))]

    shape = random.integers(1, one_of(12, 100, 100), 2)
    is_open = random.random(shape) >= one_of(0, 0.15, 0.38)
    is_open[tuple(random.integers(shape))] = True
    options = {"cell_size": one_of(None, None, 0.1, 30, (0.7, 1.9))}
    cells = is_open
    if random.random() < 0.55:
        costs = one_of(
            random.uniform(1, 9, shape),
            random.integers(0, 3, shape),
            10 ** random.uniform(-6, 6, shape),
        )
        cells = np.where(is_open, costs, one_of(np.nan, np.inf)).astype(one_of("f4", "f8"))
        options |= {"cost_model": one_of("mean", "enter"), "travel": one_of("to", "from")}
        options["wall"] = None
    if random.random() < 0.6:
        options |= {"moves": 8, "corners": one_of("never", "one", "always")}
        if not isinstance(options["cell_size"], tuple):
            options["diagonal"] = one_of(None, 1, 1.5, 2)
    if random.random() < 0.3:
        options["limit"] = one_of(0, 0.3, 3, 25, 90, 600)
    sources = random.choice(np.argwhere(is_open), random.integers(1, 4))
    if random.random() < 0.2:
        sources = da.from_array(random.random(shape) < 0.01, chunks=37) | _mask(shape, sources)
    elif random.random() < 0.4:
        options["start_values"] = random.integers(-2, 3, len(sources)) * one_of(20, 0.3)
    return cells, sources, tuple(random_cuts(random, length) for length in shape), options


def _mask(shape, cells):
    mask = np.zeros(shape, bool)
    mask[tuple(cells.T)] = True
    return mask


@pytest.mark.parametrize("seed", range(200))
def test_random_maps_and_options(seed):
    cells, sources, chunks, options = random_query(np.random.default_rng(seed))
    with dask.config.set(scheduler="threads", num_workers=1 + seed % 3):
        solve(cells, sources, chunks, **options)


@pytest.mark.parametrize("corners", ["never", "one", "always"])
@pytest.mark.parametrize("text", ["../..", ".#/..", "../#.", ".#/#."])
@pytest.mark.parametrize("turns", range(4))
def test_a_diagonal_where_four_chunks_meet(text, corners, turns):
    start = np.rot90(plain(".#/##"), turns)
    solve(np.rot90(plain(text), turns), start, 1, moves=8, corners=corners)


def test_a_route_that_crosses_a_seam_again_and_again():
    cells = np.ones((61, 40), bool)
    cells[1::4, :-1] = cells[3::4, 1:] = False
    values, progress = solve(cells, [(0, 0)], (61, 20))
    assert values[-1, -1] == 31 * 39 + 60
    assert progress.rounds > 30


def test_a_late_short_cut_improves_chunks_that_were_done():
    costs = np.full((96, 96), 50.0)
    costs[0, :] = costs[:, -1] = costs[-1, :] = 0.01
    solve(costs, [(3, 3)], 32, moves=8)


def test_a_later_visit_solves_only_a_strip():
    cells = np.ones((128, 256), bool)
    cells[40:51, 120:128] = False
    cells[42:49, 122:128] = True  # A bay of the left chunk that opens into the right one...
    cells[[40, 50], 128:140] = False  # ...behind piers that are longer than the margin.
    _, progress = solve(cells, [(0, 0)], 128)
    assert progress.visits == 3
    assert progress.cells_solved < 1.1 * cells.size


@pytest.mark.parametrize("limit", [None, 0.3, 0.7, 2.9999, np.inf])
def test_a_cell_size_scales_whole_steps(limit):
    values, _ = solve(np.ones((1, 50), bool), [(0, 0)], 7, cell_size=0.1, limit=limit)
    assert values[0, 3] == 3 * 0.1


def test_start_values_in_another_chunk_decide_the_rounding():
    cells = np.ones((1, 60), bool)
    values, _ = solve(cells, [(0, 0), (0, 59)], 30, cell_size=0.1, start_values=[0, 5])
    assert values[0, 10] == np.cumsum([0.1] * 10)[-1] != 10 * 0.1


@pytest.mark.parametrize("starts", [[0, 0], [0, 20], [0, 0.3], [-20, 0], [2**0.5, 3]])
@pytest.mark.parametrize("cell_size", [1, 0.1])
@pytest.mark.parametrize("diagonal", [None, 1.4, 1.5])
def test_diagonals_round_alike_whether_or_not_they_are_counted(starts, cell_size, diagonal):
    options = {"moves": 8, "diagonal": diagonal, "cell_size": cell_size, "start_values": starts}
    solve(np.ones((70, 90), bool), [(0, 0), (69, 89)], 32, **options)


def test_integers_up_to_the_largest():
    cells = np.ones((1, 30), bool)
    values, _ = solve(cells, [(0, 0)], 7, start_values=gw.UNREACHED - 30)
    assert values[0, -1] == gw.UNREACHED - 1


def test_an_overflow_that_a_later_visit_undoes_is_no_error():
    cells = np.ones((1, 90), bool)
    solve(cells, [(0, 0), (0, 89)], 30, start_values=[0, gw.UNREACHED - 2])


@pytest.mark.parametrize(
    ("starts", "limit", "cell_size"),
    [
        ([-20, 5], -7, 1),
        ([-20, 5], -7.5, 1),
        ([-1, -0.1], -0.3, 0.1),
        ([0, 0], 7 - 1e-12, 1),
        ([0.5, 1e17], None, 1),
        ([2**31 - 9, 2**31 - 9], 2**31 - 3, 1),
    ],
)
def test_odd_limits_and_start_values(starts, limit, cell_size):
    cells = np.ones((1, 24), bool)
    cells[0, 19] = False
    solve(cells, [(0, 0), (0, 23)], 1, start_values=starts, limit=limit, cell_size=cell_size)


def test_huge_costs_cross_seams():
    costs = np.ones((4, 30), np.float32)
    costs[:, 5] = np.finfo(np.float32).max
    solve(costs, [(0, 0)], 10)


def test_a_float_result_of_a_plain_map():
    values, _ = solve(plain("..#./..#."), [(0, 0)], 1, dtype=float)
    assert values[0].tolist() == [0, 1, np.inf, np.inf]


@pytest.mark.parametrize("dtype", ["u1", "i2", ">i4", "u8", "f2", ">f8"])
def test_numeric_types(dtype):
    costs = np.random.default_rng(0).integers(1, 200, (20, 20)).astype(dtype)
    solve(costs, [(4, 4)], 8, moves=8)


@pytest.mark.parametrize("wall", [0, -9999, [0, 3]])
def test_values_that_are_walls(wall):
    costs = np.random.default_rng(1).integers(1, 9, (20, 20), np.int16)
    costs[5, 2:] = np.ravel(wall)[0]
    costs[0, 0] = 1
    values, _ = solve(costs, [(0, 0)], 6, wall=wall)
    assert values[5, 2] == np.inf


@pytest.mark.parametrize("dtype", [bool, np.int16, float])
def test_masked_cells_are_walls(dtype):
    cells = np.ma.masked_array(np.ones((12, 12), dtype), False)
    cells[5, 1:] = 0
    cells[5, 1:] = np.ma.masked
    values, _ = solve(cells, [(0, 11)], 5)
    assert values[6, 11] == 28


def test_forms_of_sources():
    cells = plain("..#../...../#...#")
    mask = ~plain("#.#../...../....#")
    for sources in ((1, 2), {(0, 0), (2, 3)}, "border", mask, da.from_array(mask, chunks=(1, 4))):
        solve(cells, sources, 2)


@pytest.mark.parametrize("options", [{}, {"moves": 8, "corners": "always"}, {"limit": 2}])
def test_a_mask_that_covers_whole_chunks(options):
    rows, cols = np.indices((70, 70))
    sea = np.hypot(rows - 30, cols - 28) < 27
    is_open = np.random.default_rng(0).random(sea.shape) > 0.03
    for cells in (is_open, np.where(is_open, 1.0 + rows, np.nan)):
        solve(cells, sea, 17, **options)


@pytest.mark.parametrize("sources", [[(0, 0)], da.ones((2048, 2048), dtype=bool, chunks=256)])
def test_memory_follows_the_chunks(sources):
    grid = da.ones((2048, 2048), dtype=bool, chunks=256)
    with dask.config.set(scheduler="synchronous"):
        gridwave.dask.distance(grid[:2, :2], [(0, 0)]).max().compute()  # Whatever this imports.
        tracemalloc.start()
        try:
            field = gridwave.dask.distance(grid, sources)
            farthest = field.max().compute()
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert farthest == (2 * 2047 if isinstance(sources, list) else 0)
    assert peak < field.nbytes / 4


def test_chunks_of_no_cells():
    solve(np.ones((6, 6), bool), [(0, 0)], ((3, 0, 3), (0, 2, 4)))


def counting_reads(cells, chunks):
    reads = {}

    def read(block, block_id):
        reads[block_id] = reads.get(block_id, 0) + 1
        return block

    return da.from_array(cells, chunks=chunks).map_blocks(read, meta=cells[:0, :0]), reads


@pytest.mark.parametrize("options", [{}, {"limit": 9}])
def test_unreached_chunks_are_checked_but_never_solved(options):
    cells = np.ones((10, 50), bool)
    cells[:, 10] = bool(options)
    grid, reads = counting_reads(cells, 10)
    field = gridwave.dask.distance(grid, [(0, 0)], **options).compute()
    assert reads == {(0, 0): 3, (0, 1): 1, (0, 2): 1, (0, 3): 1, (0, 4): 1}
    assert (field[:, 10:] == gw.UNREACHED).all()


def test_open_ground_takes_one_visit_to_each_chunk():
    _, progress = solve(np.ones((100, 100), bool), [(45, 52)], 20)
    assert progress.visits == progress.reached == progress.checked == progress.chunks == 25
    assert progress.waiting == 0


def test_sources_in_every_chunk_are_not_visited_one_by_one():
    with dask.config.set(num_workers=16):
        _, progress = solve(np.ones((80, 80), bool), np.ones((80, 80), bool), 10)
    assert (progress.rounds, progress.visits) == (2, 64)


def test_a_slice_of_the_result_reads_only_its_chunk():
    grid, reads = counting_reads(np.ones((30, 30), bool), 10)
    field = gridwave.dask.distance(grid, [(0, 0)])
    reads.clear()
    assert field[25, 15].compute() == 40
    assert reads == {(2, 1): 1}


def test_the_result_outlives_its_arguments():
    sources, starts = np.array([[0, 0]]), np.array([5.0])
    field = gridwave.dask.distance(
        da.ones((1, 4), dtype=bool, chunks=2), sources, start_values=starts
    )
    sources[:], starts[:] = 3, 0
    for _ in range(2):
        assert field.compute().tolist() == [[5, 6, 7, 8]]


def test_the_bar_shows_when_asked_and_stays_out_of_logs(capsys):
    grid = da.ones((4, 4), dtype=bool, chunks=2)
    gridwave.dask.distance(grid, [(0, 0)])
    assert capsys.readouterr() == ("", "")
    gridwave.dask.distance(grid, [(0, 0)], progress=True)
    out, err = capsys.readouterr()
    assert out == ""
    assert "4/4" in err
    assert "0 waiting" in err
