"""Times gridwave.dask, checks its answers, and prints the tables of docs/performance.md.

zarr    32768² from Zarr to Zarr, on two workers of 2 GiB (Linux; needs 12 GiB of disk)
memory  8192², beside the in-memory call
peer    4096², beside xarray-spatial's cost_distance
inputs  only writes the inputs of `zarr` to --folder, for later runs
"""

import argparse
import tempfile
from importlib.metadata import version
from pathlib import Path

import in_memory
import on_disk

PARTS = ["zarr", "memory", "peer"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="by default: " + " ".join(PARTS))
    parser.add_argument("--quick", action="store_true", help="make every side an eighth as long")
    parser.add_argument("--folder", type=Path, help="where the inputs of `zarr` are kept")
    arguments = parser.parse_args()
    parts = set(arguments.parts or PARTS)
    if unknown := parts - {*PARTS, "inputs"}:
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if "inputs" in parts and arguments.folder is None:
        parser.error("`inputs` needs --folder")
    shrink = 8 if arguments.quick else 1

    packages = ["dask", "distributed", "zarr", "xarray-spatial"]
    print(", ".join(f"{package} {version(package)}" for package in packages))
    # First, while this process's peak memory is still that of a client.
    stored = 32768 // shrink, 4096 // shrink
    if "inputs" in parts:
        on_disk.inputs(arguments.folder, *stored)
    if "zarr" in parts:
        with tempfile.TemporaryDirectory() as scratch:
            on_disk.zarr_to_zarr(*stored, arguments.folder or Path(scratch))
    if "memory" in parts:
        in_memory.beside_one_call(8192 // shrink, 2048 // shrink)
    if "peer" in parts:
        in_memory.beside_xarray_spatial(4096 // shrink, 1024 // shrink)


if __name__ == "__main__":
    main()
