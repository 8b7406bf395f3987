"""Opens the pages that --html writes in Chromium, and looks at what their scripts drew."""

import html
import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from browser import CHROMIUM, Browser

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "command"))
from harness import COMMAND, CommandTest

# Line 7 races, line 8 has a quarter of the lanes on one counter, and line 10 is never run.
KERNEL = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() {
  uint id = gl_GlobalInvocationID.x;
  if (id % 4 == 0) {
    data[1] = id;
    atomicAdd(data[0], 1);
  } else if (id > 1000000) {
    data[2] = 0;
  }
}
"""
LAUNCH = "--threads 256 data=zeros:4"
MARKUP = "<img src=x onerror=alert(1)><!--<script>{{script}}&amp;\"'"
SMALL = 100_000


class PageTest(CommandTest):
    def page(self, line, status=0):
        self.call(f"{line} --html page.html", status)
        return self.folder / "page.html"


class Files(PageTest):
    def test_the_usual_output_and_status_stay(self):
        self.write("k.comp", KERNEL)
        for command, status in (("check", 1), ("profile", 0)):
            line = f"{command} k.comp {LAUNCH} --json"
            with_page = self.call(f"{line} --html page.html", status).stdout
            self.assertEqual(json.loads(with_page), json.loads(self.call(line, status).stdout))
            self.assertIn(f'"command":"{command}"'.encode(), self.read("page.html"))

    def test_a_bad_file_is_refused_before_the_work(self):
        self.write("k.comp", KERNEL)
        for start in (
            f"check k.comp {LAUNCH}",
            f"profile k.comp {LAUNCH}",
            "plan k.comp --groups 1",
        ):
            self.refused(f"{start} --html missing/page.html", "missing/page.html")
            self.refused(f"{start} --html k.comp", "overwrite the kernel")
            self.refused(f"{start} --html {self.write('data.csv', '1,2')}", "is no page")
            self.assertEqual(self.read("data.csv"), b"1,2")
        self.assertEqual(self.read("k.comp").decode(), KERNEL)

    def test_a_failure_leaves_the_old_page(self):
        self.write("k.comp", KERNEL)
        self.write("page.html", "old")
        self.refused("check k.comp --threads 1 --html page.html", "data")
        self.assertEqual(self.read("page.html"), b"old")


@unittest.skipUnless(CHROMIUM, "it needs Chromium")
class InBrowser(PageTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, page, **view):
        self.browser.open(page, **view)
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requests(), [page.as_uri()])

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])

    def text(self, selector):
        return "\n".join(self.browser.texts(selector))

    def count(self, selector):
        return len(self.browser.texts(selector))

    def test_the_grid_the_waves_and_the_switches_by_keyboard(self):
        self.show(self.page("plan --threads 45,23 --group-size 10,10 --as nvidia,mali-valhall"))
        self.assertEqual(self.count("#grid .layer .group"), 15)
        self.assertEqual(self.count("#grid .layer .edge"), 7)
        self.assertEqual(self.count("#full-group .threads .wave0"), 32)
        self.assertEqual(self.count("#full-group .waves .idle"), 28)
        self.assertEqual(self.count("#edge-group .threads .absent"), 50)
        self.assertIn("78%", self.text("#figures"))
        self.assertIn("10 × 10 →", self.text("#sizes"))
        for key in ("Tab", "ArrowRight"):
            self.browser.press(key)
        self.assertIn("100 threads in 7 waves of 16", self.text("#full-group"))
        self.assertEqual(self.count("#full-group .waves .idle"), 12)
        for key in ("Tab", "ArrowRight", "ArrowRight"):
            self.browser.press(key)
        self.assertIn("5 × 3 threads", self.text("#edge-group header"))
        self.assertEqual(self.count("#edge-group .waves .idle"), 1)
        self.assertEqual(self.count("#grid .chosen"), 1)

    def test_a_billion_threads_in_each_rank_stay_small(self):
        for threads, size, groups, edges in (
            ("1000000001", "256", "3,906,251 groups", "1 cut short"),
            ("40001,25000", "16,16", "2,501 × 1,563 groups", "4,063 cut short"),
            ("1001,1001,1001", "8,8,4", "126 × 126 × 251 groups", "78,626 cut short"),
        ):
            page = self.page(f"plan --threads {threads} --group-size {size}")
            self.assertLess(page.stat().st_size, SMALL)
            self.show(page)
            self.assertIn(groups, self.text("#grid"))
            self.assertIn(edges, self.text("#grid"))
            self.assertLess(self.count("*"), 5000)

    def test_an_empty_grid_and_a_group_that_no_gpu_takes(self):
        self.show(self.page("plan --threads 0 --group-size 64"))
        self.assertIn("no group runs", self.text("#grid"))
        self.show(self.page("plan --groups 2 --group-size 5000,5000,70 --as apple", status=None))
        self.assertIn("1024", self.text("#limits"))
        self.assertLess(self.count("*"), 10000)

    def test_findings_stand_on_their_lines(self):
        self.write("k.comp", KERNEL)
        self.show(self.page(f"check ./k.comp {LAUNCH} --width 8,32", status=1))
        self.assertIn("error", self.text(".verdict"))
        self.assertEqual(self.browser.texts(".row > code"), KERNEL.splitlines())
        self.assertIn("error: race", self.text('[data-line="7"] + .callout'))
        self.assertEqual(self.text('[data-line="7"] + .callout .widths'), "at widths832")
        self.assertIn("25%", self.text('[data-line="7"] .use'))
        self.assertEqual(self.text('[data-line="10"] .use'), "not run")
        self.assertEqual(self.count("#gpus, #grid, #full-group"), 3)
        self.assertIn("counted as NVIDIA Hopper at width 32", self.text("header"))
        self.assertEqual(self.count("#other-gpu"), 0)
        for key in ("Tab", "Enter"):
            self.browser.press(key)
        self.assertEqual(self.browser.evaluate("document.activeElement.dataset.line"), "7")

    def test_widths_at_which_a_finding_does_not_show_are_struck_out(self):
        self.write(
            "k.comp",
            KERNEL.replace("450", "450\n#extension GL_KHR_shader_subgroup_basic : require").replace(
                "data[1] = id", "atomicAdd(data[gl_SubgroupID], 0)"
            ),
        )
        self.show(self.page(f"check k.comp {LAUNCH} --width 8,32", status=1))
        self.assertIn("out-of-bounds", self.text('[data-line="8"] + .callout'))
        self.assertEqual(self.text('[data-line="8"] + .callout s'), "not 32")

    def test_counts_say_which_gpu_they_are_of(self):
        self.write("k.comp", KERNEL)
        self.show(self.page(f"profile k.comp {LAUNCH} --as amd-gcn"))
        self.assertIn("AMD GCN", self.text("#gpus label:has(:checked)"))
        self.assertIn("25%", self.text('[data-line="8"] .use'))
        self.assertIn("16 on one address", self.text('[data-line="8"] .counts'))
        self.assertIn("Fix:", self.text('[data-line="8"] + .callout'))
        self.assertEqual(self.count("#other-gpu"), 0)
        self.browser.evaluate("document.querySelector('#gpus input:not(:checked)').click()")
        self.assertRegex(self.text("#other-gpu"), "counted as AMD GCN.* at width 64")

    def test_hostile_names_and_source_stay_text_in_a_frame_too(self):
        comment = f"// </script></style>{MARKUP}"
        code = KERNEL.replace("= id;", f"= id; {comment}").encode() + b"// \xff\xc3 \xe2\x80\xae\n"
        name = MARKUP.encode() + b"\xff.comp"
        self.write(os.fsdecode(name), code)
        page = self.folder / "page.html"
        for command, launch in (("plan", "--groups 1"), ("profile", LAUNCH), ("check", LAUNCH)):
            page.unlink(missing_ok=True)
            line = [COMMAND, command, name, *launch.split(), "--html", page]
            subprocess.run(line, cwd=self.folder, capture_output=True, check=False)
            self.show(page)
            self.assertEqual(self.text("h1"), f"{MARKUP}\ufffd.comp")
            self.assertEqual(self.text('[data-line="7"] .comment'), comment)
            self.assertEqual(self.text('[data-line="13"] code'), "// \ufffd\ufffd \ufffd")
            self.assertEqual((self.count("img"), self.count("script")), (0, 2))
        inner = html.escape(page.read_text(encoding="utf-8"))
        self.write("outer.html", f'<meta charset="utf-8"><iframe srcdoc="{inner}"></iframe>')
        self.show(self.folder / "outer.html")
        self.browser.evaluate("frames[0].document.querySelector('button').click()")
        focused = self.browser.evaluate("frames[0].document.activeElement.textContent")
        self.assertIn(comment, focused)

    def test_a_huge_source_keeps_the_lines_that_matter(self):
        filler = "// " + "<" * 100_000 + "\n" + "// filler\n" * 50_000
        self.write("k.comp", KERNEL.replace("void main", filler + "void main"))
        for command, status in (("check", 1), ("profile", 0)):
            page = self.page(f"{command} k.comp {LAUNCH} --as apple", status)
            self.assertLess(page.stat().st_size, 2 * SMALL)
            self.show(page)
            self.assertEqual(self.text('[data-line="50008"] > code'), "    data[1] = id;")
            self.assertRegex(self.text(".skipped"), r"lines 1,4\d\d to 50,00\d are not shown")

    def test_spirv_with_no_source_still_gets_its_findings(self):
        self.write("k.comp", KERNEL)
        self.call("compile k.comp --target spirv -o k.spv")
        (self.folder / "k.comp").unlink()
        self.show(self.page(f"check k.spv {LAUNCH} --width 8", status=1))
        self.assertIn("Fix:", self.text(".callout.error"))
        self.assertEqual(self.text("h1"), "k.spv")

    def test_light_dark_and_phone_width(self):
        self.write("k.comp", KERNEL)
        page = self.page("check k.comp --threads 100,3,2 data=zeros:4 --width 32", status=1)
        for scheme, is_dark in (("light", False), ("dark", True)):
            self.show(page, width=360, scheme=scheme)
            for part, expected in (("backgroundColor", is_dark), ("color", not is_dark)):
                colour = self.browser.evaluate(f"getComputedStyle(document.body).{part}")
                self.assertEqual(max(map(int, re.findall(r"\d+", colour))) < 64, expected)
            self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)


if __name__ == "__main__":
    unittest.main()
