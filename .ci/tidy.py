"""tidy.py CLANG_TIDY BUILD_FOLDER: runs clang-tidy on every C++ file that git tracks.

A file that passed is not checked again until it, a header that it includes, the settings or the
pinned dependencies change. The newest files come first, and the first fault ends the run.
"""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wavegrid-tidy")
SETTINGS = [Path(".clang-tidy"), Path("tools/dependencies.json")]


def with_headers(file: Path, found: set[Path]) -> set[Path]:
    found.add(file)
    for name in re.findall(r'#include [<"](.+\.hpp)[>"]', file.read_text()):
        for folder in (file.parent, Path("src"), Path("include"), Path("tests")):
            if (folder / name).is_file() and folder / name not in found:
                with_headers(folder / name, found)
    return found


def check(file: Path) -> bool:
    inputs = [*SETTINGS, *sorted(with_headers(file, set()))]
    stamp = PASSED / hashlib.sha256(b"\0".join(map(Path.read_bytes, inputs))).hexdigest()
    if stamp.exists():
        return True
    # A file that the build does not compile gets a neighbour's flags, which may lack this folder.
    headers = f"--extra-arg=-I{Path('include').resolve()}"
    command = [sys.argv[1], "--quiet", headers, "-p", sys.argv[2], str(file)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], text=True).splitlines()


PASSED.mkdir(parents=True, exist_ok=True)
tracked = set(git("ls-files", "*.cpp"))
by_age = dict.fromkeys([*git("log", "--format=", "--name-only"), *sorted(tracked)])
files = [Path(name) for name in by_age if name in tracked]
with ThreadPoolExecutor(os.cpu_count()) as pool:
    if not files or not all(pool.map(check, files)):
        pool.shutdown(cancel_futures=True)
        sys.exit(1)
print(f"clang-tidy: all {len(files)} files are clean")
