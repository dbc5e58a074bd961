"""Distance fields of rasters that don't fit in memory, on Dask.

Needs the ``dask`` extra: ``pip install "gridwave[dask]"``.
"""

try:
    from gridwave.dask._distance import distance
    from gridwave.dask._progress import Progress
except ModuleNotFoundError as error:
    raise ImportError(
        f'gridwave.dask needs the `dask` extra ({error}); run: pip install "gridwave[dask]"'
    ) from error

__all__ = ["Progress", "distance"]
