import json
import struct
from concurrent.futures import ThreadPoolExecutor

from harness import CommandTest

SCALE = """
StructuredBuffer<uint> src;
RWStructuredBuffer<uint> dst;
uniform uint factor;
extern static const uint size;
[numthreads(size, 1, 1)] void main(uint i : SV_DispatchThreadID) { dst[i] = src[i] * factor; }
"""
RUN = "run scale.slang --threads 3 src=1,2,3 dst=zeros:4"


def without_names(module):
    words = struct.unpack(f"<{len(module) // 4}I", module)
    kept, at = list(words[:5]), 5
    while at < len(words):
        if words[at] & 0xFFFF not in (5, 6):  # OpName, OpMemberName
            kept += words[at : at + (words[at] >> 16)]
        at += words[at] >> 16
    return struct.pack(f"<{len(kept)}I", *kept)


class Commands(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("scale.slang", SCALE)

    def test_threads_and_groups(self):
        self.assertEqual(self.printed(f"{RUN} factor=2 --print dst"), list("2460"))
        line = (
            "run scale.slang --groups 2 --group-size 2 src=iota:4 dst=zeros:4 factor=3 --print dst"
        )
        self.assertEqual(self.printed(line), list("0369"))
        self.assertEqual(self.printed(f"{RUN} --zero-rest --print dst"), list("0000"))

    def test_random_values_repeat_by_seed(self):
        run = self.keeper("float")
        first, again, other = (
            self.printed(f"{run} data=random:50:{seed} --print data") for seed in (1, 1, 2)
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        self.assertTrue(all(0 <= float(value) < 1 for value in first))

    def test_addresses(self):
        self.write(
            "pointer.slang",
            "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex,"
            "uniform float* to, uniform uint64_t from)"
            "{ to[i] = ((uint*)from)[i] * 0.5; }",
        )
        run = "run pointer.slang --groups 1 from=@3,4"
        self.assertEqual(self.printed(f"{run} to=@zeros:2 --print to"), ["1.5", "2"])
        self.refused(f"{run} to=zeros:2", "to=@zeros:2")

    def test_a_raw_buffer_takes_the_type_that_its_numbers_suggest(self):
        self.write(
            "raw.hlsl",
            "RWByteAddressBuffer v;"
            "[numthreads(1, 1, 1)] void main() { v.Store(0, asuint(2 * asfloat(v.Load(0)))); }",
        )
        self.write("v.txt", "1.0\n-3\n")
        for value in "1.0,-3", "v.txt":
            self.assertEqual(
                self.printed(f"run raw.hlsl --groups 1 v={value} --print v"), ["2", "-3"]
            )

    def test_a_block_with_members_before_its_array(self):
        self.write(
            "list.comp",
            "#version 450\nlayout(binding = 0) buffer List { uint count; float items[]; };"
            "void main() { items[count++] = 2.5; }",
        )
        self.assertEqual(
            self.printed("run list.comp --groups 1 List=zeros:2 --print List"),
            ["count=1", "2.5", "0"],
        )

    def test_bad_input_is_status_2_with_the_cause(self):
        self.write("broken.slang", "\n[numthreads(1, 1, 1)] void main() { oops; }")
        self.write("words.spv", "hello")
        for line, *parts in [
            ("", "no command"),
            ("fly", "fly"),
            (f"{RUN} factor=2 --speed 9", "--speed"),
            ("run scale.slang", "--groups", "--threads"),
            (f"{RUN} factor=2 --groups 1", "exactly one"),
            ("run scale.slang --threads 1,2,3,4", "X[,Y[,Z]]"),
            ("run scale.slang --threads 4294967296", "4294967295"),
            ("run absent.slang --threads 1", "absent.slang", "No such file"),
            ("run scale.cu --threads 1", ".slang"),
            ("run broken.slang --threads 1", "broken.slang:2", "oops"),
            ("run words.spv --threads 1", "not SPIR-V"),
            (RUN, "missing", "`factor`"),
            (f"{RUN} fatcor=2", "Did you mean `factor`"),
            (f"{RUN} factor=4294967296", "does not fit uint32"),
            (f"{RUN} factor=two", "`two`"),
            (f"{RUN} factor", "NAME=VALUE"),
            (f"{RUN} factor=2 --print factor", "plain value"),
            (f"{RUN} factor=2 --group-size 5000", "5000", "limit"),
            (f"{RUN} factor=2 --width 3", "wave width"),
            (f"{RUN} factor=2 --spec depth=3", "`depth`"),
            (f"{RUN} factor=2 --device metal", "`metal`"),
            ("run scale.slang --threads 1 src=zeros:99999999999999", "limit"),
            ("compile scale.slang --target wasm -o a", "spirv"),
        ]:
            with self.subTest(line):
                self.refused(line, *parts)

    def test_no_device_is_status_3(self):
        hidden = {"VK_DRIVER_FILES": "absent.json", "VK_ICD_FILENAMES": "absent.json"}
        hidden["CUDA_VISIBLE_DEVICES"] = ""
        failed = self.call(f"{RUN} factor=2 --device vulkan", status=3, **hidden)
        self.assertIn("no device", failed.stderr)
        listed = json.loads(self.call("devices --json", **hidden).stdout)
        self.assertEqual([device["id"] for device in listed["devices"]], ["cpu"])
        self.assertEqual(len(listed["problems"]), 2)
        fallen_back = self.call(f"{RUN} factor=2 --device auto --print dst -v", **hidden)
        self.assertEqual(fallen_back.stdout.split(), list("2460"))
        self.assertIn("CPU engine", fallen_back.stderr)

    def test_info_and_devices(self):
        device = json.loads(self.call("devices --json").stdout)["devices"][0]
        self.assertIn(device["name"], self.call("devices").stdout)
        info = json.loads(
            self.call(f"info scale.slang --group-size 32 --device {device['id']} --json").stdout
        )
        self.assertEqual(
            (info["version"], info["group_size"], info["width"]), (1, [32, 1, 1], device["width"])
        )
        access = {parameter["name"]: parameter["access"] for parameter in info["parameters"]}
        self.assertEqual(access, {"src": "read", "dst": "written", "factor": "read"})
        self.assertIn("buffer of uint32", self.call("info scale.slang").stdout)

    def test_compiled_and_stripped_spirv_runs_without_slang(self):
        self.call("compile scale.slang --target spirv -o scale.spv")
        self.write("bare.spv", without_names(self.read("scale.spv")))
        line = "run bare.spv --threads 2 0.1=4,5 0.2=zeros:2 0.0.0=2 --print 0.2"
        result = self.call(line, LD_DEBUG="files")
        self.assertEqual(result.stdout.split(), ["8", "10"])
        self.assertIn("libwavegrid", result.stderr)
        self.assertNotIn("libslang", result.stderr)

    def test_cuda_source_has_the_promise_and_takes_the_grid_only_if_asked(self):
        self.call("compile scale.slang --target cuda --max-group-threads 512 -o groups.cu")
        self.call("compile scale.slang --target cuda --exact-threads -o threads.cu")
        self.assertIn(b"__launch_bounds__(512", self.read("groups.cu"))
        self.assertNotIn(b"`thread_count`", self.read("groups.cu"))
        self.assertIn(b"`thread_count`", self.read("threads.cu"))
        self.refused("compile scale.slang --target spirv --exact-threads -o a", "whole groups")

    def test_a_finding_never_names_a_cached_copy_of_the_kernel(self):
        kernel = self.read("scale.slang")
        cache = str(self.folder / "cache")
        for folder in (self.folder / "first", self.folder / "second"):
            folder.mkdir()
            self.folder = folder
            line = f"check {self.write('k.slang', kernel)} --groups 1 src=1 dst=1 --zero-rest"
            self.assertIn(
                "--> k.slang:", self.call(line, status=1, WAVEGRID_CACHE_DIR=cache).stdout
            )

    def test_a_second_run_compiles_nothing(self):
        def run(**environment):
            line = f"{RUN} factor=2 --print dst --verbose --device vulkan"
            result = self.call(line, WAVEGRID_CACHE_DIR=str(self.folder / "cache"), **environment)
            self.assertEqual(result.stdout.split(), list("2460"))
            return result.stderr

        with ThreadPoolExecutor() as pool:  # several processes fill the cache at once
            self.assertIn("kernels: 1 compiled", "".join(pool.map(lambda _: run(), range(4))))
        second = run(LD_DEBUG="files")
        self.assertIn("kernels: 0 compiled", second)
        self.assertIn("pipelines: 0 compiled", second)
        self.assertNotIn("libslang", second)

        for entry in self.folder.glob("cache/*/*"):
            entry.write_bytes(entry.read_bytes()[:-9] + b"corrupted")
        self.assertIn("kernels: 1 compiled", run())
        self.assertIn("kernels: 0 compiled", run())
