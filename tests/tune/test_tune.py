"""`wavegrid tune` on the engine. No test depends on which variant is the fastest."""

import json
import shutil
import unittest
from pathlib import Path

from harness import CommandTest

# `mark` shows which variant ran, and is ignored when they are compared.
KERNEL = """
import wavegrid;
RWStructuredBuffer<float> values;
RWStructuredBuffer<uint> mark;
extern static const uint size_x;
extern static const uint size_y;
extern static const uint step = 1;
[numthreads(size_x, size_y, 1)] void main(uint2 at : SV_DispatchThreadID) {
  values[at.y * 16 + at.x] *= step < 100 ? 2 : 2.001;
  if (all(at == 0)) { mark[0] = size_x; mark[1] = size_y; mark[2] = wg::width(); mark[3] = step; }
}
"""
OPERANDS = "values=iota:128 mark=zeros:4 --device cpu"
TUNE = f"tune k.slang {OPERANDS} --ignore mark "
FEW = "--threads 16,8 --try-size 8,4 --try-width 16 "


class Tune(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("k.slang", KERNEL)

    def call(self, line, status=0, **environment):
        return super().call(line, status, **{"WAVEGRID_TUNING_DIR": "kept", **environment})

    def tuned(self, flags):
        return json.loads(self.call(TUNE + flags + " --json").stdout)

    def mark(self, flags):
        return [int(word) for word in self.printed(f"run k.slang {OPERANDS} --print mark {flags}")]

    def test_it_tries_legal_sizes_every_width_and_the_listed_values(self):
        report = self.tuned("--threads 16,8 --try step=2,3 --max-group-threads 16 --no-save")
        variants = report["variants"]
        sizes = {tuple(one["group_size"][:2]) for one in variants}
        self.assertEqual(
            sizes, {(x, y) for x in (1, 2, 4, 8, 16) for y in (1, 2, 4, 8) if 4 <= x * y <= 16}
        )
        self.assertEqual({one["width"] for one in variants}, {4, 8, 16, 32, 64, 128})
        self.assertEqual({one["constants"].get("step") for one in variants}, {None, "2", "3"})
        self.assertEqual(report["combinations"], len(sizes) * 6 * 3)
        self.assertLess(len(variants), report["combinations"])
        self.assertEqual((report["version"], report["best"]), (1, variants[0]))
        for one in variants:
            self.assertTrue(0 < one["least_ms"] <= one["median_ms"] <= one["most_ms"])
        self.assertFalse((self.folder / "kept").exists())

    def test_an_exhaustive_search_tries_all_and_throws_out_what_differs(self):
        report = self.tuned(FEW + "--try step=100 --exhaustive")
        self.assertEqual((len(report["variants"]), report["combinations"]), (8, 8))
        for one in report["variants"]:
            self.assertEqual(one["outcome"], "differs" if one["constants"] else "timed")
        self.assertIn("`values[1]` is 2.001, and by default 2", report["variants"][-1]["reason"])
        report = self.tuned(FEW + "--try step=100 --exhaustive --tolerance 1e-3")
        self.assertEqual({one["outcome"] for one in report["variants"]}, {"timed"})

    def test_the_text_has_the_spread_and_the_default(self):
        text = self.call(TUNE + FEW + "--try step=100").stdout
        self.assertRegex(text, r"16x16x1, width 32 +[\d.]+ +[\d.]+ to [\d.]+ +[\d.]+  the default")
        self.assertIn("step=100: its output differs", text)
        self.assertIn("remembered for threads up to 16x8x1", text)

    def test_a_kernel_that_asks_gets_the_winner_within_its_class(self):
        report = self.tuned(FEW + "--try step=2")
        best = report["best"]
        expected = [*best["group_size"][:2], best["width"], int(best["constants"].get("step", 1))]
        self.assertEqual(self.mark("--threads 16,8 --tuned"), expected)

        # Whichever won, this file of version 1 names a variant that is not the default.
        saved = self.folder / report["saved_in"]
        shutil.copy(Path(__file__).with_name("winner-version-1.json"), saved)
        usual = [16, 16, 32, 1]
        self.assertEqual(self.mark("--threads 9,5 --tuned"), [8, 4, 16, 2])
        self.assertEqual(self.mark("--threads 16,8"), usual)
        self.assertEqual(self.mark("--threads 8,8 --tuned"), usual)
        self.assertEqual(self.mark("--threads 16,8 --tuned -D UNUSED --spec step=5")[:3], usual[:3])
        other = f"run k.slang {OPERANDS}:64 --threads 16,8 --tuned"
        self.assertIn("there is no tuning", self.call(other).stderr)
        self.write("k.slang", KERNEL.replace("? 2", "? 3"))
        self.assertEqual(self.mark("--threads 16,8 --tuned"), usual)

    def test_a_file_that_cannot_be_read_is_no_tuning(self):
        saved = self.folder / self.tuned(FEW)["saved_in"]
        whole = Path(__file__).with_name("winner-version-1.json").read_text()
        for text in (
            "",
            whole[:90],
            "[]",
            whole.replace('n": 1', 'n": 2'),
            whole.replace("8,", ""),
        ):
            saved.write_text(text)
            self.assertEqual(self.mark("--threads 16,8 --tuned"), [16, 16, 32, 1])
        saved.write_text(whole.replace("8,", "800,"))
        line = f"run k.slang {OPERANDS} --threads 16,8 --tuned"
        self.refused(line, "run `wavegrid tune` again", "3200 threads")

    def test_whole_groups_keep_their_size(self):
        report = self.tuned("--groups 1,1 --try-width 16")
        self.assertEqual({tuple(one["group_size"]) for one in report["variants"]}, {(16, 16, 1)})
        self.assertIn("give the grid in threads", " ".join(report["notes"]))

    def test_a_winner_that_cannot_be_saved_is_still_reported(self):
        result = self.call(TUNE + FEW, WAVEGRID_TUNING_DIR="k.slang/below")
        self.assertRegex(result.stdout, "winner: (.|\n)*the winner is not remembered")

    def test_a_variant_that_never_ends_is_thrown_out(self):
        loop = "for (uint i = 0; i < 4; i += step) mark[3] += 1; values[at.y"
        self.write("k.slang", KERNEL.replace("values[at.y", loop))
        report = self.tuned(FEW + "--try step=0 --max-steps 10000")
        self.assertEqual(report["variants"][-1]["outcome"], "refused")
        self.assertIn("10000 steps", report["variants"][-1]["reason"])
        self.assertIn("this grid and these values only", " ".join(report["notes"]))

    def test_bad_requests_are_refused(self):
        self.refused(TUNE + FEW + "--try stop=1", "`stop`", "Did you mean `step`")
        self.refused(TUNE + FEW + "--try step=1,x", "`x` is not a number")
        self.refused(TUNE + FEW + "--try step=1 --try step=2", "listed twice")
        self.refused(TUNE + FEW + "--try step=2,-1", "`step`", "-1 does not fit")
        self.refused(TUNE + FEW + "--try size_x=4,8", "size_x=4 sets the group size", "--try-size")
        self.refused(TUNE + "--threads 16,8 --try-width 3", "3", "power of two")
        self.refused(TUNE + FEW + "--ignore nothing", "`nothing`")
        self.refused(TUNE + FEW + "--group-size 4,4", "both fixed and to be tried")
        self.refused(TUNE + "--threads 0", "empty")
        many = ",".join(map(str, range(1100)))
        self.refused(TUNE + FEW + f"--exhaustive --try step={many}", "4404 variants", "4096")


if __name__ == "__main__":
    unittest.main()
