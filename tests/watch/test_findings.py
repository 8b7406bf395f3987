"""What is found in a program's kernels, and how it is told."""

import json

from program_harness import ProgramTest

ROBUST = "robust access makes this legal"


class Naming(ProgramTest):
    def test_a_finding_names_the_kernel_the_dispatch_and_the_constants(self):
        words = "clean.bare.spv name=sums label=pass constant=width groups=1 stepped.named.spv"
        finding = self.only(words, "--width 8,16,32")
        self.assertEqual((finding["file"], finding["widths"]), ("sums", [8, 16]))
        kernel, dispatch = finding["notes"][-2:]
        self.assertRegex(kernel, r"kernel `sums` \(SPIR-V \w+\), with the constants STEP=8$")
        self.assertEqual(
            dispatch,
            "first in dispatch 2 at width 8: 1x1x1 groups of 64x1x1, under the label `pass`",
        )
        self.assertIn(f"(SPIR-V {finding['dispatch'].pop('hash')})", kernel)
        self.assertEqual(
            finding["dispatch"],
            dict(kernel="sums", constants="STEP=8", number=2, width=8, label="pass", saved_in=""),
        )

    def test_stripped_kernels_are_told_apart_by_hash_and_binding(self):
        findings = self.check("past.bare.spv past_read.bare.spv")["findings"]
        self.assertEqual({finding["subject"] for finding in findings}, {"binding_0", "binding_1"})
        self.assertEqual(len({finding["file"] for finding in findings}), 2)
        self.assertRegex(findings[0]["file"], "^[0-9a-f]{12}$")
        self.assertIn("a write to `binding_1[128]` is out of bounds", self.result.stderr)
        self.assertIn("OpStore", self.result.stderr)

    def test_embedded_source_is_shown_and_its_comments_count(self):
        for form in ("lines", "info"):
            finding = self.only(f"race.{form}.spv")
            self.assertEqual(
                {place["source"] for place in finding["locations"]},
                {"tile[t] = src[i];", "dst[i] = tile[t ^ 1];"},
            )
            self.assertIn("kernel `race.comp`", self.result.stderr)
            self.assertEqual(self.check(f"allowed.{form}.spv", status=0)["silenced"], 1)

    def test_a_name_cannot_steer_the_terminal_or_leave_the_folder(self):
        self.check("name=../\x1b[2Jx past.bare.spv", "--width 32 --save-dispatch saved")
        self.assertNotIn("\x1b", self.result.stderr)
        self.assertEqual([file.parent.name for file in self.folder.rglob("*.dispatch")], ["saved"])

    def test_the_base_group_counts(self):
        self.check("groups=1 base=1 clean.bare.spv", status=0)
        finding = self.only("groups=1 base=1 past.bare.spv")
        self.assertIn("thread (63,0,0) of group (1,0,0)", finding["locations"][0]["note"])
        self.assertIn("from group (1,0,0)", finding["notes"][-1])


