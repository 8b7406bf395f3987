// The checker's findings.

const findingBadge = ({ severity, rule }) => h(`span.badge.${severity}`, `${severity}: ${rule}`);

function checkVerdict({ errors, warnings }) {
  if (errors + warnings === 0) return h("p.verdict.good", "✓ No findings");
  const parts = [errors > 0 && counted(errors, "error"), warnings > 0 && counted(warnings, "warning")];
  return h(`p.verdict.${errors ? "error" : "warning"}`, errors ? "✕ " : "! ", parts.filter(Boolean).join(", "));
}

/// Each width that was tried, struck out where the finding did not show.
function drawWidths(finding, tried) {
  const chip = (width) => finding.widths.includes(width) ?
    h("span.badge", { "data-width": width }, width) :
    h("s.badge.clear", { "data-width": width }, h("span.unseen", "not "), width);
  const all = [...new Set([...tried, ...finding.widths])].sort((a, b) => a - b);
  return finding.widths.length > 0 && h("p.widths", h("span.quiet", "at widths"), all.map(chip));
}

function drawFinding(finding, tried) {
  const isHere = (place) => isListed(place) && placeOf(place) === placeOf(finding);
  const where = (place) => jumpTo(place) ?? h("code", place.instruction || place.file + (place.line ? `:${place.line}` : ""));
  const note = (place) => (place.note || !isHere(place)) && h("p.quiet", !isHere(place) && [where(place), " "], prose(place.note));
  return h(`.callout.${finding.severity}`,
    h("p", findingBadge(finding), " ", h("b", prose(finding.message))),
    finding.locations.map(note),
    finding.notes.map((text) => h("p.quiet", prose(text))),
    finding.fix && h("p", h("b", "Fix: "), prose(finding.fix)),
    drawWidths(finding, tried),
    finding.count > 1 && h("small", `${number(finding.count)} times in one run`));
}

/// Puts findings on their lines, and returns the card that lists them all.
function placeFindings({ findings, coverage, accepted, silenced, errors, warnings }) {
  const leftOut = errors + warnings - findings.length;
  for (const place of coverage.unreached) markAt(place).unreached = true;
  const item = (finding) => {
    if (!isListed(finding)) return h("li", h(".text", drawFinding(finding, coverage.widths)));
    for (const place of finding.locations) markAt(place).tone ??= finding.severity;
    markAt(finding).callouts.push(drawFinding(finding, coverage.widths));
    return h(`li.${finding.severity}`, findingBadge(finding), h("span.text", prose(finding.message)),
      drawWidths(finding, coverage.widths), jumpTo(finding));
  };
  const facts = [
    `${counted(coverage.runs, "run")} at widths ${coverage.widths.join(", ")}`,
    accepted > 0 && `${number(accepted)} accepted by the baseline`,
    silenced > 0 && `${number(silenced)} silenced`,
  ];
  return card("findings", "Findings", facts.filter(Boolean).join(" · "),
    findings.length > 0 ? h("ul.rows", findings.map(item)) : h("p.quiet", "None, on the paths that this input takes."),
    leftOut > 0 && h("p.quiet", `${number(leftOut)} more are in the text and the JSON.`));
}
