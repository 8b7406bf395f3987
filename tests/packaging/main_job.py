"""What a user does first with an installed wheel. check.sh runs it beside its kernels."""

import importlib.metadata
import sys
from pathlib import Path

import numpy as np
import wavegrid

package = Path(wavegrid.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert wavegrid.__version__ == importlib.metadata.version("wavegrid")

shipped = {str(file) for file in importlib.metadata.files("wavegrid")}
for ending in ("_core.pyi", "py.typed", "licenses/LICENSE", "slang/LICENSE", "nanobind/LICENSE"):
    assert any(name.endswith(ending) for name in shipped), ending
assert len([name for name in shipped if "/libwavegrid.so" in name]) == 1

values = np.arange(100, dtype=np.float32)
wavegrid.load("scale.slang")(wavegrid.Threads(100), values=values, factor=3)
assert values.tolist() == list(range(0, 300, 3))
assert wavegrid.sort(values[::-1]).tolist() == values.tolist()

twice = wavegrid.kernel(
    "twice", ["x"], ["out"], "uint i = thread_position_in_grid.x; out[i] = 2 * x[i];"
)
(result,) = twice(
    inputs=[values],
    output_shapes=[values.shape],
    output_dtypes=[values.dtype],
    grid=(100, 1, 1),
    threadgroup=(32, 1, 1),
)
assert result.tolist() == list(range(0, 600, 6))

counts = np.zeros(16, np.uint32)
keys = np.arange(48, dtype=np.uint32)
wavegrid.load("good.comp")(wavegrid.Groups(1), src=keys, dst=counts, n=48)
assert counts.tolist() == [3] * 16

# A bundled library under its usual name would stand in for another package's. The Vulkan loader
# is opened by its path, and only where the system has none.
mapped = {
    Path(line.split(maxsplit=5)[-1]) for line in Path("/proc/self/maps").read_text().splitlines()
}
own = {path.name for path in mapped if path.is_relative_to(package.resolve())}
assert any(name.startswith("libslang-compiler") for name in own), own
assert all(name.startswith(("_core", "libwavegrid", "libslang", "libvulkan")) for name in own), own
