#!/usr/bin/env python3
"""Writes the tables that src/driver/registry.hpp declares, from Khronos's vk.xml."""

from __future__ import annotations

import sys
from collections import defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element, parse

KINDS = {"VkPhysicalDeviceFeatures2": "features", "VkPhysicalDeviceProperties2": "properties"}


def is_vulkan(element: Element, key: str = "api") -> bool:
    return "vulkan" in element.get(key, "vulkan").split(",")


def find_providers(registry: Element, extensions: list[Element]) -> dict[str, list[str]]:
    """For each type and command, the versions and extensions that bring it."""
    providers = defaultdict(list)
    for source in [*filter(is_vulkan, registry.findall("feature")), *extensions]:
        number = source.get("number", "")
        name = f"VK_VERSION_{number.replace('.', '_')}" if "." in number else source.attrib["name"]
        items = source.findall("require/type")
        for block in source.findall("require"):
            # A command that also needs another extension is that one's.
            if "VK_VERSION_" in block.get("depends", "VK_VERSION_1_0"):
                items += block.findall("command")
        for item in items:
            providers[item.attrib["name"]].append(name)
    for alias in registry.findall("types/type[@alias]"):
        providers[alias.attrib["alias"]] += providers[alias.attrib["name"]]
    return providers


def structures(registry: Element, providers: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    lists, rows = [], []
    for struct in registry.findall("types/type[@category='struct']"):
        name = struct.attrib["name"]
        kind = KINDS.get(struct.get("structextends", "").split(",")[0])
        members = list(filter(is_vulkan, struct.findall("member")))
        tag = members[0].get("values") if members else None
        if name == "VkPhysicalDeviceFeatures":
            kind, tag = "features", "VK_STRUCTURE_TYPE_MAX_ENUM"
        if not kind or not providers[name]:
            continue
        names = [member.findtext("name") for member in members]
        cells = [
            f'{{"{member}", offsetof({name}, {member}), sizeof({name}::{member})}}'
            for member in names
            if member not in ("sType", "pNext")
        ]
        lists.append(f"constexpr Member of_{name}[] = {{{', '.join(cells)}}};")
        rows.append(f'{{{tag}, Structure::{kind}, "{" ".join(providers[name])}", of_{name}}}')
    return lists, rows


def commands(registry: Element, providers: dict[str, list[str]]) -> list[str]:
    listed = list(filter(is_vulkan, registry.findall("commands/command")))
    first = {command.findtext("proto/name"): command.findtext("param/type") for command in listed}
    rows = []
    for command in listed:
        name = command.findtext("proto/name") or command.attrib["name"]
        of_device = first[command.get("alias", name)] in ("VkDevice", "VkQueue", "VkCommandBuffer")
        if providers[name]:
            rows.append(f'{{"{name}", {str(of_device).lower()}, "{" ".join(providers[name])}"}}')
    return rows


def table(row_type: str, function: str, rows: list[str]) -> str:
    body = "".join(f"    {row},\n" for row in rows)
    return (
        f"std::span<const {row_type}> {function}() {{\n"
        f"  static constexpr {row_type} rows[] = {{\n{body}  }};\n  return rows;\n}}"
    )


def main() -> None:
    registry = parse(sys.argv[1]).getroot()
    extensions = [
        extension
        for extension in registry.findall("extensions/extension")
        if is_vulkan(extension, "supported") and "platform" not in extension.attrib
    ]
    providers = find_providers(registry, extensions)
    lists, rows = structures(registry, providers)
    versions = [
        f'{{"{extension.attrib["name"]}", {enum.attrib["name"]}}}'
        for extension in extensions
        for enum in extension.findall("require/enum[@value]")
        if enum.attrib["name"].endswith("_SPEC_VERSION")
    ]
    parts = [
        '#include "driver/registry.hpp"',
        "namespace wavegrid::driver::registry {",
        *lists,
        table("Structure", "structures", rows),
        table("Command", "commands", commands(registry, providers)),
        table("Extension", "extensions", versions),
        "}\n",
    ]
    Path(sys.argv[2]).write_text("\n".join(parts))


if __name__ == "__main__":
    main()
