"""What Khronos's vk.xml demands of a device. The driver's own tables play no part in this."""

import os
import re
from xml.etree.ElementTree import parse

ROOT = parse(os.environ["WAVEGRID_VULKAN_REGISTRY"]).getroot()


def is_vulkan(element, key="api"):
    return "vulkan" in element.get(key, "vulkan").split(",")


VERSIONS = [version for version in ROOT.findall("feature") if is_vulkan(version)]
CORE = {version.get("name") for version in VERSIONS if version.get("number") <= "1.3"}
EXTENSIONS = [item for item in ROOT.findall("extensions/extension") if is_vulkan(item, "supported")]
SOURCES = {source.get("name"): source for source in VERSIONS + EXTENSIONS}


def holds(condition, names):
    """Whether a `depends` expression is true. A feature in it counts without its structure."""
    text = re.sub(r"[\w:]+", lambda name: str(name[0].split("::")[-1] in names), condition or "")
    return eval(text.replace("+", " and ").replace(",", " or ") or "True")


def demanded(tag, names):
    """The commands or features that those versions, extensions and features bring with them."""
    return {
        item.get("name")
        for name in names & SOURCES.keys()
        for block in SOURCES[name].findall("require")
        if is_vulkan(block) and holds(block.get("depends"), names)
        for item in block.findall(tag)
    }


def commands_of(*handles):
    """Those whose first parameter has one of these types."""
    listed = [command for command in ROOT.findall("commands/command") if is_vulkan(command)]
    first = {command.findtext("proto/name"): command.findtext("param/type") for command in listed}
    first |= {item.get("name"): first[item.get("alias")] for item in listed if item.get("alias")}
    return {name for name, handle in first.items() if handle in handles}
