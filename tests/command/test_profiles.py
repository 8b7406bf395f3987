"""`wavegrid devices` with profiles, and the engine as a profile."""

import json

from harness import CommandTest

SHARED = """
RWStructuredBuffer<uint> out;
groupshared uint tile[10000];
[numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  tile[out[0]] = WaveGetLaneCount();
  out[0] = tile[i];
}"""


class Profiles(CommandTest):
    def device(self, flags):
        (device,) = json.loads(self.call(f"devices --json {flags}").stdout)["devices"]
        return device

    def test_they_are_listed(self):
        listed = json.loads(self.call("devices --json").stdout)["profiles"]
        profiles = {profile["id"]: profile for profile in listed}
        self.assertEqual(profiles["mali-valhall"]["width"], 16)
        self.assertEqual(profiles["vulkan-minimum"]["limits"]["max_buffers"], 4)
        self.assertTrue(profiles["nvidia-hopper"]["groups_keep_running"])
        text = self.call("devices").stdout
        for name in profiles:
            self.assertIn(f"  {name} ", text)

    def test_saving_needs_a_json_file_and_a_device(self):
        self.refused("devices --save-profile gpu.txt", "must end in .json")
        self.refused("devices --save-profile absent/gpu.json", "cannot write")
        self.refused("devices --device abacus --save-profile gpu.json", "abacus")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_saved_device_opens_with_its_limits(self):
        real = self.device("--device vulkan --save-profile gpu.json")
        self.assertEqual(json.loads(self.read("gpu.json"))["features"], real["features"])
        copy = self.device("--device cpu:gpu.json")
        self.assertIn(real["name"], copy["name"])
        for key in ("vendor_id", "spirv", "width", "min_width", "max_width", "groups_keep_running"):
            self.assertEqual(copy[key], real[key], key)
        memory = copy["limits"]["memory_bytes"]
        largest = 2**32 - 2**16
        expected = {**real["limits"], "memory_bytes": memory}
        expected["max_buffer_bytes"] = min(expected["max_buffer_bytes"], largest)
        expected["max_allocation_bytes"] = min(expected["max_allocation_bytes"], largest, memory)
        self.assertEqual(copy["limits"], expected)

    def test_a_kernel_meets_the_profile(self):
        self.write("shared.slang", SHARED)
        line = "run shared.slang --groups 1 out=zeros:1 --print out --device"
        self.refused(f"{line} cpu:mali-valhall", "40000 bytes of shared memory", "32768")
        roomy = {"version": 1, "base": "mali-valhall", "limits": {"max_shared_bytes": 65536}}
        self.write("roomy.json", json.dumps(roomy))
        self.assertEqual(self.printed(f"{line} cpu:roomy.json"), ["16"])

    def test_a_bad_file_is_bad_input(self):
        self.write("gpu.json", '{"version": 1, "limits": {"widht": 8}}')
        self.refused("devices --device cpu:gpu.json", "gpu.json", "Did you mean `width`?")
