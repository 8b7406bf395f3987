"""A stencil and a histogram on a Dask cluster. Each worker opens its own device."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import wavegrid
from distributed import Client, LocalCluster
from numpy.typing import NDArray

MEMORY_LIMIT = 768 * 2**20  # of each worker, in bytes
BINS = 256


def local_cluster() -> LocalCluster:
    """Two worker processes that only this machine can reach."""
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        memory_limit=MEMORY_LIMIT,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


def diffuse_block(
    block: NDArray[np.float32], kernel: wavegrid.Kernel, steps: int
) -> NDArray[np.float32]:
    """Runs on a worker. The block stays on the device from step to step."""
    height, width = block.shape
    before, after = wavegrid.array(block), wavegrid.empty(block.shape, block.dtype)
    grid = wavegrid.Threads(width, height)
    for _ in range(steps):
        kernel(grid, before=before, after=after, width=width, height=height)
        before, after = after, before
    return before.numpy()


def diffuse(plate: da.Array, steps: int) -> Any:
    """Heat moves one cell a step, so each block borrows `steps` cells from its neighbours."""
    return da.map_overlap(
        diffuse_block,
        plate,
        depth=steps,
        boundary="none",
        meta=np.empty((0, 0), np.float32),  # or Dask would call the kernel here to learn the type
        kernel=wavegrid.load(Path(__file__).with_name("heat.slang")),
        steps=steps,
    )


def count_block(block: NDArray[np.int64], bins: int) -> NDArray[np.int64]:
    """Runs on a worker, and gives one row of counts."""
    return np.asarray(wavegrid.histogram(block, bins), np.int64).reshape(1, bins)


def histogram(keys: da.Array, bins: int) -> Any:
    """No worker holds more than a few blocks of `keys` at a time."""
    meta = np.empty((0, 0), np.int64)
    rows = da.map_blocks(count_block, keys, bins, new_axis=1, chunks=(1, bins), meta=meta)
    return rows.sum(axis=0)


def random_plate() -> Any:
    """1000 by 1500 temperatures, in 16 blocks."""
    return da.random.default_rng(1).random((1000, 1500), dtype=np.float32, chunks=(256, 400))


def random_keys() -> Any:
    """1 GiB, in blocks of 16 MiB."""
    return da.random.default_rng(2).integers(BINS, size=2**27, chunks=2**21)


def main() -> None:
    with local_cluster() as cluster, Client(cluster):
        plate = diffuse(random_plate(), steps=4).compute()
        print(f"after 4 steps the plate's deviation is {plate.std():.4f}")
        counts = histogram(random_keys(), BINS).compute()
        print(f"of {counts.sum()} keys, the commonest is {counts.argmax()}")


if __name__ == "__main__":
    main()
