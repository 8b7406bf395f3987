"""What Python adds to a call and to start-up, and on a CUDA GPU the algorithms beside PyTorch's.

Every output is verified. It needs wavegrid to be importable, and `wavegrid-call-cost` to be built.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import importlib.util
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import wavegrid as wg

HERE = Path(__file__).resolve().parent
CALLS, ROUNDS, COUNT = 200, 101, 64


def verify(is_right: Any, what: str) -> None:
    if not is_right:
        sys.exit(f"error: the output of {what} is wrong")


def time_import() -> None:
    script = (
        "import time, numpy; start = time.perf_counter(); import wavegrid; "
        "print(time.perf_counter() - start)"
    )
    times = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(11)]
    print(f"import wavegrid, after NumPy: {1e3 * statistics.median(times):.1f} ms\n")


def host_microseconds(call: Callable[[], Any], wait: Callable[[], None]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        times.append((time.perf_counter() - start) / CALLS)
        wait()
    return 1e6 * statistics.median(times)


def time_calls(peer: Path, device: wg.Device, kind: str, make: Callable[[Any], Any]) -> None:
    command = [str(peer), device.info.id, str(HERE / "add.slang"), str(CALLS), str(ROUNDS)]
    in_place, allocating = map(float, subprocess.check_output(command).split())
    a, b, total = (make(np.full(COUNT, value, np.float32)) for value in (1, 1, 0))
    loaded = wg.load(HERE / "add.slang")
    body = "uint i = thread_position_in_grid.x; sum[i] = a[i] + scale * b[i];"
    custom = wg.kernel("add", ["a", "b", "scale"], ["sum"], body)

    def call_loaded() -> Any:
        loaded(wg.Threads(COUNT), a=a, b=b, sum=total, scale=2.0)
        return total

    def call_custom() -> Any:
        return custom(
            inputs=[a, b, 2.0],
            output_shapes=[(COUNT,)],
            output_dtypes=[np.float32],
            grid=(COUNT, 1, 1),
            threadgroup=(COUNT, 1, 1),
        )[0]

    for name, call, cpp in (("load", call_loaded, in_place), ("kernel", call_custom, allocating)):
        took = host_microseconds(call, device.wait)
        verify(call().tolist() == [3] * COUNT, name)
        print(
            f"| {device.info.id} | {kind} | `{name}` | {took:.1f} | {cpp:.1f} | {took - cpp:.1f} |"
        )


def milliseconds_by_turns(torch: Any, calls: list[Callable[[], Any]]) -> list[float]:
    """By the host's clock, from the call until the GPU is idle, with allocation included."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(41):
        for call, own in zip(calls, times, strict=True):
            torch.cuda.synchronize()
            start = time.perf_counter()
            call()
            torch.cuda.synchronize()
            own.append(1e3 * (time.perf_counter() - start))
    return [statistics.median(own[10:]) for own in times]


def time_algorithms(torch: Any, exponent: int) -> None:
    size = (2**exponent,)
    print(
        f"\n2^{exponent} elements on {torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n"
    )
    print("| | dtype | wavegrid, ms | PyTorch, ms | PyTorch / wavegrid |\n|---|---|---|---|---|")
    for dtype in (torch.int32, torch.int64, torch.float32):
        time_algorithms_of(torch, size, dtype)


def time_algorithms_of(torch: Any, size: tuple[int], dtype: Any) -> None:
    if dtype.is_floating_point:
        x = torch.randn(size, device="cuda")
        terms = torch.randint(-1, 2, size, device="cuda").to(dtype)  # so that sums are exact
    else:
        limits = torch.iinfo(dtype)
        x = terms = torch.randint(limits.min, limits.max, size, device="cuda", dtype=dtype)
    flags = x > 0
    keys = torch.randint(0, 256, size, device="cuda").to(dtype)
    cases = {
        "`sort`": (lambda: wg.sort(x), lambda: torch.sort(x).values),
        "`argsort`": (lambda: wg.argsort(x), lambda: torch.argsort(x, stable=True)),
        "`scan`, `cumsum`": (lambda: wg.scan(terms), lambda: terms.cumsum(0, dtype=dtype)),
        "`compact`, `masked_select`": (
            lambda: wg.compact(x, flags),
            lambda: x.masked_select(flags),
        ),
        "`histogram`, `bincount`": (
            lambda: wg.histogram(keys, 256),
            lambda: keys.bincount(minlength=256),
        ),
    }
    if dtype.is_floating_point:
        cases.popitem()
    for name, (ours, theirs) in cases.items():
        own, peer = milliseconds_by_turns(torch, [ours, theirs])
        verify(torch.equal(ours(), theirs()), name)
        kind = str(dtype).removeprefix("torch.")
        print(f"| {name} | {kind} | {own:.3f} | {peer:.3f} | {peer / own:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, default=Path("build/bin/wavegrid-call-cost"))
    parser.add_argument("exponents", type=int, nargs="*", default=[26])
    options = parser.parse_args()
    torch = importlib.import_module("torch") if importlib.util.find_spec("torch") else None

    time_import()
    print("| device | arrays | call | Python, µs | C++, µs | more |\n|---|---|---|---|---|---|")
    for info in wg.devices():
        if info.is_gpu or info.id.startswith("cpu"):
            device = wg.device(info.id)
            time_calls(
                options.peer, device, "wavegrid's", functools.partial(wg.array, device=device)
            )
    if torch is None or not torch.cuda.is_available():
        print("\nThe rest needs PyTorch and a CUDA GPU.")
        return
    tensor = functools.partial(torch.tensor, device="cuda")
    time_calls(options.peer, wg.device("cuda"), "PyTorch's", tensor)
    for exponent in options.exponents:
        time_algorithms(torch, exponent)


if __name__ == "__main__":
    main()