class Rules(ProgramTest):
    def test_robust_access_makes_a_warning_of_what_it_covers(self):
        for kernel in ("past", "past_read"):
            self.assertEqual(self.only(f"{kernel}.bare.spv")["severity"], "error")
            finding = self.only(f"robust {kernel}.bare.spv", status=0)
            self.assertEqual(finding["severity"], "warning")
            self.assertIn(ROBUST, finding["notes"][0])
        self.check("robust past.bare.spv", "--width 32 --deny out-of-bounds")

    def test_a_pipeline_overrules_the_device_and_a_stage_the_pipeline(self):
        for words, severity in (
            ("pipeline=storage", "warning"),
            ("pipeline=uniforms", "error"),
            ("robust pipeline=none", "error"),
            ("pipeline=none stage=storage", "warning"),
            ("pipeline=storage stage=none", "error"),
        ):
            finding = self.only(f"{words} past.bare.spv", status=int(severity == "error"))
            self.assertEqual(finding["severity"], severity, words)

    def test_a_uniform_buffer_may_end_before_its_block(self):
        for words in ("uniform=36 last_setting", "inline=36 last_setting", "uniform=16 first_row"):
            self.assertEqual(self.check(f"{words}.named.spv", status=0)["findings"], [])
        self.assertEqual(
            self.only("uniform=32 last_setting.named.spv")["message"],
            "a read of `settings.last` is out of bounds: it has 32 bytes",
        )
        for kernel in ("last_setting", "both_rows"):
            finding = self.only(f"pipeline=uniforms uniform=16 {kernel}.named.spv", status=0)
            self.assertIn(ROBUST, finding["notes"][0])
            self.only(f"robust inline=16 {kernel}.named.spv")
            self.assertNotIn(ROBUST, self.result.stderr)

    def test_robust_access_covers_nothing_else(self):
        for kernel in ("past_shared", "past_address", "past_array"):
            finding = self.only(f"robust {kernel}.bare.spv")
            self.assertEqual(finding["rule"], "out-of-bounds")
            self.assertNotIn(ROBUST, self.result.stderr)
        self.check("robust unbound.bare.spv")
        self.assertIn("error[out-of-bounds]: a write to `set_1_binding_5[0]`", self.result.stderr)

    def test_images_have_a_robustness_of_their_own(self):
        finding = self.only("robust image past_image_read.bare.spv")
        self.assertIn("texel (0,16,0) of `binding_3`", finding["message"])
        self.assertIn(
            ROBUST, self.only("robust_images image past_image_read.bare.spv", status=0)["notes"][0]
        )
        self.check("robust_images past.bare.spv")
        self.assertIn("`dst[501]`", self.only("image sampled.named.spv")["message"])

    def test_an_image_discards_a_write_outside_it(self):
        finding = self.only("image past_image.bare.spv", status=0)
        self.assertEqual((finding["rule"], finding["severity"]), ("out-of-bounds", "warning"))
        self.assertIn("discards the write", finding["notes"][0])
        self.assertEqual(self.only("image past_image_atomic.bare.spv")["severity"], "error")
        self.assertEqual(self.only("past_image.bare.spv")["severity"], "error")  # none is bound

    def test_each_level_of_an_image_has_its_own_bounds_and_texels(self):
        self.only("image past_level.named.spv")
        self.assertRegex(
            self.result.stderr, r"(?s)texel \(4,0,0\) of level 1 of `sampled`.*it is 4x8x1"
        )
        self.only("image no_level.named.spv")
        self.assertIn("it has 2 levels", self.result.stderr)
        self.assertEqual(self.check("image across_levels.named.spv", status=0)["findings"], [])
        race = self.only("image stored_small across_levels.named.spv")
        self.assertIn("texel (3,2,0) of level 1 of `sampled`", race["message"])

    def test_aliased_buffers_race(self):
        for kernel in ("swap", "swap_address"):
            self.check(f"{kernel}.bare.spv", status=0)
            self.assertEqual(self.only(f"alias {kernel}.bare.spv")["rule"], "race")

    def test_a_release_reaches_its_acquire_through_an_alias(self):
        self.assertEqual(self.check("alias signal.named.spv", status=0)["findings"], [])
        total = sum(range(128)) + (77 - 1) + (5 - 64) + (5 - 65)
        self.assertEqual(self.result.stdout, f"width 32 sum {total}\n")

    def test_a_wait_shows_even_after_many_dispatches_too_small_to_have_one(self):
        words = "groups=1 repeat=10 wait.named.spv groups=8 repeat=1 wait.named.spv"
        self.assertEqual(self.only(words)["rule"], "forward-progress")
        self.check(words, "--as nvidia", 0)

    def test_a_loop_that_never_ends_costs_the_device(self):
        self.assertIn("never ends", self.only("stuck.named.spv")["message"])
        self.assertIn("gave -4", self.result.stdout)

    def test_the_budget_of_steps_is_the_users(self):
        self.check("slow.bare.spv", status=0)
        finding = self.only("slow.bare.spv", "--width 32 --max-steps 10000")
        self.assertEqual(finding["message"], "no group finished in 10000 steps")

    def test_a_kernel_past_the_limits_is_told_and_runs(self):
        finding = self.only("name=big constant=14000 huge.named.spv", "--as nvidia")
        self.assertEqual((finding["rule"], finding["subject"]), ("device-limit", "nvidia"))
        self.assertIn("shared memory", finding["message"])
        self.assertEqual(self.result.stdout, "width 32 sum 128\n")

    def test_a_kernel_that_cannot_run_is_told(self):
        self.check("constant=8000000 huge.named.spv")
        self.assertIn("error[device-limit]: wavegrid cannot run this kernel", self.result.stderr)
        self.assertIn("CreateComputePipelines gave", self.result.stdout)

    def test_the_journal_is_bounded(self):
        self.prepare("past.bare.spv")
        words = " ".join(f"name=k{number} past.bare.spv" for number in range(1003))
        report = self.check(words)
        self.assertEqual(len(report["findings"]), 1000)
        self.assertIn("some findings were dropped", report["notes"][0])


class Baselines(ProgramTest):
    def test_one_of_stripped_kernels_holds_at_other_widths_and_sizes(self):
        words = "race.bare.spv groups=1 narrow.bare.spv"
        self.check(words, "--width 4 --save-baseline known.json", 0)
        self.assertEqual(len(json.loads(self.read("known.json"))["accepted"]), 2)
        report = self.check(
            f"groups=1 clean.bare.spv {words}", "--width 16,64 --baseline known.json", 0
        )
        self.assertEqual((len(report["accepted"]), report["notes"]), (2, []))
        new = self.only(f"past.bare.spv {words}", "--width 8 --baseline known.json")
        self.assertIn("[128]", new["message"])

    def test_what_is_allowed_or_saved_leaves_a_failure(self):
        self.check("race.bare.spv fail=32", "--width 32 --allow race", 3)
        self.check("race.bare.spv fail=32", "--width 32 --save-baseline known.json", 3)

    def test_a_program_that_fails_at_once_does_not_empty_it(self):
        self.check("race.bare.spv", "--width 32 --save-baseline known.json", 0)
        known = self.read("known.json")
        self.check("fail=32 race.bare.spv", "--width 32 --save-baseline known.json", 3)
        self.assertIn("no baseline was saved", self.result.stderr)
        self.assertEqual(self.read("known.json"), known)
