"""The mended kernels of tests/cases give their expected values at every width."""

import json
from pathlib import Path

from harness import CommandTest

CASES = Path(__file__).resolve().parents[1] / "cases"
WIDTHS = (4, 8, 16, 32, 64, 128)


class Cases(CommandTest):
    def test_good_kernels_are_right_at_every_width(self):
        folders = sorted(path for path in CASES.iterdir() if path.is_dir())
        self.assertTrue(folders)
        for folder in folders:
            case = json.loads((folder / "case.json").read_text())
            kernel = self.write("good.comp", (folder / "good.comp").read_bytes())
            line = f"run {kernel} {' '.join(case['args'])} --print dst"
            for width in WIDTHS:
                with self.subTest(case=folder.name, width=width):
                    printed = self.printed(f"{line} --device cpu:{width}")
                    self.assertEqual([int(word) for word in printed], case["expected_dst"])
