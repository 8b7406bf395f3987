"""Times ggml's graphs on the Vulkan driver and on lavapipe, by turns.

Run `make programs` first. Every result is compared with ggml's CPU back end.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Times(NamedTuple):
    """In milliseconds."""

    pipelines: float  # what the first run took beyond the best
    elapsed: float
    cpu: float  # of the driver's threads


def measure(environment: dict[str, str], prefixes: list[str]) -> dict[str, Times]:
    command = [str(ROOT / "build/bin/wavegrid-ggml-graphs"), "--large", "--time", *prefixes]
    result = subprocess.run(
        command, env={**os.environ, **environment}, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        sys.exit(f"error: the graphs failed with {environment}\n{result.stdout}{result.stderr}")
    rows = map(str.split, result.stdout.splitlines())
    return {
        name: Times(max(0, float(first) - float(best)), float(best), float(cpu))
        for name, _, _, first, best, cpu in rows
    }


def summary(rounds: list[dict[str, Times]]) -> dict[str, Times]:
    """Only the first round finds lavapipe's cache of shaders empty."""
    rows = {
        name: first._replace(
            elapsed=min(times[name].elapsed for times in rounds),
            cpu=min(times[name].cpu for times in rounds),
        )
        for name, first in rounds[0].items()
    }
    return {**rows, "total": Times(*map(sum, zip(*rows.values(), strict=True)))}


def show(ours: dict[str, Times], theirs: dict[str, Times]) -> None:
    print(f"{'ms':18}{'by the clock':>27}{'CPU time':>27}{'pipelines':>18}")
    print(f"{'':18}{'   driver lavapipe    ratio' * 2}   driver lavapipe")
    for name, own in ours.items():
        peer = theirs[name]
        print(
            f"{name:18}{own.elapsed:9.2f}{peer.elapsed:9.2f}{own.elapsed / peer.elapsed:9.2f}"
            f"{own.cpu:9.2f}{peer.cpu:9.2f}{own.cpu / peer.cpu:9.2f}"
            f"{own.pipelines:9.0f}{peer.pipelines:9.0f}"
        )
    pairs = [(ours[name], theirs[name]) for name in ours if name != "total"]
    elapsed = statistics.geometric_mean(own.elapsed / peer.elapsed for own, peer in pairs)
    cpu = statistics.geometric_mean(own.cpu / peer.cpu for own, peer in pairs)
    print(f"{'geometric mean':18}{elapsed:27.2f}{cpu:27.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--as", dest="device", default="32", help="a width or a profile")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("prefixes", nargs="*", help="how the names of the graphs start")
    options = parser.parse_args()
    driver = {
        "VK_DRIVER_FILES": str(ROOT / "build/lib/wavegrid/wavegrid_icd.json"),
        "WAVEGRID_AS": options.device,
    }
    ours: list[dict[str, Times]] = []
    theirs: list[dict[str, Times]] = []
    with tempfile.TemporaryDirectory() as cache:
        lavapipe = {
            "VK_DRIVER_FILES": str(next(ROOT.glob(".deps/build/share/vulkan/icd.d/lvp_*.json"))),
            "MESA_SHADER_CACHE_DIR": cache,
            "GGML_VK_VISIBLE_DEVICES": "0",  # or ggml skips it, as a CPU
            # So both run the same shaders. With cooperative matrices, its products are wrong.
            "GGML_VK_DISABLE_COOPMAT": "1",
            "GGML_VK_DISABLE_COOPMAT2": "1",
        }
        for _ in range(options.rounds):
            ours.append(measure(driver, options.prefixes))
            theirs.append(measure(lavapipe, options.prefixes))
    show(summary(ours), summary(theirs))


if __name__ == "__main__":
    main()
