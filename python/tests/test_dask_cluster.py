"""gridwave.dask on two worker processes, one of which may die."""

import os

import dask
import dask.array as da
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import gridwave as gw
import gridwave.dask

PATIENCE = 300
COSTS = np.random.default_rng(0).uniform(1, 9, (120, 100))
COSTS[np.random.default_rng(1).random(COSTS.shape) < 0.2] = np.nan
COSTS[7, 9] = 1
EXPECTED = gw.distance(COSTS, [(7, 9)], moves=8).values


@pytest.fixture(scope="module")
def cluster():
    # On a loaded machine, Dask's own time-outs would give up on a worker that is only slow.
    waits = ["comm.timeouts.connect", "comm.timeouts.tcp", "deploy.lost-worker-timeout"]
    with (
        dask.config.set({f"distributed.{wait}": f"{PATIENCE}s" for wait in waits}),
        LocalCluster(
            host="127.0.0.1",
            dashboard_address=None,
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            death_timeout=PATIENCE,
        ) as cluster,
    ):
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster, timeout=PATIENCE) as client:
        client.wait_for_workers(2, timeout=PATIENCE)
        yield client


@pytest.fixture
def stored(tmp_path):
    da.from_array(COSTS, chunks=(40, 30)).to_zarr(tmp_path / "costs.zarr")
    return da.from_zarr(tmp_path / "costs.zarr")


def test_from_zarr_to_zarr(stored, client, tmp_path):
    gridwave.dask.distance(stored, [(7, 9)], moves=8).to_zarr(tmp_path / "field.zarr")
    np.testing.assert_array_equal(da.from_zarr(tmp_path / "field.zarr"), EXPECTED)


def test_the_workers_do_the_work_and_keep_nothing(client, tmp_path):
    def sign(block):
        (tmp_path / str(os.getpid())).touch()
        return block

    grid = da.from_array(COSTS, chunks=40).map_blocks(sign, meta=COSTS[:0, :0])
    gridwave.dask.distance(grid, [(7, 9)])
    assert {int(path.name) for path in tmp_path.iterdir()} == set(client.run(os.getpid).values())
    assert not client.futures


@pytest.mark.parametrize("filled", [False, True])
def test_a_worker_frees_its_scratch_space(client, filled):
    """A chunk's scratch takes 50 MiB, which the allocator hands straight back to the system."""

    def freed_by_releasing():
        before = psutil.Process().memory_info().rss
        gw.release_scratch()
        return before - psutil.Process().memory_info().rss

    field = gridwave.dask.distance(da.ones((2400, 2400), chunks=-1), [(7, 9)])
    if filled:
        assert field.max().compute() == 2392 + 2390
    # A task runs on the worker's one thread, where the scratch space would be.
    for worker in client.nthreads():
        assert client.submit(freed_by_releasing, workers=worker, pure=False).result() < 2**24


def test_persisted_inputs_and_a_chunked_mask(client):
    grid = da.from_array(COSTS > 2, chunks=50).persist()
    mask = da.from_array(COSTS > 8.99, chunks=33).persist()
    expected = gw.distance(COSTS > 2, COSTS > 8.99).values
    np.testing.assert_array_equal(gridwave.dask.distance(grid, mask), expected, strict=True)


def test_an_error_comes_back_with_its_cell(client):
    costs = COSTS.copy()
    costs[111, 77] = -1
    with pytest.raises(ValueError, match=r"\(111, 77\)") as raised:
        gridwave.dask.distance(da.from_array(costs, chunks=40), [(7, 9)])
    assert raised.value.cell == (111, 77)


def test_a_worker_is_killed_in_the_middle_of_a_round(stored, client, tmp_path):
    order = tmp_path / "order"
    workers = set(client.run(os.getpid).values())

    def read(block):
        """Kills the worker that finds the order, so that it dies with a task in hand."""
        if os.getpid() in workers:
            try:
                order.unlink()
            except FileNotFoundError:
                return block
            psutil.Process().kill()
        return block

    def give_order(progress):
        if progress.rounds == 3:
            assert progress.waiting
            order.touch()

    grid = stored.map_blocks(read, meta=COSTS[:0, :0])
    field = gridwave.dask.distance(grid, [(7, 9)], moves=8, progress=give_order)
    assert not order.exists()
    np.testing.assert_array_equal(field, EXPECTED)
    client.wait_for_workers(2, timeout=PATIENCE)
    assert len(workers - set(client.run(os.getpid).values())) == 1
