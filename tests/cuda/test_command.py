"""What the command says of CUDA, over the stand-ins for its driver and for NVRTC."""

import json
import os
import unittest

from harness import CommandTest

KERNEL = "RWStructuredBuffer<uint> a; [numthreads(64, 1, 1)] void main() { a[0] = 1; }"
NO_VULKAN = {"VK_DRIVER_FILES": "absent.json", "VK_ICD_FILENAMES": "absent.json"}


class Cuda(CommandTest):
    def devices(self, flags="", **environment):
        return json.loads(self.call(f"devices --json {flags}", **NO_VULKAN, **environment).stdout)

    def test_gpus_are_listed_and_chosen(self):
        listed = self.devices()["devices"]
        self.assertEqual([device["id"] for device in listed], ["cuda:0", "cuda:1", "cpu"])
        self.assertEqual((listed[0]["api"], listed[0]["width"]), ("CUDA 13.0", 32))
        self.assertIn("cuda:1  Stand-in GPU", self.call("devices").stdout)
        for name, chosen in [("auto", "cuda:0"), ("cuda", "cuda:0"), ("cuda:1", "cuda:1")]:
            self.assertEqual(self.devices(f"--device {name}")["devices"][0]["id"], chosen)
        self.refused("devices --device cuda:2", "cuda:2", "the last is cuda:1")
        self.refused("devices --device cuda:x", "`cuda:N`")

    def test_what_is_missing_is_named(self):
        self.write("libcuda.so.1", "")
        broken = f"{self.folder}:{os.environ['LD_LIBRARY_PATH']}"
        for environment, *parts in [
            ({"LD_LIBRARY_PATH": broken}, "no CUDA driver", "libcuda.so.1"),
            ({"WAVEGRID_TEST_CUDA_GPUS": "0"}, "finds no GPU"),
            ({"WAVEGRID_TEST_CUDA_VERSION": "10020"}, "CUDA 10.2", "11.2", "update"),
            ({"WAVEGRID_TEST_CUDA_VERSION": "12040"}, "CUDA 12.4", "NVRTC 13", "install NVRTC 12"),
            ({"WAVEGRID_TEST_CUDA_SM": "61"}, "capability 6.1", "needs 7.0"),
            ({"WAVEGRID_TEST_CUDA_SM": "70"}, "capability 7.0", "install NVRTC 12"),
            ({"WAVEGRID_NVRTC": "absent"}, "no NVRTC at absent", "WAVEGRID_NVRTC"),
        ]:
            with self.subTest(environment):
                listed = self.devices(**environment)
                self.assertEqual([device["id"] for device in listed["devices"]], ["cpu"])
                failed = self.call("devices --device cuda", status=3, **environment)
                for part in parts:
                    self.assertIn(part, listed["problems"][-1])
                    self.assertIn(part, failed.stderr)
                automatic = self.devices("--device auto", **environment)
                self.assertEqual(automatic["devices"][0]["id"], "cpu")

    def test_nvrtc_is_loaded_only_to_compile(self):
        self.write("a.slang", KERNEL)
        telling = {"WAVEGRID_TEST_NVRTC_TELLS": "1", "WAVEGRID_CACHE_DIR": "cache"}
        line = "info a.slang --device cuda"
        self.assertNotIn("NVRTC: ", self.call("devices", **telling).stderr)
        self.assertIn("--gpu-architecture=sm_90", self.call(line, **telling).stderr)
        self.assertNotIn("NVRTC: ", self.call(line, **telling).stderr)
        newer = self.call(line, **telling, WAVEGRID_TEST_CUDA_SM="130")
        self.assertIn("--gpu-architecture=compute_90", newer.stderr)

    def test_info_has_the_drivers_figures(self):
        self.write("a.slang", KERNEL)
        text = self.call("info a.slang --device cuda").stdout
        for part in ("registers      24 a thread", "spills         40 bytes", "takes 512 bytes"):
            self.assertIn(part, text)
        info = json.loads(self.call("info a.slang --device cuda --json").stdout)
        figures = [info[key] for key in ("registers", "spilled_bytes", "driver_shared_bytes")]
        self.assertEqual(figures, [24, 40, 512])

    def test_plan_takes_registers_for_the_vendor_only(self):
        self.write("a.slang", KERNEL)
        line = "plan a.slang --groups 9 --as nvidia,apple --device cuda --json"
        hopper, apple, own = json.loads(self.call(line).stdout)["profiles"]
        self.assertEqual([gpu["registers"] for gpu in (hopper, apple, own)], [24, None, 24])
        self.assertEqual((own["name"], own["registers_from"]), ("cuda:0", "driver"))
        self.assertEqual((hopper["shared_bytes"], own["shared_bytes"]), (0, 512))
        self.assertTrue(hopper["occupancy"]["is_estimate"])
        figures = [own["occupancy"][key] for key in ("groups", "max_waves", "is_estimate")]
        self.assertEqual(figures, [16, 48, False])
        given = json.loads(self.call(f"{line} --registers 99").stdout)["profiles"]
        self.assertEqual([gpu["registers"] for gpu in given], [99, 99, 99])

    def test_a_saved_profile_opens(self):
        real = self.devices("--device cuda --save-profile gpu.json")["devices"][0]
        copy = self.devices("--device cpu:gpu.json")["devices"][0]
        self.assertEqual((copy["vendor_id"], copy["width"]), (0x10DE, 32))
        self.assertEqual(copy["compute_unit"], real["compute_unit"])
        self.assertEqual(copy["compute_unit"]["shared_bytes"], 164 << 10)
        for key in ("max_shared_bytes", "max_group_count", "max_images"):
            self.assertEqual(copy["limits"][key], real["limits"][key])


if __name__ == "__main__":
    unittest.main()
