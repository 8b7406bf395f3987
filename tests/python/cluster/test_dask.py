"""examples/dask on a real local cluster, with and without the loss of a worker."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import on_cluster as example
import psutil
import pytest
from distributed import Client
from wavegrid import _device

PATIENCE = 180  # seconds


def dispatches():
    """How many kernels this process has run. It opens no device to find out."""
    return sum(each.statistics()["dispatches"] for each in set(_device._opened.values()))


def dispatches_by_pid(client):
    return dict(client.run(lambda: (os.getpid(), dispatches())).values())


def diffused(plate, steps):
    for _ in range(steps):
        wide = np.pad(plate, 1, mode="edge")
        around = wide[1:-1, :-2] + wide[1:-1, 2:] + wide[:-2, 1:-1] + wide[2:, 1:-1]
        plate = 0.5 * plate + 0.125 * around
    return plate


@pytest.fixture(scope="module")
def running_client():
    with example.local_cluster() as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def client(running_client):
    running_client.wait_for_workers(2, timeout=PATIENCE)
    yield running_client
    assert not _device._opened, "the client opened a device"


@pytest.fixture(scope="module")
def plate():
    return example.random_plate().compute(scheduler="synchronous")


@pytest.fixture(scope="module")
def counts():
    return sum(
        np.bincount(block.compute(scheduler="synchronous"), minlength=example.BINS)
        for block in example.random_keys().blocks
    )


def stall_once(block, marker, earlier_dispatches):
    """Passes blocks through, but the first worker with results to lose stops and names itself."""
    if dispatches() > earlier_dispatches.get(os.getpid(), 0):
        try:
            os.symlink(str(os.getpid()), marker)
        except FileExistsError:
            return block
        time.sleep(PATIENCE)
        raise AssertionError("the worker was not killed")
    return block


def compute_through_a_kill(client, function, array, marker):
    """Computes `function(array)`, and kills a worker that is in the middle of one of its tasks."""
    workers = dispatches_by_pid(client)
    stalling = array.map_blocks(stall_once, str(marker), workers, meta=array._meta)
    result = client.compute(function(stalling))
    deadline = time.monotonic() + PATIENCE
    while not marker.is_symlink():
        assert not result.done() and time.monotonic() < deadline, "no worker stalled"
        time.sleep(0.02)
    victim = int(os.readlink(marker))
    assert victim in workers
    assert any(client.processing().values()) and not result.done()
    os.kill(victim, signal.SIGKILL)
    answer = result.result(timeout=PATIENCE)
    client.wait_for_workers(2, timeout=PATIENCE)
    assert victim not in dispatches_by_pid(client)
    return answer


def test_the_cluster_listens_only_on_loopback(client):
    pids = [os.getpid(), *dispatches_by_pid(client)]
    sockets = [each for pid in pids for each in psutil.Process(pid).net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_the_stencil_runs_on_the_workers(client, plate):
    before = sum(dispatches_by_pid(client).values())
    blocks = example.random_plate()
    result = example.diffuse(blocks, steps=4).compute()
    np.testing.assert_allclose(result, diffused(plate, 4), atol=1e-6)
    assert sum(dispatches_by_pid(client).values()) >= before + 4 * blocks.npartitions


def test_the_stencil_outlives_a_worker(client, plate, tmp_path):
    halfway = example.diffuse(example.random_plate(), steps=2)
    result = compute_through_a_kill(
        client, lambda blocks: example.diffuse(blocks, steps=3), halfway, tmp_path / "stalled"
    )
    np.testing.assert_allclose(result, diffused(plate, 5), atol=1e-6)


def test_a_histogram_larger_than_memory_outlives_a_worker(client, counts, tmp_path):
    keys = example.random_keys()
    limits = [worker["memory_limit"] for worker in client.scheduler_info()["workers"].values()]
    assert 0 < min(limits) <= max(limits) < keys.nbytes
    before = dispatches_by_pid(client)
    result = compute_through_a_kill(
        client, lambda blocks: example.histogram(blocks, example.BINS), keys, tmp_path / "stalled"
    )
    np.testing.assert_array_equal(result, counts)
    assert before.keys() & dispatches_by_pid(client).keys(), "the other worker ran out of memory"


def test_the_example_runs_as_a_script(plate, counts):
    printed = subprocess.check_output([sys.executable, example.__file__], text=True, timeout=600)
    assert printed.splitlines() == [
        f"after 4 steps the plate's deviation is {diffused(plate, 4).std():.4f}",
        f"of {2**27} keys, the commonest is {counts.argmax()}",
    ]
