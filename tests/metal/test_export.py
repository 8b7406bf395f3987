"""Exports kernels as MSL. No Metal compiler is at hand, so the host's C++ compiler builds the text
against a stand-in for Metal's library, and its results must equal those of the CPU engine. The
kernel is bound as the comment at its top says."""

import os
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "command"))
from harness import COMMAND, CommandTest  # noqa: E402

COMPILER = [os.environ.get("WAVEGRID_CXX", "c++"), "-std=c++20", "-O0", f"-I{HERE}"]
GUARD = b"\xee" * 64


def words(count, limit=1000):
    return struct.pack(f"<{count}I", *random.Random(count).choices(range(1, limit), k=count))


def zeros(count):
    return bytes(4 * count)


def as_cpp(msl):
    """Says in C++ the two things that a macro cannot, and adds the call of the entry point."""
    entry, parameters = re.search(r"\[\[kernel\]\] void (\w+)\((.*?)\)\n{", msl, re.DOTALL).groups()
    attributes = re.findall(r"\n +(.*) \w+ \[\[(.*)\]\]", parameters)
    assert len({attribute for _, attribute in attributes}) == len(attributes), parameters
    arguments = []
    for kind, attribute in attributes:
        if index := re.fullmatch(r"buffer\((\d+)\)", attribute):
            arguments.append(f"({kind})buffers[{index[1]}]")
        elif kind == "uint3":
            arguments.append(f"uint3(a.{attribute}.x, a.{attribute}.y, a.{attribute}.z)")
        else:
            arguments.append(f"a.{attribute}")
    code = re.sub(r"#include <metal_(math|texture)>\n", "", msl)
    code = re.sub(r"^( +)threadgroup ", r"\1static ", code, flags=re.MULTILINE)
    code = code.replace("for(;;)", "for(stand_in::Loop loop;; loop.turn())")
    return (
        f"{code}void stand_in::run_thread(const Attributes& a, void* const* buffers) {{\n"
        f"  {entry}({', '.join(arguments)});\n}}\n"
    )


def bound(msl, arguments):
    """The name and contents of each buffer, by its index."""
    buffers = {}
    for index, text in re.findall(
        r"^//   \[\[buffer\((\d+)\)\]\] (.*\n(?://    .*\n)*)", msl, re.M
    ):
        if block := re.match(r"uniform block of (\d+) bytes", text):
            data = bytearray(int(block[1]))
            for offset, name in re.findall(r"byte (\d+): `(\w+)`", text):
                values = arguments[name]
                struct.pack_into(f"<{len(values)}I", data, int(offset), *values)
            buffers[int(index)] = (None, bytes(data))
        elif text.startswith("sizes"):
            sizes = [len(buffers.get(i, (None, b""))[1]) for i in range(int(index))]
            buffers[int(index)] = (None, struct.pack(f"<{index}I", *sizes))
        elif not text.endswith("not used\n"):
            name = re.match(r"`(\w+)`", text)[1]
            buffers[int(index)] = (name, arguments[name])
    return [buffers.get(i, (None, b"")) for i in range(max(buffers) + 1)]


