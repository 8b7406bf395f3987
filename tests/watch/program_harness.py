"""Runs `wavegrid check` on the test program, with kernels that glslang compiles."""

import functools
import json
import os
import subprocess
import tempfile
from pathlib import Path

from harness import CommandTest
from kernels import BODIES, START

APP = os.environ["WAVEGRID_WATCHED_APP"]
# No names at all; names; lines with their text; and the newer form of that.
DEBUG_FLAGS = {"bare": ["-g0"], "named": [], "lines": ["-g"], "info": ["-gVS"]}


@functools.cache
def spirv(kernel, form):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"{kernel}.comp").write_text(f"{START}{BODIES[kernel]}\n}}\n")
        glslang = [os.environ["WAVEGRID_GLSLANG"], "--quiet", "--target-env", "vulkan1.2"]
        subprocess.run([*glslang, *DEBUG_FLAGS[form], f"{kernel}.comp"], cwd=folder, check=True)
        return Path(folder, "comp.spv").read_bytes()


class ProgramTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "app").symlink_to(APP)

    def prepare(self, words):
        """Writes each KERNEL.FORM.spv that the words name."""
        for word in words.split():
            if word.endswith(".spv"):
                self.write(word, spirv(*word.split(".")[:2]))

    def check(self, words, flags="--width 32", status=1, **environment):
        """Returns the JSON report, and leaves the streams in `self.result`."""
        self.prepare(words)
        line = f"check {flags} --report report.json -- ./app {words}"
        self.result = self.call(line, status, **environment)
        return json.loads(self.read("report.json"))

    def only(self, words, flags="--width 32", status=1):
        findings = self.check(words, flags, status)["findings"]
        self.assertEqual(len(findings), 1, self.result.stderr)
        return findings[0]

    def script(self, body):
        self.write("script", f"#!/bin/sh\n{body}\n")
        (self.folder / "script").chmod(0o755)
