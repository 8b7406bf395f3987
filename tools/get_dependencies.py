#!/usr/bin/env python3
"""Puts the versions pinned in dependencies.json into a folder, without root.

FOLDER/build     conda-forge libraries and build tools
FOLDER/slang     the Slang compiler, out of its makers' slangpy wheel
FOLDER/lint      the formatters and linters (with --lint)
FOLDER/cross     compilers for Windows and AArch64 (with --cross)
FOLDER/python    a Python that builds and tests the module (with --python)
FOLDER/programs  ggml and FFmpeg, which test the Vulkan driver (with --programs)
"""

from __future__ import annotations

import argparse
import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

HERE = Path(__file__).resolve().parent
PINS = json.loads((HERE / "dependencies.json").read_text())

RATTLER_SCRIPT = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main():
    records = await solve(["conda-forge"], sys.argv[2:], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=sys.argv[1], show_progress=False)

asyncio.run(main())
os._exit(0)  # rattler's worker threads can outlive the interpreter's shutdown
"""

SLANG_FILES = {
    "slangpy/libslang-compiler.*": "lib",
    "slangpy/libslang-glslang*": "lib",
    "slangpy/include/slang.h": "include",
    "slangpy/include/slang-deprecated.h": "include",
    "slangpy/include/slang-image-format-defs.h": "include",
    "*/licenses/LICENSE": "share/licenses/slang",
}


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    words = [str(word) for word in command]
    if subprocess.run(words, env=env, stdout=sys.stderr, check=False).returncode != 0:
        sys.exit(f"error: could not get the dependencies: `{' '.join(words[:4])} ...` failed")


def pip(scratch: str, *arguments: str) -> None:
    python: str | Path = sys.executable
    probe = subprocess.run([python, "-m", "pip", "--version"], capture_output=True, check=False)
    if probe.returncode != 0:  # some distributions ship pip only inside virtual environments
        run(python, "-m", "venv", Path(scratch, "venv"))
        python = Path(scratch, "venv", "bin", "python")
    run(python, "-m", "pip", *arguments, "--quiet", "--no-deps", "--only-binary=:all:")


def get_slang(prefix: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # The wheel's Python version does not matter: only its C++ libraries are kept.
        wanted = f"slangpy=={PINS['slangpy']}"
        pip(scratch, "download", wanted, "--python-version", "3.11", "--dest", scratch)
        with zipfile.ZipFile(next(Path(scratch).glob("slangpy-*.whl"))) as wheel:
            for member in map(PurePosixPath, wheel.namelist()):
                for pattern, folder in SLANG_FILES.items():
                    if member.match(pattern):
                        (prefix / folder).mkdir(parents=True, exist_ok=True)
                        (prefix / folder / member.name).write_bytes(wheel.read(str(member)))


def get_environment(prefix: Path, packages: list[str]) -> None:
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool:
        channel = ("--override-channels", "--channel", "conda-forge")
        run(tool, "create", "--yes", "--quiet", "--prefix", prefix, *channel, *packages)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            site = str(Path(scratch, "site"))
            pip(scratch, "install", f"py-rattler=={PINS['py-rattler']}", "--target", site)
            env = {**os.environ, "PYTHONPATH": site}
            run(sys.executable, "-c", RATTLER_SCRIPT, prefix, *packages, env=env)
    keep_licences(prefix)


def keep_licences(prefix: Path) -> None:
    """Conda leaves licence texts in its cache; an archive that bundles a library needs them."""
    for record_file in (prefix / "conda-meta").glob("*.json"):
        record = json.loads(record_file.read_text())
        texts = Path(record.get("extracted_package_dir") or prefix, "info", "licenses")
        if texts.is_dir():
            shutil.copytree(texts, prefix / "share/licenses" / record["name"], dirs_exist_ok=True)


def ensure(prefix: Path, pins: object, get: Callable[[Path], None]) -> None:
    # A conda environment holds its own path, so one that was moved is made again.
    wanted = json.dumps([str(prefix), pins])
    stamp = prefix.with_suffix(".stamp")
    if prefix.is_dir() and stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Getting dependencies into {prefix}", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    shutil.rmtree(prefix, ignore_errors=True)
    get(prefix)
    stamp.write_text(wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=HERE.parent / ".deps")
    only = parser.add_mutually_exclusive_group()
    extras = {
        "lint": "the lint tools",
        "cross": "the cross compilers",
        "python": "the Python",
        "programs": "ggml and FFmpeg",
    }
    for name, what in extras.items():
        only.add_argument(
            f"--{name}", dest="only", action="store_const", const=name, help=f"get only {what}"
        )
    options = parser.parse_args()
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not options.only:
            ensure(folder / "slang", PINS["slangpy"], get_slang)
        name = options.only or "build"
        packages = PINS["environments"][name]
        ensure(folder / name, packages, lambda prefix: get_environment(prefix, packages))


if __name__ == "__main__":
    main()