class Running(CommandTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.lanes = Path(folder.name, "lanes.o")
        subprocess.run([*COMPILER, "-c", HERE / "lanes.cpp", "-o", cls.lanes], check=True)

    def build(self, kernel):
        shutil.copy(HERE / "kernels" / kernel.split()[0], self.folder)
        self.call(f"compile {kernel} --target metal -o kernel.metal")
        msl = self.read("kernel.metal").decode()
        self.write("kernel.cpp", as_cpp(msl))
        flags = ["-finstrument-functions", "-Wno-attributes", "kernel.cpp", self.lanes]
        subprocess.run([*COMPILER, *flags, "-o", "kernel"], cwd=self.folder, check=True)
        return msl

    def run_as_metal(self, msl, grid, arguments):
        group = re.search(r"MTLSize\((\d+), (\d+), (\d+)\)", msl).groups()
        buffers = bound(msl, arguments)
        files = [self.write(f"{i}.metal.bin", data + GUARD) for i, (_, data) in enumerate(buffers)]
        line = ["./kernel", *grid.split(","), *group, *files]
        subprocess.run(line, cwd=self.folder, check=True, timeout=120)
        return {name: self.read(file) for (name, _), file in zip(buffers, files) if name}

    def expect_as_engine(self, kernel, grids, **arguments):
        """A list is a uniform's words, and bytes are a buffer."""
        msl = self.build(kernel)
        given = " ".join(
            f"{name}={','.join(map(str, value))}"
            if isinstance(value, list)
            else f"{name}={self.write(name + '.bin', value)} --save {name}={name}.engine.bin"
            for name, value in arguments.items()
        )
        for grid in grids:
            self.call(f"run {kernel} --device cpu:32 --threads {grid} {given}")
            results = self.run_as_metal(msl, grid, arguments)
            self.assertTrue(any(data != arguments[name] + GUARD for name, data in results.items()))
            for name, data in results.items():
                expected = self.read(f"{name}.engine.bin") + GUARD
                differing = [i // 4 for i, (a, b) in enumerate(zip(data, expected)) if a != b]
                self.assertEqual(differing[:8], [], f"words of {name} in the grid {grid}")
        return msl

    def test_attributes_in_edge_groups(self):
        grids = ["16,4,4", "19,1,1", "19,7,1", "11,7,3"]
        self.expect_as_engine("vocabulary.slang --entry attributes", grids, dst=zeros(28 * 256))

    def test_simd_functions_are_metals_own(self):
        msl = self.expect_as_engine(
            "vocabulary.slang --entry simd",
            ["160,1,1"],
            src=words(160),
            dst=zeros(42 * 160),
            gaps=[1000],
        )
        for name in ("shuffle_and_fill_up", "shuffle_down", "prefix_inclusive_sum", "xor"):
            self.assertIn(f"= simd_{name}(", msl)
        self.assertIn("simdgroup_barrier(mem_flags::mem_device);", msl)

    def test_the_stride_loop_stops_at_the_last_count(self):
        self.expect_as_engine(
            "vocabulary.slang --entry stride",
            ["11,5,3"],
            dst=zeros(1001),
            first=[2**32 - 1001],
            count=[2**32 - 1],
        )

    def test_match_masks_and_scans_under_divergence(self):
        grids = ["16,5,1", "27,8,1"]
        self.expect_as_engine(
            "waves.slang --entry lanes", grids, src=words(216), dst=zeros(48 * 216)
        )

    def test_atomics_and_a_list_that_is_too_short(self):
        self.expect_as_engine(
            "waves.slang --entry atomics",
            ["231,1,1"],
            src=words(231),
            dst=zeros(693),
            counters=zeros(9),
            list=zeros(10),
        )

    def test_teams_tiles_and_regrouping(self):
        self.expect_as_engine(
            "waves.slang --entry team", ["19,11,1"], src=words(288), dst=zeros(8 * 288)
        )

    def test_round_sign_all_equal_and_bytes_at_several_types(self):
        self.expect_as_engine("mended.slang", ["100,1,1"], src=words(100), dst=zeros(800))

    def test_vectors_of_three_as_elements_and_as_members(self):
        self.expect_as_engine("triples.slang", ["70,1,1"], bodies=words(280), steps=words(284))

    def test_constants_and_layouts(self):
        msl = self.expect_as_engine(
            "parameters.slang --group-size 8,5 --max-group-threads 64 --spec bias=-3 "
            "--spec gain=2.5 --spec 7=true --spec lanes=width",
            ["11,7,1"],
            particles=zeros(12 * 80),
            offsets=words(4 * 77),
            raw=zeros(90),
            visits=zeros(1),
            spare=zeros(1),
            first=[1000],
            step=[3],
            pair=[5, 6],
        )
        self.assertIn("[[max_total_threads_per_threadgroup(64)]]\n[[kernel]] void main_0(", msl)
        self.assertIn("threadExecutionWidth of 32", msl)
        self.assertNotIn("function_constant", msl)


class Text(CommandTest):
    def line(self, declarations, body, flags=""):
        self.write(
            "k.slang",
            f"{declarations}\nRWStructuredBuffer<uint> dst;\n"
            f"[numthreads(8, 2, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}",
        )
        return f"compile k.slang --target metal -o k.metal {flags}"

    def test_the_comment_says_how_to_launch_it(self):
        declarations = "Texture2D<float> image; SamplerState smooth; uniform float2 at;"
        self.call(self.line(declarations, "dst[i] = uint(image.SampleLevel(smooth, at, 0));"))
        comment, code = self.read("k.metal").decode().split("\n\n", 1)
        for part in (
            "Entry point: main_0",
            "MTLSize(8, 2, 1)",
            "dispatchThreads runs it as wavegrid's `Threads`",
            "dispatchThreadgroups as `Groups`",
            "[[buffer(0)]] uniform block of 32 bytes\n//       byte 0: `at`, float32[2]",
            "[[buffer(1)]] `dst`: buffer of `uint32`, 4 bytes each, written",
            "[[texture(0)]] `image`",
            "[[sampler(0)]] `smooth`",
        ):
            self.assertIn(part, comment)
        self.assertIn("[[max_total_threads_per_threadgroup(16)]]", code)
        self.assertEqual({name[:6] for name in re.findall(r"#include (.*)", code)}, {"<metal"})

    def test_a_files_name_stays_in_the_comment(self):
        self.line("", "dst[i] = 1;")
        name = "a\n#error\r\\.slang"
        (self.folder / "k.slang").rename(self.folder / name)
        line = [COMMAND, "compile", name, "--target", "metal", "-o", "out"]
        subprocess.run(line, cwd=self.folder, check=True)
        for text in self.read("out").decode().split("\n\n")[0].splitlines():
            self.assertRegex(text, r"^//(.*[^\\])?$")

    def test_hlsl_registers_that_collide_get_indices_of_their_own(self):
        self.write(
            "k.hlsl",
            "StructuredBuffer<uint> a : register(t0); RWStructuredBuffer<uint> b : register(u0);\n"
            "[numthreads(8, 1, 1)] void copy(uint i : SV_GroupIndex) { b[i] = a[i]; }",
        )
        self.call("compile k.hlsl --target metal -o k.metal")
        indices = re.findall(r"device\* \w+ \[\[buffer\((\d+)\)", self.read("k.metal").decode())
        self.assertEqual(sorted(indices), ["0", "1"])

    def test_append_is_exported_beside_an_image(self):
        declarations = "import wavegrid; RWTexture2D<uint> image; RWStructuredBuffer<uint> count;"
        body = "uint w, h; image.GetDimensions(w, h); wg::append(dst, count, w);"
        self.call(self.line(declarations, body))
        self.assertIn(b"[[buffer(2)]] sizes: uint32[2]", self.read("k.metal"))

    def test_what_would_differ_is_refused_by_name(self):
        for declarations, body, *parts in (
            ("uniform double d;", "dst[i] = uint(d);", "doubles", "use float"),
            ("", "dst[i] = 1; DeviceMemoryBarrier();", "memory barrier without a sync"),
            ("", "dst[i] = uint(WaveActiveSum(uint64_t(i)));", "64-bit integer"),
            ("", "dst[i] = uint(WaveReadLaneFirst(i > 2));", "on a bool"),
            ("", 'printf("%u", i);', "printf"),
            ("uniform uint* p;", "*p = 1;", "buffer addresses"),
            ("RWStructuredBuffer<uint64_t> b;", "InterlockedAdd(b[0], 1);", "64-bit atomics"),
            (
                "RWStructuredBuffer<Atomic<uint>> b;",
                "b[0].store(1, MemoryOrder.Release);",
                "memory order",
            ),
            ("globallycoherent RWStructuredBuffer<uint> b;", "b[i] = 1;", "coherent", "`b`"),
            ("RWStructuredBuffer<uint> b[2];", "b[1][i] = 1;", "array of resources `b`"),
            ("groupshared uint s[9000];", "s[i] = i; dst[i] = s[dst[0]];", "32 KiB"),
            ("uniform float3 a; uniform float b;", "dst[i] = uint(a.x + b);", "`b`", "byte 12"),
            ("uniform uint a[4];", "dst[i] = a[i % 4];", "`a`", "uniform array"),
            (
                "struct S { bool on; }; StructuredBuffer<S> b;",
                "dst[i] = uint(b[i].on);",
                "parameter `b`",
                "`on`",
            ),
            (
                "struct S { RWStructuredBuffer<uint> b; }; ParameterBlock<S> block;",
                "block.b[i] = 1;",
                "no binding of its own",
            ),
            (
                "struct S { uint n; StructuredBuffer<uint> b; }; ParameterBlock<S> block;",
                "dst[i] = block.b[block.n];",
                "`block.b` gets no binding of its own",
            ),
            ("RWByteAddressBuffer b;", "b.Store<uint16_t>(2 * i, 1);", "16-bit", "`b`"),
            (
                "[vk::binding(1)] RWByteAddressBuffer a; [vk::binding(1)] RWByteAddressBuffer b;",
                "a.Store<float>(4 * i, b.Load(0));",
                "aliases",
            ),
            (
                "RWTexture2D<float> image;",
                "uint n, s; dst.GetDimensions(n, s); image[uint2(i)] = float(n);",
                "GetDimensions",
            ),
            (
                "#define C(name) [vk::constant_id(3)] const uint name = 1;\nC(n)",
                "dst[i] = n;",
                "constant `n`",
                "outside any macro",
            ),
        ):
            with self.subTest(parts[0]):
                line = self.line(declarations, body)
                self.call("compile k.slang --target spirv -o k.spv")
                self.refused(line, *parts)
                self.assertFalse((self.folder / "k.metal").exists())

    def test_slangs_error_comes_first(self):
        line = self.line("", "dst[i] = WaveMultiPrefixSum(i, WaveMatch(i % 2));")
        errors = self.call(line, status=2).stderr
        self.assertIn("WaveMultiPrefixSum", errors)
        self.assertNotIn("warning", errors)

    def test_other_languages_and_flags_are_refused(self):
        self.write("k.comp", "#version 450\nvoid main() {}")
        self.refused("compile k.comp --target metal -o out", "GLSL", "Slang or HLSL")
        for flags, *parts in (
            ("--width 64", "64", "32"),
            ("--max-group-threads 2048", "2048", "1024"),
            ("--max-group-threads 8", "16", "8"),
            ("--exact-threads", "--target cuda", "dispatchThreads"),
        ):
            self.refused(self.line("", "dst[i] = 1;", flags), *parts)


if __name__ == "__main__":
    unittest.main()
