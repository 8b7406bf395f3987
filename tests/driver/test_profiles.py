"""What `vulkaninfo` shows of each profile, against the profile's file and Vulkan's demands."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import registry

FOLDER = Path(__file__).resolve().parents[2] / "src/geometry/profiles"
PROFILES = sorted(path.stem for path in FOLDER.glob("*.json"))
WIDTHS = ["4", "8", "16", "32", "64", "128"]

# From the specification's table of required limits, without those that only graphics has.
LEAST = """
    maxImageDimension1D=4096 maxImageDimension2D=4096 maxImageDimension3D=256
    maxImageDimensionCube=4096 maxImageArrayLayers=256 maxTexelBufferElements=65536
    maxUniformBufferRange=16384 maxStorageBufferRange=134217728 maxPushConstantsSize=128
    maxMemoryAllocationCount=4096 maxSamplerAllocationCount=4000 maxBoundDescriptorSets=4
    maxPerStageDescriptorSamplers=16 maxPerStageDescriptorUniformBuffers=12
    maxPerStageDescriptorStorageBuffers=4 maxPerStageDescriptorSampledImages=16
    maxPerStageDescriptorStorageImages=4 maxPerStageResources=36 maxDescriptorSetSamplers=96
    maxDescriptorSetUniformBuffers=72 maxDescriptorSetUniformBuffersDynamic=8
    maxDescriptorSetStorageBuffers=24 maxDescriptorSetStorageBuffersDynamic=4
    maxDescriptorSetSampledImages=96 maxDescriptorSetStorageImages=24
    maxComputeSharedMemorySize=16384 maxComputeWorkGroupInvocations=128 subTexelPrecisionBits=4
    mipmapPrecisionBits=4 maxSamplerLodBias=2 minMemoryMapAlignment=64 maxTexelOffset=7
    discreteQueuePriorities=2 maxPushDescriptors=32 maxPerSetDescriptors=1024
    maxMemoryAllocationSize=1073741824 maxBufferSize=1073741824 maxInlineUniformBlockSize=256
    maxPerStageDescriptorInlineUniformBlocks=4 maxDescriptorSetInlineUniformBlocks=4
    maxInlineUniformTotalSize=256 maxTimelineSemaphoreValueDifference=2147483647
    maxMultiviewViewCount=6 maxMultiviewInstanceIndex=134217727"""
LEAST_WITH_INDEXING = """
    maxUpdateAfterBindDescriptorsInAllPools=500000 maxPerStageUpdateAfterBindResources=500000
    maxPerStageDescriptorUpdateAfterBindUniformBuffers=12
    maxDescriptorSetUpdateAfterBindUniformBuffers=72""" + "".join(
    f" max{scope}UpdateAfterBind{kind}=500000"
    for scope in ("PerStageDescriptor", "DescriptorSet")
    for kind in ("Samplers", "StorageBuffers", "SampledImages", "StorageImages")
)
MOST = """
    bufferImageGranularity=131072 minTexelBufferOffsetAlignment=256 minTexelOffset=-8
    minUniformBufferOffsetAlignment=256 minStorageBufferOffsetAlignment=256
    nonCoherentAtomSize=256"""
SAME = """
    width=subgroupSize min_width=minSubgroupSize max_width=maxSubgroupSize
    max_group_waves=maxComputeWorkgroupSubgroups max_group_threads=maxComputeWorkGroupInvocations
    max_group_size=maxComputeWorkGroupSize max_group_count=maxComputeWorkGroupCount
    max_shared_bytes=maxComputeSharedMemorySize max_push_constant_bytes=maxPushConstantsSize
    max_uniform_bytes=maxUniformBufferRange max_buffers=maxPerStageDescriptorStorageBuffers
    max_images=maxPerStageDescriptorStorageImages max_samplers=maxPerStageDescriptorSamplers
    max_sampled_images=maxPerStageDescriptorSampledImages max_image_1d=maxImageDimension1D
    max_image_2d=maxImageDimension2D max_image_3d=maxImageDimension3D
    max_image_layers=maxImageArrayLayers max_buffer_texels=maxTexelBufferElements
    buffer_alignment=minStorageBufferOffsetAlignment
    texel_buffer_alignment=minTexelBufferOffsetAlignment"""


def pairs(text):
    return [pair.split("=") for pair in text.split()]


def read_profile(name):
    own = json.loads((FOLDER / f"{name}.json").read_text())
    base = read_profile(own["base"]) if "base" in own else {"limits": {}}
    return base | own | {"limits": base["limits"] | own["limits"]}


def vulkaninfo(choice, *options):
    environment = {**os.environ, "WAVEGRID_AS": choice}
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        environment.pop(name, None)
    command = [os.environ["WAVEGRID_VULKANINFO"], *options]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0 or re.search("wavegrid:|Loader Message", result.stderr):
        raise AssertionError(f"{command} as {choice} gave {result.returncode}: {result.stderr}")
    return result.stdout


class Device:
    def __init__(self, choice):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "device.json"
            vulkaninfo(choice, "--json", "--output", path)
            shown = json.loads(path.read_text())["capabilities"]["device"]
        self.extensions = set(shown["extensions"])
        self.features = {name for of in shown["features"].values() for name in of if of[name]}
        self.values = {name: of[name] for of in shown["properties"].values() for name in of}
        self.values |= self.values["limits"]
        self.families = [of["VkQueueFamilyProperties"] for of in shown["queueFamiliesProperties"]]


class Profiles(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.devices = {choice: Device(choice) for choice in ["", *WIDTHS, *PROFILES]}

    def test_vulkaninfo_runs_in_full_and_in_short(self):
        for choice in ["", *PROFILES]:
            name = self.devices[choice].values["deviceName"]
            for options in [], ["--summary"]:
                shown = vulkaninfo(choice, *options)
                self.assertRegex(shown, rf"deviceName += {re.escape(name)}\n")

    def test_it_is_a_gpu_for_compute_that_is_called_wavegrid_and_claims_no_conformance(self):
        for choice, device in self.devices.items():
            with self.subTest(choice):
                values = device.values
                self.assertRegex(values["deviceName"], "^wavegrid ")
                self.assertRegex(values["deviceType"], "(DISCRETE|INTEGRATED)_GPU$")
                self.assertEqual(values["apiVersion"] >> 12, 1 << 10 | 3)
                self.assertEqual(set(values["conformanceVersion"].values()), {0})
                self.assertEqual(
                    [family["queueFlags"] for family in device.families],
                    [["VK_QUEUE_COMPUTE_BIT", "VK_QUEUE_TRANSFER_BIT"]],
                )

    def test_it_has_the_profiles_vendor_limits_and_features(self):
        anywhere = set().union(*(device.features for device in self.devices.values()))
        for name in PROFILES:
            profile, device = read_profile(name), self.devices[name]
            with self.subTest(name):
                self.assertIn(profile["name"], device.values["deviceName"])
                self.assertEqual(device.values["vendorID"], int(profile["vendor_id"], 16))
                for ours, theirs in pairs(SAME):
                    self.assertEqual(device.values[theirs], profile["limits"][ours], theirs)
                self.assertLessEqual(set(profile["features"]) & anywhere, device.features)
                for optional in "shaderFloat16", "shaderFloat64", "shaderInt64":
                    self.assertEqual(optional in device.features, optional in profile["features"])

    def test_a_width_is_the_only_one(self):
        chosen = [(width, self.devices[width]) for width in WIDTHS] + [(16, Device("intel-xe@16"))]
        for width, device in chosen:
            for name in "subgroupSize", "minSubgroupSize", "maxSubgroupSize":
                self.assertEqual(device.values[name], int(width))

    def test_a_profile_may_be_a_file(self):
        profile = {"version": 1, "base": "adreno", "name": "Mine", "limits": {"max_buffers": 9}}
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(profile, file)
            file.flush()
            values = Device(file.name).values
        self.assertEqual(values["maxPerStageDescriptorStorageBuffers"], 9)
        self.assertEqual(values["vendorID"], 0x5143)

    def test_it_has_the_limits_that_vulkan_demands(self):
        for choice, device in self.devices.items():
            with self.subTest(choice):
                has_indexing = "descriptorIndexing" in device.features
                for name, least in pairs(LEAST + LEAST_WITH_INDEXING * has_indexing):
                    self.assertGreaterEqual(device.values[name], int(least), name)
                for name, most in pairs(MOST):
                    self.assertLessEqual(device.values[name], int(most), name)

    def test_it_has_what_vulkan_and_its_extensions_depend_on(self):
        of_instance = set(re.findall(r"(VK_\w+) +: extension", vulkaninfo("", "--summary")))
        for choice, device in self.devices.items():
            with self.subTest(choice):
                names = registry.CORE | of_instance | device.extensions | device.features
                needs = registry.demanded("feature", names)
                self.assertIn("maintenance4", needs)
                needs |= {registry.SOURCES[name].get("depends") for name in device.extensions}
                self.assertEqual([need for need in needs if not registry.holds(need, names)], [])


if __name__ == "__main__":
    unittest.main()
