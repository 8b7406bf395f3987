"""How the program is run, and what its end does to the exit status."""

import json
import os
import signal
import subprocess

from harness import COMMAND
from program_harness import ProgramTest

SUM = 127 * 128  # of the clean kernel


class Runs(ProgramTest):
    def test_a_clean_program_runs_at_six_widths_and_keeps_its_output(self):
        report = self.check("clean.bare.spv", "", 0)
        widths = [4, 8, 16, 32, 64, 128]
        self.assertEqual(self.result.stdout, "".join(f"width {w} sum {SUM}\n" for w in widths))
        self.assertIn("0 errors, 0 warnings", self.result.stderr)
        self.assertEqual((report["version"], report["ok"], report["notes"]), (1, True, []))
        self.assertEqual(report["coverage"]["widths"], widths)
        self.assertEqual(report["coverage"]["threads"], 128)
        self.assertEqual([run["dispatches"] for run in report["program"]["runs"]], [1] * 6)

    def test_a_profile_has_one_run_unless_widths_are_named(self):
        def runs(flags):
            report = self.check("clean.bare.spv", flags, 0)
            widths = [int(line.split()[1]) for line in self.result.stdout.splitlines()]
            self.assertEqual(widths, [run["width"] for run in report["program"]["runs"]])
            return [(run["profile"], run["width"]) for run in report["program"]["runs"]]

        self.assertEqual([name for name, _ in runs("--as amd-rdna,nvidia")], ["amd-rdna", "nvidia"])
        self.assertEqual(runs("--as amd-rdna --width 64,32"), [("amd-rdna", 32), ("amd-rdna", 64)])

    def test_a_profile_file_is_found_from_another_folder(self):
        self.call("devices --device cpu:16 --save-profile gpu.json")
        self.prepare("clean.bare.spv")
        self.script("mkdir deep && cd deep && ../app ../clean.bare.spv")
        self.assertEqual(self.printed("check --as gpu.json -- ./script")[:2], ["width", "16"])

    def test_a_failure_gives_3_and_names_its_widths(self):
        report = self.check("clean.bare.spv fail=8 fail=64 crash=16", "--width 4,8,16,64", 3)
        self.assertFalse(report["ok"])
        self.assertIn("failed at widths 8, 64 (exit status 7)", self.result.stderr)
        self.assertIn("at width 16 (signal 9", self.result.stderr)
        ends = [(run["status"], run["signal"]) for run in report["program"]["runs"]]
        self.assertEqual(ends, [(0, 0), (7, 0), (0, 9), (7, 0)])

    def test_an_error_outranks_a_crash_and_survives_it_with_its_count(self):
        finding = self.only("repeat=300 past.bare.spv crash=32")
        self.assertEqual(finding["count"], 300)
        self.assertIn("failed at width 32", self.result.stderr)

    def test_work_that_the_program_does_not_wait_for_is_checked(self):
        for gate in ("none", "semaphore", "event"):
            with self.subTest(gate):
                finding = self.only(f"hasty gate={gate} repeat=300 past.bare.spv crash=32")
                self.assertEqual(finding["count"], 300)

    def test_it_says_if_nothing_was_dispatched(self):
        (note,) = self.check("", status=0)["notes"]
        self.assertEqual(note, "the program never dispatched, so nothing was checked")
        self.assertIn("made no Vulkan device", self.call("check --width 4 -- true").stderr)
        self.check("fail=4 clean.bare.spv", "--width 4,8", 3)
        self.assertIn("never dispatched at width 4,", self.result.stderr)

    def test_children_are_watched_too(self):
        self.prepare("past.bare.spv race.bare.spv")
        self.script("./app past.bare.spv & ./app race.bare.spv past.bare.spv; wait")
        self.call("check --width 8 --report r.json -- ./script", 1)
        report = json.loads(self.read("r.json"))
        counts = {finding["rule"]: finding["count"] for finding in report["findings"]}
        self.assertEqual((sorted(counts), counts["out-of-bounds"]), (["out-of-bounds", "race"], 2))
        self.assertEqual(report["program"]["runs"][0]["devices"], 2)

    def test_no_other_driver_is_visible(self):
        others = dict.fromkeys(("VK_DRIVER_FILES", "VK_ICD_FILENAMES"), "missing.json")
        filters = {"VK_LOADER_DRIVERS_DISABLE": "*", "VK_LOADER_DRIVERS_SELECT": "lvp*"}
        self.check("clean.bare.spv", status=0, WAVEGRID_AS="4", **others, **filters)
        self.assertEqual(self.result.stdout, f"width 32 sum {SUM}\n")

    def test_arguments_arrive_as_they_are_and_a_file_is_read_by_each_run(self):
        words = ["$HOME; *", "", "--width", "--", "[a,b]", "k.comp"]
        self.script("printf '<%s>' \"$@\"; cat")
        self.write("input", "text")
        with (self.folder / "input").open() as stream:
            command = [COMMAND, "check", "--width", "4,8", "--", "./script", *words]
            result = subprocess.run(
                command, cwd=self.folder, stdin=stream, capture_output=True, text=True, check=True
            )
        self.assertEqual(result.stdout, 2 * ("".join(f"<{word}>" for word in words) + "text"))

    def test_each_run_reads_a_pipe_from_its_start_and_the_rest_stays(self):
        def shell(line):
            line = line.replace("CHECK", '"$0" check --width 4,8,16 -- ./script')
            command = ["sh", "-c", line, COMMAND]
            return subprocess.run(
                command, cwd=self.folder, capture_output=True, text=True, check=True, timeout=120
            ).stdout

        self.script("cat")
        lines = "".join(f"{number}\n" for number in range(1, 100001))
        self.assertTrue(shell("seq 100000 | CHECK") == 3 * lines)
        self.script('dd bs=1 count="$WAVEGRID_AS"; echo')
        self.assertEqual(
            shell("echo abcdefghijklmnopqrst | { CHECK; cat; }").split(),
            ["abcd", "abcdefgh", "abcdefghijklmnop", "qrst"],
        )
        self.script("head -n 1")
        self.assertEqual(shell("yes | CHECK"), 3 * "y\n")

    def test_an_interrupt_ends_the_program_reports_and_cleans_up(self):
        self.prepare("past.bare.spv")
        (self.folder / "tmp").mkdir()
        line = "check --report r.json --save-baseline known.json -- ./app past.bare.spv wait"
        for number, send in ((signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)):
            with subprocess.Popen(
                [COMMAND, *line.split()],
                cwd=self.folder,
                env={**os.environ, "TMPDIR": "tmp"},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                start_new_session=True,
                # A test that was started in the background inherits an ignored SIGINT.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
            ) as process:
                self.assertIn("width 4", process.stdout.readline())
                self.assertEqual(process.stdout.readline(), "waiting\n")
                send(process.pid, number)
                _, said = process.communicate(timeout=30)
            self.assertEqual(process.returncode, -number)
            self.assertIn("error[out-of-bounds]", said)
            self.assertNotIn("program failed", said)
            program = json.loads(self.read("r.json"))["program"]
            self.assertEqual((program["interrupted"], len(program["runs"])), (True, 1))
            self.assertEqual(list((self.folder / "tmp").iterdir()), [])
            self.assertFalse((self.folder / "known.json").exists())

    def test_bad_usage_gives_2_before_any_run(self):
        self.write("plain", "no program")
        for name, contents in (("bare", "echo ran"), ("lost", "#!/no/such/shell")):
            (self.folder / self.write(name, contents)).chmod(0o755)
        for flag in ("--groups 1", "--spec N=1", "--entry e", "--tolerance 1", "--html a.html"):
            self.refused(f"check {flag} -- echo ran", f"{flag.split()[0]} does not apply")
        for line, part in (
            ("--", "no program follows"),
            ("-- ./missing", "cannot start `./missing`"),
            ("-- ./plain", "Permission denied"),
            ("-- ./bare", "starts with #!"),
            ("-- ./lost", "interpreter that it names is missing"),
            ("./app word", "goes after `--`"),
            ("-- app", "write `./app`"),
            ("echo -- ran", "comes before `--`"),
            ("--json -- echo ran", "--report"),
            ("--width 5 -- echo ran", "5"),
            ("--as nvidia --width 8 -- echo ran", "cannot be checked at width 8"),
            ("--baseline plain -- echo ran", "not JSON"),
            ("--report no/r.json -- echo ran", "cannot write no/r.json"),
            ("--report plain -- ./plain", "overwrite the program"),
            ("--report k.json --save-baseline ./k.json -- echo ran", "overwrite the baseline"),
            ("--save-dispatch plain/d -- echo ran", "cannot make the folder"),
            ("k.comp --groups 1 --save-dispatch d", "only to `-- PROGRAM`"),
            ("", "KERNEL is required"),
        ):
            self.refused(f"check {line}", part)

    def test_a_kernel_may_still_follow_the_two_dashes(self):
        self.write("k.comp", "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}")
        result = self.call("check --width 4 --groups 1 --json --report r.json -- k.comp")
        self.assertEqual(self.read("r.json").decode(), result.stdout)
