// The source, with what other parts have to say about each line.

/// By file and line: `use` of the lanes from 0 to 1, `unreached`, `counts` for the margin, and
/// `callouts` with their `tone`.
const marks = new Map();
const placeOf = ({ file, line }) => `${line}:${file}`;
const rowsByPlace = new Map();
const isListed = (place) =>
  report.sources.some(({ file, lines }) => file === place.file && lines.some(([line]) => line === place.line));

function markAt(place) {
  if (!marks.has(placeOf(place))) marks.set(placeOf(place), { counts: [], callouts: [] });
  return marks.get(placeOf(place));
}

/// A button, since in a frame's srcdoc a link to a fragment would load the outer page.
function jumpTo(place) {
  if (!isListed(place)) return null;
  const label = report.sources.length > 1 ? `${place.file.split(/[/\\]/).pop()}:${place.line}` : `line ${place.line}`;
  return h("button", { onclick: () => rowsByPlace.get(placeOf(place)).focus() }, label);
}

function highlight(code) {
  const parts = code.split(
    /(\/\/.*|\b(?:if|else|for|while|do|switch|case|return|break|continue|let|var|const|struct|void|import|uniform|shared|groupshared|layout|buffer)\b)/);
  return parts.map((part, i) => (i % 2 ? h(part.startsWith("//") ? "span.comment" : "span.keyword", part) : part));
}

function drawLine(file, line, code) {
  const { use, unreached, tone, counts = [], callouts = [] } = marks.get(placeOf({ file, line })) ?? {};
  const row = h(`.row.${tone ? `flagged.${tone}` : ""}.${unreached ? "unreached" : ""}`,
    { tabindex: -1, "data-line": line, "--idle": 1 - (use ?? 1) },
    h("span.number", line),
    h("span.use", use !== undefined ? [meter(use), percent(use), h("span.unseen", " of lanes")] :
      unreached && h("span.quiet", "not run")),
    h("code", highlight(code)),
    counts.length > 0 && h("span.counts", counts));
  rowsByPlace.set(placeOf({ file, line }), row);
  return [row, callouts];
}

function drawSource({ file, lines, line_count: count }, caption) {
  const skipped = (from, to) => to >= from &&
    h(".skipped", to === from ? `⋯ line ${number(to)} is not shown` : `⋯ lines ${number(from)} to ${number(to)} are not shown`);
  const isShaded = lines.some(([line]) => {
    const mark = marks.get(placeOf({ file, line }));
    return mark?.use !== undefined || mark?.unreached;
  });
  return card(false, file, isShaded && caption,
    h(`.listing.${isShaded ? "shaded" : ""}`,
      lines.map(([line, code], i) => [skipped(i ? lines[i - 1][0] + 1 : 1, line - 1), drawLine(file, line, code)]),
      skipped((lines.at(-1)?.[0] ?? 0) + 1, count)));
}
