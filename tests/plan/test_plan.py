"""`wavegrid plan`, and the compute unit of a profile. None of it needs a GPU."""

import itertools
import json
import math
import unittest

from harness import CommandTest

OPEN = """#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[gl_WorkGroupSize.x * WORDS];
void main() { tile[data[0]] = 1; barrier(); data[gl_GlobalInvocationID.x] = tile[data[1]]; }
"""
FIXED = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 24, local_size_y = 24) in;
layout(binding = 0) buffer Data { double data[]; };
shared float tile[9000];
void main() { tile[int(data[0])] = 1; barrier(); data[1] = tile[int(data[2])]; }
"""


class Plan(CommandTest):
    def plan(self, line):
        plan = json.loads(self.call(f"plan {line} --json").stdout)
        self.assertEqual(plan["version"], 1)
        return {profile["name"]: profile for profile in plan["profiles"]}

    def one(self, line, profile="nvidia"):
        (only,) = self.plan(f"{line} --as {profile}").values()
        return only

    def text(self, line):
        return " ".join(self.call(f"plan {line}").stdout.split())

    def profile_file(self, **keys):
        return self.write("gpu.json", json.dumps({"version": 1, **keys}))

    def test_ten_by_ten(self):
        line = "--threads 1920,1080 --group-size 10,10"
        profiles = self.plan(line)
        listed = json.loads(self.call("devices --device cpu --json").stdout)["profiles"]
        self.assertEqual(list(profiles), [profile["id"] for profile in listed])
        hopper = profiles["nvidia-hopper"]
        self.assertEqual(
            [hopper[key] for key in ("groups", "waves_per_group", "lane_use", "idle_threads")],
            [192 * 108, 4, 0.78125, 0],
        )
        self.assertEqual(profiles["mali-valhall"]["lane_use"], 100 / 112)
        for profile in profiles.values():
            better = profile["suggestions"][0]
            self.assertEqual((better["kind"], better["lane_use"]), ("lanes", 1))
            self.assertEqual(math.prod(better["group_size"]) % profile["width"], 0)
        text = self.text(line)
        self.assertEqual(text.count("fills 100 of 128 lanes at width 32"), 1)
        self.assertEqual(text.count("16x8: it is a whole number of waves"), 1)

    def test_a_good_size_gets_no_advice(self):
        for profile in self.plan("--threads 4096 --group-size 128").values():
            for key in ("suggestions", "notes", "limits_broken"):
                self.assertEqual(profile[key], [], profile["name"])

    def test_the_edge_is_what_counting_gives(self):
        for grid, size in [((21, 9, 7), (4, 3, 2)), ((5, 5, 5), (8, 2, 3)), ((8, 4, 1), (4, 4, 1))]:
            with self.subTest(grid):
                axes = [[min(s, g - at) for at in range(0, g, s)] for g, s in zip(grid, size)]
                groups = [math.prod(group) for group in itertools.product(*axes)]
                lacking = [math.prod(size) - threads for threads in groups]
                plan = self.one("--threads {},{},{} --group-size {},{},{}".format(*grid, *size))
                self.assertEqual(plan["groups"], len(groups))
                self.assertEqual(plan["last_group_size"], [axis[-1] for axis in axes])
                self.assertEqual(plan["edge_groups"], sum(map(bool, lacking)))
                self.assertEqual(plan["idle_threads"], sum(lacking))
                lanes = len(groups) * plan["waves_per_group"] * 32
                self.assertAlmostEqual(plan["grid_lane_use"], sum(groups) / lanes)

    def test_a_shape_that_overhangs_gets_one_that_fits(self):
        (better,) = self.one("--threads 65536 --group-size 16,16")["suggestions"]
        self.assertEqual((better["kind"], better["grid_lane_use"]), ("edge", 1))

    def test_huge_and_empty_grids(self):
        most = 2**32 - 1
        empty = self.one("--threads 100,0 --group-size 8,8")
        self.assertEqual([empty[key] for key in ("groups", "threads", "idle_threads")], [0, 0, 0])
        self.assertIn("empty", self.text("--groups 0 --group-size 10"))
        long = self.one(f"--threads {most} --group-size 1024")
        self.assertEqual((long["groups"], long["idle_threads"]), (2**22, 1))
        cube = f"{most},{most},{most}"
        for unit, size in itertools.product(("--threads", "--groups"), ("1", "7,7,7", cube)):
            huge = self.one(f"{unit} {cube} --group-size {size}")
            self.assertEqual(huge["threads"], 2**64 - 1)
            self.assertTrue(huge["limits_broken"])
            self.assertTrue(0 < huge["grid_lane_use"] <= huge["lane_use"] <= 1)
        self.assertIn("over 10^19", self.text(f"--threads {cube} --group-size 2"))

    def test_limits_are_reported_with_a_size_that_keeps_them(self):
        profiles = self.plan("--groups 70000 --group-size 32,32")
        self.assertEqual(profiles["nvidia-ada"]["limits_broken"], [])
        mali = profiles["mali-valhall"]
        self.assertIn("limit is 512", mali["limits_broken"][0])
        self.assertIsNone(mali["occupancy"])
        better = mali["suggestions"][0]
        self.assertEqual((better["kind"], better["group_size"]), ("limit", [32, 16, 1]))
        self.assertIn("65535", profiles["amd-gcn"]["notes"][0])
        hungry = self.one("--groups 9 --group-size 1024 --registers 128")
        self.assertIn("more registers", hungry["limits_broken"][0])
        self.assertEqual(hungry["suggestions"][0]["group_size"], [512, 1, 1])

    def test_occupancy_and_what_bounds_it(self):
        for profile, flags, groups, bound in [
            ("nvidia", "1024 --registers 16", 2, ["waves"]),
            ("nvidia-ada", "1024 --registers 16", 1, ["waves"]),
            ("nvidia", "32 --registers 16", 32, ["groups"]),
            ("nvidia", "256 --registers 65", 3, ["registers"]),
            ("nvidia", "128 --registers 16 --shared-bytes 49152", 4, ["shared-memory"]),
            ("amd-gcn", "256 --registers 85", 2, ["registers"]),
            ("amd-rdna", "64 --registers 50", 24, ["registers"]),
            ("amd-rdna@32", "32 --registers 100", 24, ["registers"]),
            ("mali-valhall", "128 --registers 33", 4, ["registers"]),
            ("intel-xe", "256 --registers 200", 16, ["waves"]),
            ("apple", "32 --registers 64", 26, ["registers"]),
            ("apple", "32 --registers 80", 20, ["registers"]),
            ("apple", "32 --registers 128", 12, ["registers"]),
        ]:
            with self.subTest(profile=profile, flags=flags):
                found = self.one(f"--groups 9 --group-size {flags}", profile)["occupancy"]
                self.assertEqual((found["groups"], found["bound_by"]), (groups, bound))
                self.assertEqual(found["is_estimate"], "nvidia" not in profile)

    def test_estimates_and_the_unknown_are_marked(self):
        line = "--groups 9 --group-size 256"
        self.assertTrue(self.one(line)["occupancy"]["is_estimate"])
        self.assertIn("~100% waves ~ is an estimate", self.text(f"{line} --as nvidia"))
        self.assertNotIn("~", self.text(f"{line} --as nvidia --registers 32"))
        self.assertIsNone(self.one(line, "adreno")["occupancy"])
        self.assertIn("unknown", self.text(f"{line} --as adreno"))

    def test_advice_on_occupancy(self):
        (better,) = self.one("--groups 9 --group-size 1024", "nvidia-ada")["suggestions"]
        self.assertEqual((better["group_size"], better["occupancy"]["share"]), ([512, 1, 1], 1))
        line = "--groups 9 --group-size 256 --as nvidia --registers"
        self.assertIn("at most 64 registers", self.text(f"{line} 70"))
        self.assertIn("On Vulkan expect about 25%", self.text(f"{line} 32 --shared-bytes 40000"))
        self.assertNotIn("Vulkan", self.text(f"{line} 32 --shared-bytes 4000"))

    def test_advice_on_lanes_keeps_the_occupancy(self):
        line = "--threads 1000,1000 --group-size 10,10 --shared-bytes 12000"
        (better,) = self.one(line)["suggestions"]
        self.assertEqual((better["lane_use"], better["occupancy"]["share"]), (1, 1))
        self.assertIn("if it needs no more shared memory", better["reason"])

    def test_a_grid_that_one_unit_holds_gets_no_advice_on_occupancy(self):
        self.assertEqual(self.one("--threads 64 --group-size 32")["suggestions"], [])
        self.assertNotEqual(self.one("--threads 6400 --group-size 32")["suggestions"], [])

    def test_each_size_is_offered_once(self):
        text = self.text("--threads 100,100 --group-size 33,8 --registers 32")
        self.assertEqual(text.count("try 8x8:"), 1)

    def test_registers_that_no_thread_can_have(self):
        line = "--threads 100000 --group-size 32 --registers 300"
        plan = self.one(line)
        (limit,) = plan["limits_broken"]
        self.assertIn("300 registers, and the limit is 255", limit)
        self.assertEqual(plan["suggestions"], [])
        self.assertIn("leaves registers out", self.one(line, "intel-xe")["notes"][0])

    def test_an_open_size_is_the_one_that_a_launch_gets(self):
        kernel = f"{self.write('open.comp', OPEN)} -D WORDS=40"
        for name, profile in self.plan(f"{kernel} --groups 9").items():
            info = json.loads(self.call(f"info {kernel} --device cpu:{name} --json").stdout)
            for key in ("group_size", "shared_bytes", "width"):
                self.assertEqual(profile[key], info[key], name)

    def test_shared_memory_follows_the_size(self):
        line = f"{self.write('open.comp', OPEN)} -D WORDS=40 --threads 9999 --group-size 1024"
        plan = self.one(line)
        self.assertEqual(plan["shared_bytes"], 160 * 1024)
        self.assertIn("shared memory", plan["limits_broken"][0])
        self.assertEqual(plan["suggestions"][0]["group_size"], [256, 1, 1])
        self.assertEqual(self.one(f"{line} --shared-bytes 0")["limits_broken"], [])

    def test_advice_keeps_the_promise_and_the_shape(self):
        line = f"{self.write('open.comp', OPEN)} -D WORDS=1 --threads 1024,9 --group-size 100"
        better = self.one(f"{line} --max-group-threads 100")["suggestions"][0]
        self.assertEqual(better["group_size"], [64, 1, 1])

    def test_a_kernel_may_break_several_limits(self):
        line = f"{self.write('fixed.comp', FIXED)} --groups 4,4"
        broken = " ".join(self.one(line, "mali-valhall")["limits_broken"])
        for part in ("576 threads", "shared memory", "shaderFloat64"):
            self.assertIn(part, broken)
        self.assertIn("runs only 32", self.one(f"{line} --width 64")["limits_broken"][0])
        self.assertEqual(self.one(f"{line} --width 32", "amd-rdna")["waves_per_group"], 18)
        self.assertIn("change it in the source", self.text(line))

    def test_a_device_is_planned_for_too(self):
        line = f"{self.write('open.comp', OPEN)} -D WORDS=1 --groups 9 --as apple --device cpu:8"
        profiles = self.plan(line)
        self.assertEqual(list(profiles), ["apple", "cpu:8"])
        self.assertEqual((profiles["cpu:8"]["width"], profiles["cpu:8"]["registers"]), (8, None))
        self.assertIn("does not count registers", profiles["cpu:8"]["notes"][0])

    def test_a_profile_file_has_a_compute_unit(self):
        line = "--groups 9 --group-size 64 --registers 90"
        self.assertIsNone(self.one(line, self.profile_file())["occupancy"])
        self.call("devices --device cpu:amd-rdna@32 --save-profile saved.json")
        saved = self.one(line, "saved.json")["occupancy"]
        self.assertEqual(saved, self.one(line, "amd-rdna@32")["occupancy"])
        own = self.one(line, self.profile_file(base="nvidia", compute_unit={"max_groups": 3}))
        self.assertEqual((own["occupancy"]["groups"], own["occupancy"]["is_estimate"]), (3, True))
        for unit, part in [({"max_wave": 1}, "`max_waves`?"), ({"max_waves": -1}, "`max_waves`")]:
            self.refused(f"plan {line} --as {self.profile_file(compute_unit=unit)}", part)

    def test_bad_input(self):
        self.refused("plan --groups 1", "KERNEL", "--group-size")
        self.refused("plan --group-size 8", "--groups", "--threads")
        self.refused("plan --groups 1 --group-size 8,0", "no threads")
        self.refused(
            f"plan {self.write('f.comp', FIXED)} --groups 1 --group-size 8", "f.comp", "24"
        )
        for flags, part in [
            ("--as nvidea", "`nvidia`?"),
            ("--as nvidia@64", "runs only 32"),
            ("--as amd-rdna@", "`@32`"),
            ("--as absent.json", "absent.json"),
            ("--registers 0", "1 or more"),
            ("--shared-bytes 4k", "whole number"),
            ("-D A=1", "KERNEL"),
        ]:
            self.refused(f"plan --groups 1 --group-size 8 {flags}", part)


if __name__ == "__main__":
    unittest.main()
