"""FFmpeg's Vulkan filters against lavapipe, and its Vulkan FFV1 codec against the input.

docs/programs.md explains each fault.
"""

import tempfile
import unittest
from typing import NamedTuple

from harness import FFMPEG, WIDTHS, check, driver, lavapipe, run

QUIET = [FFMPEG, "-hide_banner", "-loglevel", "error"]
VULKAN = [*QUIET, "-init_hw_device", "vulkan=gpu:0", "-filter_hw_device", "gpu"]
RAW = ["-f", "rawvideo", "-"]


class Filter(NamedTuple):
    text: str
    # How many of the 255 steps a sample may be from lavapipe's. One that only moves samples must be
    # exact. The others work in floats, and a store may round to either neighbouring step.
    tolerance: int
    formats: tuple = ("yuv420p", "rgba")
    after: str = "null"  # on the CPU
    has_two_inputs: bool = False


FILTERS = [
    Filter("avgblur_vulkan", 1),
    Filter("blend_vulkan=all_mode=multiply", 1, has_two_inputs=True),
    # It compares sums of samples. With bytes, the last bit of their floats decides the ties.
    Filter("bwdif_vulkan", 1, formats=("gbrpf32le",), after="format=gbrp"),
    Filter("gblur_vulkan=sigma=1.5", 1),
    Filter("interlace_vulkan", 1),
    Filter("nlmeans_vulkan=s=10:r=5:p=3", 1),
    Filter("overlay_vulkan=x=8:y=6", 0, has_two_inputs=True),
    Filter("scale_vulkan=w=50:h=30", 1),
    Filter("v360_vulkan", 1, formats=("yuv420p",)),  # with RGBA it crashes on lavapipe
    # These never write what is cropped: each plane's first row or column, and the rows from 64 on.
    Filter("flip_vulkan", 0, after="crop=iw-2:ih-2:2:2"),
    Filter("hflip_vulkan", 0, after="crop=iw-2:ih:2:0"),
    Filter("vflip_vulkan", 0, after="crop=iw:ih-2:0:2"),
    Filter("transpose_vulkan", 0, after="crop=iw:64:0:0"),
]

KNOWN_FINDINGS = {
    ("avgblur.comp.glsl", "error", "out-of-bounds"),
    ("bwdif.comp.glsl", "error", "out-of-bounds"),
    ("bwdif.comp.glsl", "warning", "out-of-bounds"),
    ("flip.comp.glsl", "warning", "out-of-bounds"),
    ("gblur.comp.glsl", "error", "out-of-bounds"),
    ("interlace.comp.glsl", "warning", "race"),
    ("nlmeans_vertical.comp.glsl", "error", "out-of-bounds"),
    ("nlmeans_weights.comp.glsl", "error", "out-of-bounds"),
    ("scale.comp.glsl", "error", "race"),
    ("transpose.comp.glsl", "error", "out-of-bounds"),
    ("transpose.comp.glsl", "warning", "out-of-bounds"),
    ("v360.comp.glsl", "warning", "out-of-bounds"),
}


def frames(pixels, size="70x46", pattern="testsrc2"):
    """Three of them, with noise from a fixed seed. Groups overhang the default size."""
    return f"{pattern}=size={size}:duration=0.12,noise=alls=30:allf=t:all_seed=1,format={pixels}"


def filtered(subject, pixels):
    inputs = f"{frames(pixels)},hwupload,"
    if subject.has_two_inputs:
        inputs += f"null[a];{frames(pixels, pattern='smptebars')},hwupload[b];[a][b]"
    return ["-filter_complex", f"{inputs}{subject.text},hwdownload,format={pixels},{subject.after}"]


class Filters(unittest.TestCase):
    def compare(self, subject, pixels):
        command = [*VULKAN, *filtered(subject, pixels), *RAW]
        expected = run(command, lavapipe())
        self.assertGreater(len(set(expected)), 128, "the picture is blank")
        for width in WIDTHS:
            actual = run(command, driver(width))
            error = max(abs(a - b) for a, b in zip(actual, expected, strict=True))
            self.assertLessEqual(error, subject.tolerance, f"at width {width}")

    def test_agree_with_lavapipe(self):
        for subject in FILTERS:
            for pixels in subject.formats:
                with self.subTest(filter=subject.text, pixels=pixels):
                    self.compare(subject, pixels)

    def test_check_finds_the_known_faults_and_no_other(self):
        graphs = [word for subject in FILTERS for word in filtered(subject, "yuv420p")]
        for text, pixels in (
            ("scale_vulkan=w=50:h=30:format=nv12", "nv12"),
            ("transpose_vulkan=clock", "rgba"),
        ):
            graphs += [
                "-filter_complex",
                f"{frames('rgba')},hwupload,{text},hwdownload,format={pixels}",
            ]
        found = check([*VULKAN, "-nostdin", *graphs, "-f", "null", "-"], status=1)
        self.assertEqual(found, {(*known, WIDTHS) for known in KNOWN_FINDINGS})


# FFV1 version 3 takes subsampled frames only in multiples of 128.
ROUND_TRIPS = [
    ("yuv420p", "128x128", "range_tab"),
    ("yuv444p", "70x46", "rice"),
    ("bgra", "70x46", "range_tab"),
]


def encoding(pixels, size, coder):
    source = ["-filter_complex", f"{frames(pixels, size)},hwupload"]
    codec = ["-c:v", "ffv1_vulkan", "-coder", coder, "-slices", "4"]
    return [*VULKAN, *source, *codec, "-f", "nut", "-"]


def decoding(pixels, source="-"):
    """`hwdownload` fails if FFmpeg falls back on its software decoder."""
    on_device = ["-hwaccel", "vulkan", "-hwaccel_device", "gpu", "-hwaccel_output_format", "vulkan"]
    return [*VULKAN, *on_device, "-i", source, "-vf", f"hwdownload,format={pixels}", *RAW]


class Ffv1(unittest.TestCase):
    def test_round_trip_is_exact(self):
        for pixels, size, coder in ROUND_TRIPS:
            original = run([*QUIET, "-filter_complex", frames(pixels, size), *RAW])
            self.assertGreater(len(set(original)), 128, "the picture is blank")
            for width in WIDTHS:
                with self.subTest(pixels=pixels, coder=coder, width=width):
                    stream = run(encoding(pixels, size, coder), driver(width))
                    in_software = run([*QUIET, "-i", "-", *RAW], stdin=stream)
                    self.assertTrue(in_software == original, "the encoder is wrong")
                    on_vulkan = run(decoding(pixels), driver(width), stdin=stream)
                    self.assertTrue(on_vulkan == original, "the decoder is wrong")

    def test_check_finds_one_race_in_the_decoder(self):
        encode = encoding("yuv444p", "38x22", "range_tab")
        self.assertEqual(check(encode, status=0), set())
        with tempfile.NamedTemporaryFile(buffering=0) as stream:
            stream.write(run(encode, driver(32)))
            found = check(decoding("yuv444p", stream.name), status=1)
        self.assertEqual(found, {("ffv1_common.glsl", "error", "race", WIDTHS)})
