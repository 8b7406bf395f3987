"""`wavegrid profile` on kernels whose counts can be worked out by hand."""

import json
import random
import struct

from harness import CommandTest

BUFFERS = "StructuredBuffer<uint> src; RWStructuredBuffer<uint> dst;"
DATA = "src=iota:8192 dst=zeros:8192"


class ProfileTest(CommandTest):
    def kernel(self, *body, head=BUFFERS, size="64, 1, 1"):
        """The body starts on line 3."""
        self.write(
            "k.slang",
            f"{head}\n[numthreads({size})] void main(uint3 id : SV_DispatchThreadID, "
            "uint t : SV_GroupIndex) { uint i = id.x;\n" + "\n".join(body) + "\n}\n",
        )

    def profile(self, arguments=f"--groups 4 {DATA}", kernel="k.slang"):
        report = json.loads(self.call(f"profile {kernel} {arguments} --json").stdout)
        self.lines = {line["line"]: line for line in report["lines"]}
        self.advice = report["advice"]
        return report

    def expect(self, line, **counts):
        self.assertEqual({name: self.lines[line][name] for name in counts}, counts, f"line {line}")

    def expect_advice(self, kind, line, *words, rank=0):
        advice = self.advice[rank]
        self.assertEqual((advice["kind"], advice["line"]), (kind, line), self.advice)
        for word in words:
            self.assertIn(word, f"{advice['message']}: {advice['fix']}")


