"""The driver as a shared library: what it exports and needs, and the commands that loaders find."""

import json
import os
import re
import subprocess
import unittest
from ctypes import CDLL, CFUNCTYPE, Structure, addressof, byref, c_char, c_char_p, c_float, c_int
from ctypes import c_uint32 as u32
from ctypes import c_void_p as handle
from pathlib import Path

import registry

MANIFEST = Path(os.environ["VK_DRIVER_FILES"])
LIBRARY = MANIFEST.parent / json.loads(MANIFEST.read_text())["ICD"]["library_path"]
OF_DEVICE = registry.commands_of("VkDevice", "VkQueue", "VkCommandBuffer")
OF_DEVICE.remove("vkGetDeviceGroupSurfacePresentModesKHR")  # newer loaders answer for it themselves


def objdump(option):
    return subprocess.check_output([os.environ["WAVEGRID_OBJDUMP"], option, LIBRARY], text=True)


class Linkage(unittest.TestCase):
    def test_it_exports_only_the_loaders_entry_points(self):
        lines = re.findall(r"^[0-9a-f]{16} .*", objdump("--dynamic-syms"), re.MULTILINE)
        self.assertEqual(
            {line.split()[-1] for line in lines if "*UND*" not in line and line[17] != "l"},
            {
                "vk_icdGetInstanceProcAddr",
                "vk_icdGetPhysicalDeviceProcAddr",
                "vk_icdNegotiateLoaderICDInterfaceVersion",
            },
        )

    def test_it_needs_only_the_c_runtime(self):
        needed = set(re.findall(r"NEEDED\s+(\S+)\.so", objdump("--private-headers")))
        allowed = {"libc", "libm", "libdl", "libpthread", "libgcc_s"}
        if sanitizers := {name for name in needed if name.endswith("san")}:
            allowed |= sanitizers | {"libstdc++"}
        self.assertIn("libc", needed)
        self.assertEqual({name for name in needed - allowed if not name.startswith("ld-")}, set())


def structure(*members):
    """A C structure, in which an int has 32 bits and anything else is pointed to."""
    values = [u32(m) if isinstance(m, int) else handle(m and addressof(m)) for m in members]
    fields = [(f"m{i}", type(value)) for i, value in enumerate(values)]
    made = type("Made", (Structure,), {"_fields_": fields})(*values)
    made.kept = members
    return made


def names_of(names):
    return (c_char_p * (len(names) + 1))(*(name.encode() for name in names))


class Commands(unittest.TestCase):
    loader = os.environ["WAVEGRID_VULKAN_LOADER"]

    def setUp(self):
        self.vk = CDLL(self.loader)
        self.vk.vkGetDeviceProcAddr.restype = handle
        self.instance, self.gpu = handle(), handle()
        self.of_instance = self.extensions(self.vk.vkEnumerateInstanceExtensionProperties)
        self.of_instance &= {"VK_EXT_debug_utils", "VK_KHR_get_physical_device_properties2"}
        application = structure(0, None, None, 0, None, 0, 1 << 22 | 3 << 12)
        names = names_of(self.of_instance)
        info = structure(1, None, 0, application, 0, None, len(self.of_instance), names)
        self.assertEqual(self.vk.vkCreateInstance(byref(info), None, byref(self.instance)), 0)
        self.addCleanup(self.vk.vkDestroyInstance, self.instance, None)
        found = self.vk.vkEnumeratePhysicalDevices(self.instance, byref(u32(1)), byref(self.gpu))
        self.assertEqual(found, 0)
        self.offered = self.extensions(self.vk.vkEnumerateDeviceExtensionProperties, self.gpu)

    def extensions(self, function, *owner):
        count, properties = u32(256), (c_char * 260 * 256)()
        self.assertEqual(function(*owner, None, byref(count), properties), 0)
        return {item.value.decode() for item in properties[: count.value]}

    def check_device(self, enabled):
        """Exactly the commands of Vulkan 1.3 and of those extensions are found."""
        queues = structure(2, None, 0, 0, 1, (c_float * 1)(1))
        info = structure(3, None, 0, 1, queues, 0, None, len(enabled), names_of(enabled), None)
        device = handle()
        self.assertEqual(self.vk.vkCreateDevice(self.gpu, byref(info), None, byref(device)), 0)
        found = {name for name in OF_DEVICE if self.vk.vkGetDeviceProcAddr(device, name.encode())}
        self.vk.vkDestroyDevice(device, None)
        wanted = registry.demanded("command", registry.CORE | self.of_instance | enabled)
        self.assertEqual(found, wanted & OF_DEVICE)

    def test_with_no_extension(self):
        self.check_device(set())

    def test_with_every_extension(self):
        self.assertIn("VK_KHR_16bit_storage", self.offered)
        self.check_device(self.offered)

    def test_with_each_extension_alone(self):
        for name in self.offered:
            with self.subTest(name):
                self.check_device({name})

    def test_the_driver_itself_has_those_of_a_physical_device(self):
        # The loader would stand in for some that are missing.
        driver = CDLL(LIBRARY)
        find = driver.vk_icdGetInstanceProcAddr
        find.restype = handle
        listing = find(None, b"vkEnumerateInstanceExtensionProperties")
        own = self.extensions(CFUNCTYPE(c_int, handle, handle, handle)(listing))
        wanted = registry.demanded("command", registry.CORE | own | self.offered)
        wanted &= registry.commands_of("VkPhysicalDevice")
        self.assertIn("vkGetPhysicalDeviceProperties2KHR", wanted)
        self.assertEqual({name for name in wanted if not find(None, name.encode())}, set())


SYSTEM_LOADERS = sorted(Path("/usr/lib").glob(f"{os.uname().machine}-*/libvulkan.so.1"))
OLDER = os.environ.get("WAVEGRID_TEST_LOADER") or next(iter(SYSTEM_LOADERS), None)


@unittest.skipUnless(OLDER, "the system has no Vulkan loader of its own")
class CommandsOfTheSystemsLoader(Commands):
    loader = OLDER


if __name__ == "__main__":
    unittest.main()
