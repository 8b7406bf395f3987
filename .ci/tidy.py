"""tidy.py CLANG_TIDY BUILD_FOLDER: runs clang-tidy on every C++ file that git tracks.

A file that passed is not checked again until it, a header that it includes, the settings or the
pinned dependencies change.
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
    command = [sys.argv[1], "--quiet", "-p", sys.argv[2], str(file)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
        return False
    stamp.touch()
    return True


PASSED.mkdir(parents=True, exist_ok=True)
files = subprocess.check_output(["git", "ls-files", "*.cpp"], text=True).splitlines()
with ThreadPoolExecutor(os.cpu_count()) as pool:
    results = list(pool.map(check, map(Path, files)))
print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
sys.exit(0 if results and all(results) else 1)