class Lanes(ProfileTest):
    def test_branches(self):
        self.kernel(
            "uint x = src[i];",
            "if (x % 4 == 0)",
            "  x = 7;",
            "if (t < 32)",
            "  x += src[x];",
            "dst[i] = x;",
        )
        self.profile()
        self.expect(4, active_lanes=1, branches=8, divergent_branches=8, skipped_blocks=0)
        self.expect(5, active_lanes=0.25)
        self.expect(6, branches=8, divergent_branches=0, skipped_blocks=4)
        self.expect(7, active_lanes=1, requests=4)
        self.expect(8, active_lanes=1, requests=8)

    def test_each_width(self):
        self.kernel("if (t < 20)", "  dst[i] = 1;", size="128, 1, 1")
        for profile, width in [("mali-bifrost@4", 4), ("intel-xe@8", 8), ("mali-valhall", 16),
                               ("amd-gcn", 64), ("adreno@128", 128)]:  # fmt: skip
            report = self.profile(f"--groups 1 dst=zeros:128 --as {profile}")
            entered = -(-20 // width)
            self.assertEqual(report["launches"][0]["width"], width)
            self.assertIn("as on NVIDIA's", report["notes"][0])
            self.expect(3, branches=128 // width, divergent_branches=int(20 % width != 0))
            self.expect(3, skipped_blocks=128 // width - entered)
            self.expect(4, active_lanes=20 / (entered * width))

    def test_hoisted_code_keeps_its_lanes(self):
        self.kernel(
            "uint sum = 0;",
            "for (uint turn = 0; turn <= t % 32; ++turn) {",
            "  uint same = i * i + 3;",
            "  sum = sum * same + turn; }",
            "dst[i] = sum;",
        )
        self.profile("--groups 4 dst=zeros:256")
        self.expect(5, active_lanes=16.5 / 32)
        self.expect(4, divergent_branches=8 * 31, skipped_blocks=0)
        self.expect_advice("divergence", 4, "loop", "`regroup`")

    def test_divergence_is_blamed_on_its_branch(self):
        self.kernel(
            "if (i % 2 == 0)",
            "  for (uint turn = 0; turn < 20; ++turn) dst[i] = dst[i] * 3 + turn;",
        )
        self.profile("--groups 4 dst=zeros:256")
        self.expect_advice("divergence", 3, "100% of waves", "50% of the lanes", "`regroup`")

    def test_partial_waves(self):
        self.kernel("dst[t] = t;", size="10, 10, 1")
        report = self.profile("--groups 3 dst=zeros:100")
        self.assertEqual(report["totals"]["active_lanes"], 100 / 128)
        self.expect_advice("group-size", 0, "100 of 128 lanes")
        self.assertEqual(len(self.advice), 1)

    def test_a_clean_kernel_gets_no_advice(self):
        self.kernel("if (i < 1000 && src[i] % 8 == 0) dst[i] = 1;", "dst[i] += src[i + 1] * i;")
        report = self.profile(f"--threads 1001 {DATA}")
        self.assertEqual(self.advice, [])
        self.assertEqual(report["launches"][0]["grid"], {"unit": "threads", "size": [1001, 1, 1]})
        text = self.call(f"profile k.slang --threads 1001 {DATA}").stdout
        self.assertTrue(text.endswith("nothing worth changing.\n"), text)


class Memory(ProfileTest):
    def test_sectors(self):
        self.kernel(
            "uint x = src[i];",
            "x += src[i + 1];",
            "x += src[t / 32];",
            "x += src[i * 2];",
            "dst[i * 32] = x;",
        )
        self.profile()
        for line, sectors, least in [(3, 4, 4), (4, 5, 4), (5, 1, 1), (6, 8, 4), (7, 32, 4)]:
            self.expect(line, requests=8, sectors_per_request=sectors, least_sectors=8 * least)
        self.expect_advice("sectors", 7, "writing `dst`", "128 bytes apart")
        self.expect_advice("sectors", 6, "reading `src`", rank=1)

    def test_random_addresses_against_a_plain_count(self):
        pick = random.Random(1)
        # Groups that differ in one lane only must not be taken for each other.
        places = [pick.randrange(512) for _ in range(64)] * 40
        for group in range(0, 40, 3):
            places[64 * group + pick.randrange(64)] = pick.randrange(512)
        self.write("places.bin", struct.pack(f"<{len(places)}I", *places))
        self.kernel(
            "uint at = src[i]; if (at % 5 == 0) return;",
            "tile[at] = i;",
            "dst[at] = i;",
            "InterlockedAdd(dst[at / 16], 1);",
            head=f"{BUFFERS} groupshared uint tile[512];",
        )
        self.profile("--groups 40 src=places.bin dst=zeros:512")
        waves = [[at for at in places[w : w + 32] if at % 5] for w in range(0, len(places), 32)]
        passes = sum(
            max(sum(at % 32 == bank for at in set(wave)) for bank in range(32)) for wave in waves
        )
        self.expect(4, bank_passes=passes, bank_conflicts=passes - len(waves))
        self.expect(5, sectors=sum(len({at // 8 for at in wave}) for wave in waves))
        repeated = sum(len(wave) - len({at // 16 for at in wave}) for wave in waves)
        self.expect(6, atomics=sum(map(len, waves)), repeated_atomics=repeated)

    def test_vectors_are_one_request(self):
        self.kernel(
            "float4 v = a[i];",
            "float4 half_used = a[i + 256];",
            "float mass = b[i].mass;",
            "c[i] = v * half_used.z * half_used.w * mass;",
            head="struct B { float4 at; float mass; }; "
            "StructuredBuffer<float4> a; StructuredBuffer<B> b; RWStructuredBuffer<float4> c;",
        )
        self.profile("--groups 4 a=zeros:512 b=zeros:256 c=zeros:256")
        self.expect(3, requests=8, sectors=128, least_sectors=128)
        self.expect(4, requests=8, sectors=128, least_sectors=64)
        self.expect(5, requests=8, sectors=256, least_sectors=32)
        self.expect(6, requests=8, sectors=128)
        self.expect_advice("sectors", 5, "`b`", "an array of its own")

    def test_banks(self):
        self.kernel(
            "tile[t / 32][t % 32] = i;",
            "tile[t % 32][t / 32] = i;",
            "dst[i] = tile[0][t / 32];",
            "halves[t] = uint16_t(i);",
            "halves[t * 2] = uint16_t(i);",
            "halves[t * 4] = uint16_t(i);",
            "quads[t] = float4(i);",
            head=f"{BUFFERS} groupshared uint tile[32][32]; groupshared uint16_t halves[256]; "
            "groupshared float4 quads[64];",
        )
        self.profile("--groups 4 dst=zeros:256")
        for line, conflicts in [(3, 0), (4, 31), (5, 0), (6, 0), (7, 0), (8, 1), (9, 0)]:
            self.expect(line, shared_requests=8, bank_conflicts=8 * conflicts)
        self.expect(9, bank_passes=32)
        self.expect_advice("bank-conflicts", 4, "`tile`", "from 32 to 33")

    def test_out_of_bounds_is_left_out(self):
        self.kernel("dst[i] = i;")
        report = self.profile("--groups 4 dst=zeros:200")
        self.expect(3, requests=7, sectors=25)
        self.assertIn("56 accesses were out of bounds", report["notes"][0])


class Atomics(ProfileTest):
    def test_one_counter(self):
        self.kernel("uint slot; InterlockedAdd(dst[0], 1, slot);", "dst[8 + slot] = src[i];")
        self.profile()
        self.expect(3, atomic_requests=8, atomics=256, repeated_atomics=248, most_on_one_address=32)
        self.expect_advice("atomics", 3, "32 lanes add to one counter on line 3", "use `append`")

    def test_a_few_and_many(self):
        self.kernel("InterlockedAdd(dst[src[i] % 4], 1);", "InterlockedAdd(dst[i], 1);")
        self.profile()
        self.expect(4, atomics=256, repeated_atomics=0, most_on_one_address=1)
        self.expect_advice("atomics", 3, "4 addresses", "`tally`")
        self.assertEqual(len(self.advice), 1)

    def test_the_module_is_charged_to_its_caller(self):
        self.kernel(
            "uint x = src[i]; bool keep = x % 2 == 0;",
            "wg::append(dst, count, x, keep);",
            "wg::tally(count, x, keep);",
            head=f"import wavegrid; {BUFFERS} RWStructuredBuffer<uint> count;",
        )
        report = self.profile(f"--groups 4 {DATA} count=zeros:256")
        self.assertEqual({line["file"] for line in report["lines"]}, {"k.slang"})
        self.expect(3, atomics=0, branches=0)
        self.expect(4, atomics=8, most_on_one_address=1)
        self.expect(5, atomics=128)
        self.assertEqual(self.advice, [])


class Command(ProfileTest):
    def test_glsl_and_spirv_without_lines(self):
        self.write(
            "k.comp",
            "#version 450\nlayout(local_size_x = 64) in;\n"
            "layout(binding = 0) buffer Data { uint data[]; };\nvoid main() {\n"
            "  if (gl_LocalInvocationIndex % 2 == 0)\n"
            "    data[gl_GlobalInvocationID.x * 8] = 1;\n}\n",
        )
        with_lines = self.profile("--groups 2 data=zeros:1024", "k.comp")
        self.expect(6, active_lanes=0.5, sectors_per_request=16)
        self.assertEqual(with_lines["files"][0]["lines"][0], "#version 450")
        self.call("compile k.comp --target spirv -o k.spv")
        without = self.profile("--groups 2 data=zeros:1024", "k.spv")
        self.assertEqual(without["lines"], [])
        self.assertIn("no lines", without["notes"][0])
        for name in ("branches", "divergent_branches", "requests", "sectors"):
            self.assertEqual(without["totals"][name], with_lines["totals"][name])
        self.expect_advice("sectors", 0, "`data`")

    def test_a_sample_is_spread(self):
        self.kernel("if (i >= 64 * 500)", "  dst[0] = 1;", "if (i / 64 % 10 == 0)", "  dst[1] = 1;")
        report = self.profile("--groups 1000 dst=0,0 --sample 100")
        self.assertTrue(report["sampled"])
        self.expect(3, branches=200, skipped_blocks=100)
        self.assertTrue(4 <= self.lines[6]["requests"] <= 40, "it is in step with the grid")
        self.assertFalse(self.profile("--groups 1000 dst=0,0 --sample 1000")["sampled"])

    def test_a_large_grid_is_sampled(self):
        self.kernel("dst[t] = i;")
        text = self.call("profile k.slang --threads 1000000000 dst=zeros:64").stdout
        self.assertIn("sampled: the counts are of 16384 of those groups", text)
        self.assertFalse(self.profile("--groups 70000 dst=zeros:64 --sample all")["sampled"])

    def test_groups_that_wait_are_sampled_from_the_first(self):
        self.kernel(
            "while (i > 0 && done[i - 1].load() == 0) {}",
            "done[i].store(1);",
            head="RWStructuredBuffer<Atomic<uint>> done;",
            size="1, 1, 1",
        )
        report = self.profile("--groups 100 done=zeros:100 --sample 10 --max-steps 1000000")
        self.assertTrue(report["launches"][0]["counted_first"])
        self.expect(3, requests=9)

    def test_source_cannot_steer_the_terminal(self):
        self.kernel("dst[i] = i; // \x1b[2J")
        self.assertNotIn("\x1b", self.call("profile k.slang --groups 1 dst=zeros:64").stdout)

    def test_refusals(self):
        self.kernel("while (dst[i] == 0) {}")
        start = "profile k.slang --groups 1 dst=zeros:64"
        self.refused(f"{start} --sample 0", "--sample", "from 1 to")
        self.refused(f"{start} --as nvidai", "nvidia")
        self.refused(f"{start} --as nvidia,apple", "one GPU")
        self.assertIn("k.slang:3", self.call(f"{start} --max-steps 10000", status=3).stderr)
