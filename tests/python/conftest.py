import pytest
import wavegrid as wg


@pytest.fixture
def kernel_from(tmp_path):
    """Writes a kernel's text to a file, and loads that."""

    def load(code, name="kernel.slang", **options):
        (tmp_path / name).write_text(code)
        return wg.load(tmp_path / name, **options)

    return load


@pytest.fixture(scope="session")
def saxpy(tmp_path_factory):
    path = tmp_path_factory.mktemp("kernels") / "saxpy.slang"
    path.write_text(
        """StructuredBuffer<float> x;
RWStructuredBuffer<float> y;

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID, uniform float a) {
  y[i] += a * x[i];
}
"""
    )
    return wg.load(path)


@pytest.fixture
def has_images():
    if wg.device().info.id.startswith("cuda"):
        pytest.skip("CUDA takes no images")
