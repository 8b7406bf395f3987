"""Reports, which print as text and show in a notebook as pages."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any

from . import _core
from ._errors import Error, InputError


class _Transcript:
    """Stands for the library's report in one that was pickled."""

    def __init__(self, text: str, json: str, page: str) -> None:
        self.text, self.json, self.page = text, json, page

    def to_text(self) -> str:
        return self.text

    def to_json(self) -> str:
        return self.json

    def to_html(self) -> str:
        return self.page


Native = _core.CheckReport | _core.ProfileReport | _core.Plan | _core.TuneReport | _Transcript


class Report:
    """What `plan`, `profile` and `tune` give.

    `report["key"]` reads `data`, which is what the command's `--json` prints.
    It pickles as its text, data and page.
    """

    def __init__(self, native: Native, page: Callable[[], str]) -> None:
        self._native = native
        self._page = page

    @functools.cached_property
    def data(self) -> dict[str, Any]:
        """All of the report, as plain values."""
        import json

        return dict(json.loads(self._native.to_json()))

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def to_html(self) -> str:
        """One page that loads nothing else."""
        return self._page()

    def __repr__(self) -> str:
        return self._native.to_text().rstrip("\n")

    def __reduce__(self) -> tuple[Any, ...]:
        copy = _Transcript(self._native.to_text(), self._native.to_json(), self.to_html())
        return type(self), (copy, copy.to_html)

    def _repr_html_(self) -> str:
        import html

        # A frame keeps the page's scripts and styles apart from the notebook's.
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(self.to_html())}" '
            'title="wavegrid" style="width:100%;height:44em;border:0;resize:vertical"></iframe>'
        )


class CheckReport(Report):
    """What `check` gives."""

    @property
    def ok(self) -> bool:
        """Whether no finding is an error."""
        return bool(self["ok"])

    @property
    def findings(self) -> list[dict[str, Any]]:
        """Errors first. Each has a "rule", "severity", "file", "line", "widths" and "message"."""
        return list(self["findings"])

    def save_baseline(self, path: str | os.PathLike[str]) -> None:
        """Writes a file that accepts these findings, for the `baseline` of a later check."""
        if not isinstance(self._native, _core.CheckReport):
            raise InputError(
                "a report that was pickled saves no baseline; save it where `check` ran"
            )
        self._native.save_baseline(os.fspath(path))


class CheckError(Error, AssertionError):
    """`check` found an error. The message is the report's text."""

    report: CheckReport | None = None


def tune_page(report: dict[str, Any]) -> str:
    """The variants as a table, with a bar for each time."""
    from html import escape

    variants = report["variants"]
    longest = max(each.get("median_ms") or 0 for each in variants) or 1
    rows = []
    for each in variants:
        size = "×".join(map(str, each["group_size"]))
        constants = ", ".join(f"{name}={value}" for name, value in each["constants"].items())
        cells = [size + (" (default)" if each["is_default"] else ""), str(each["width"]), constants]
        row = "".join(f"<td>{escape(cell)}" for cell in cells)
        if each["outcome"] == "timed":
            times = [each[f"{which}_ms"] for which in ("median", "least", "most")]
            row += "<td>{:.4g}<td>{:.4g} to {:.4g}".format(*times)
            row += f'<td><div style="width:{16 * times[0] / longest:.2f}em"></div>'
        else:
            row += f'<td colspan="3">{escape(each["outcome"])}: {escape(each["reason"])}'
        rows.append(f"<tr>{row}")
    notes = "".join(f"<p>{escape(note)}</p>" for note in report["notes"])
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>wavegrid tune</title>
<style>:root{{color-scheme:light dark}}body{{font:14px system-ui,sans-serif;background:Canvas}}
td,th{{padding:.2em .8em;text-align:left}}td div{{height:.8em;background:#3b82c4}}
tbody tr:first-child{{font-weight:bold}}</style>
<h2>{escape(report["kernel"])} on {escape(report["device"])}</h2>
<table><thead><tr><th>group size<th>width<th>constants<th>median ms<th>spread<th></thead>
<tbody>{"".join(rows)}</tbody></table>{notes}</html>"""
