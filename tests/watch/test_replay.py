"""Saved dispatches."""

import json
from pathlib import Path

from program_harness import ProgramTest

VERSION_1 = Path(__file__).with_name("version-1.dispatch").read_bytes()
VERSION_1_IMAGE = Path(__file__).with_name("version-1-image.dispatch").read_bytes()


def edited(change):
    line, _, rest = VERSION_1.partition(b"\n")
    header = json.loads(line)
    change(header)
    return json.dumps(header).encode() + b"\n" + rest


class Replay(ProgramTest):
    def test_a_saved_dispatch_gives_the_same_finding_alone(self):
        for number, (words, flags, status) in enumerate(
            (
                ("clean.bare.spv name=n label=l race.lines.spv", "--width 4", 1),
                ("constant=width groups=1 stepped.bare.spv", "--as mali-bifrost", 1),
                ("robust groups=1 base=1 past.bare.spv", "--width 32", 0),
                ("alias swap_address.info.spv", "--width 128", 1),
                ("robust inline=16 last_setting.bare.spv", "--width 32", 1),
                ("past_array.bare.spv", "--width 32", 1),
                ("robust_images image past_image.bare.spv", "--width 32", 0),
                ("image sampled.named.spv", "--width 32", 1),
                ("covers_tracks.named.spv", "--width 32", 1),
                ("groups=8 wait.named.spv", "--width 32", 1),
                ("stuck.named.spv", "--width 32", 1),
            )
        ):
            with self.subTest(words):
                finding = self.only(words, f"{flags} --save-dispatch d{number}", status)
                (file,) = (self.folder / f"d{number}").iterdir()
                path = finding["notes"].pop().split()[-1]
                self.assertEqual(self.folder / path, file)
                self.assertEqual(finding["dispatch"]["saved_in"], path)
                finding["dispatch"]["saved_in"] = ""
                report = json.loads(self.call(f"check {path} --json", status).stdout)
                self.assertEqual(report["findings"], [finding])

    def test_repeats_and_clean_dispatches_are_not_saved(self):
        self.check("repeat=20 clean.bare.spv past.bare.spv", "--width 4,8 --save-dispatch d")
        self.assertEqual(
            sorted(file.name.split("-")[1] for file in self.folder.glob("d/*")), ["w4", "w8"]
        )

    def test_too_much_memory_is_refused_and_the_finding_stays(self):
        finding = self.only("words=34000000 race.bare.spv", "--width 32 --save-dispatch d")
        self.assertIn("a file takes 256 MiB", finding["notes"][-1])
        self.assertEqual(finding["dispatch"]["saved_in"], "")
        self.assertEqual(list(self.folder.glob("d/*")), [])

    def test_version_1_is_read(self):
        self.write("image.dispatch", VERSION_1_IMAGE)
        self.assertIn("`dst[501]`", self.call("check image.dispatch", 1).stdout)
        self.write("old.dispatch", VERSION_1)
        shown = self.call("check old.dispatch", 1).stdout
        self.assertIn("error[race]", shown)
        self.assertIn("second.at[i] = first.at[i ^ 1];", shown)
        self.call("check old.dispatch --save-baseline known.json")
        self.call("check old.dispatch --baseline known.json")
        self.refused("check old.dispatch --width 8", "--width does not apply to a saved dispatch")
        self.refused("check old.dispatch n=1", "`n=1` does not apply")

    def test_a_damaged_file_is_refused_with_the_cause(self):
        line, _, rest = VERSION_1.partition(b"\n")
        texture = {"format": "rgba8", "size": [9999, 9999, 1], "dimensions": 2, "levels": 1}
        texture |= {"layers_before": 0, "layers_after": 0, "swizzle": list("rgba")}
        for contents, part in (
            (b"", "not a saved dispatch"),
            (rest, "not a saved dispatch"),
            (VERSION_1[:-1], "cut off"),
            (VERSION_1.replace(b"\n", b"\r\n"), "changed as text"),
            (line + b"\n" + rest[:12] + bytes([2, 0, 0, 0]) + rest[16:], "SPIR-V"),
            (edited(lambda h: h.update(version=2)), "update wavegrid"),
            (edited(lambda h: h.pop("groups")), "no `groups`"),
            (edited(lambda h: h.update(width=12)), "12"),
            (edited(lambda h: h.update(groups=[0, 1, 1])), "`groups`"),
            (edited(lambda h: h.update(groups=[1 << 20, 1 << 10, 1])), "the checker takes up to"),
            (edited(lambda h: h.update(group_size=[1024, 2, 1])), "over 1024 threads"),
            (edited(lambda h: h.update(bindings=[])), "push constants, which `bindings` lacks"),
            (edited(lambda h: h["addresses"][0].update(size=513)), "`size`"),
            (edited(lambda h: h["addresses"][0].update(offset=1 << 40)), "`offset`"),
            (edited(lambda h: h["addresses"][0].update(memory=9)), "`memory`"),
            (edited(lambda h: h["addresses"][0].update(number=1 << 31)), "`number`"),
            (edited(lambda h: h["bindings"][0].update(texture=texture)), "its texels take"),
        ):
            self.write("bad.dispatch", contents)
            self.refused("check bad.dispatch", "bad.dispatch: ", part)
