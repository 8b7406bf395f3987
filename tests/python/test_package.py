"""The package as a whole, and the manual's Python."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import wavegrid as wg

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def test_every_public_name_is_documented():
    assert [name for name in wg.__all__ if not getattr(wg, name).__doc__] == []
    manual = "".join(page.read_text() for page in PAGES if "import wavegrid as" in page.read_text())
    assert [name for name in wg.__all__ if not re.search(rf"[`.]{name}\b", manual)] == []


def test_importing_loads_no_compiler_driver_or_framework():
    script = "import sys, wavegrid; print(*sys.modules, open('/proc/self/maps').read())"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "libwavegrid" in loaded
    assert not re.findall(r"libslang|libvulkan|libcuda|wavegrid\._msl| torch | cupy ", loaded)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_manuals_python_runs(page, tmp_path):
    """A block marked `py` is not run, since it needs more than NumPy."""
    for code in (code for each in PAGES for code in blocks(each, "slang")):
        (tmp_path / re.match(r"// (\S+)", code)[1]).write_text(code)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "page.py").write_text("".join(blocks(page, "python")))
    subprocess.run([sys.executable, "page.py"], cwd=tmp_path, check=True)
