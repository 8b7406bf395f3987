// One group, as threads in their places and as the lanes of its waves.

/// Neighbouring waves differ in shape as well as in colour.
const lane = (wave, title) => h(`span.lane.wave${wave % 6}`, { title });

function drawThreads(actual, size, width) {
  const [columns, rows, layers] = [elide(size[0], 32), elide(size[1], 32), elide(size[2], 4)];
  const thread = (...at) => {
    if (at.includes(null)) return h("span.lane.gap");
    if (at.some((i, axis) => i >= actual[axis])) return h("span.lane.absent", { title: "past the edge" });
    const index = (at[2] * actual[1] + at[1]) * actual[0] + at[0];
    const wave = Math.floor(index / width);
    return lane(wave, `thread (${at.slice(0, rankOf(size))}): wave ${wave}, lane ${index % width}`);
  };
  const layer = (z) => z === null ? h("span.gap", "⋯") :
    h("figure", h(".lanes", { "--columns": columns.length }, rows.map((y) => columns.map((x) => thread(x, y, z)))),
      size[2] > 1 && h("figcaption", `z = ${z}`));
  const across = Math.max(columns.length * layers.length, 1.5 * rows.length);
  return h(".threads", { "--cell": `${Math.max(8, Math.min(18, 260 / across))}px` }, layers.map(layer));
}

function drawWaves(threads, width) {
  const waves = Math.ceil(threads / width);
  const row = (wave) => {
    if (wave === null) return [h("span"), h("span.gap", `⋮ ${number(waves - 7)} more full waves`), h("span")];
    const busy = Math.min(width, threads - wave * width);
    const lanes = range(width).map((i) =>
      i < busy ? lane(wave, `wave ${wave}, lane ${i}`) : h("span.lane.idle", { title: "idle" }));
    return [
      h("span.tick", `wave ${number(wave)}`),
      h(".lanes", { "--columns": Math.min(width, 32) }, lanes),
      h(`span.tick.${busy < width ? "loss" : ""}`, `${busy}/${width}`),
    ];
  };
  return h(".waves", elide(waves, 8).map(row));
}

function drawGroup(id, title, actual, launch, width, ...controls) {
  const threads = product(actual);
  const waves = Math.ceil(threads / width);
  const idle = waves * width - threads;
  const summary = `${counted(threads, "thread")} in ${counted(waves, "wave")} of ${width}`;
  const loss = `${counted(idle, "idle lane")} of ${number(waves * width)}`;
  const isFlat = rankOf(launch.size) === 1;
  const absent = product(launch.size) - threads;
  return card(id, title, isFlat ? counted(threads, "thread") : `${shape(actual, launch.rank)} threads`,
    h(".picture", { role: "img", "aria-label": `${summary}; ${loss}` },
      !isFlat && drawThreads(actual, launch.size, width), drawWaves(threads, width)),
    h("ul.key",
      h("li", lane(0, false), waves > 1 && lane(1, false), summary),
      idle > 0 && h("li.loss", h("span.lane.idle"), loss),
      !isFlat && absent > 0 && h("li", h("span.lane.absent"), `${number(absent)} past the edge`)),
    controls);
}

/// The grid, a full group, and the edge group that is chosen.
function drawLaunch(launch, width) {
  const element = h(`.launch.rank${launch.rank}`);
  const labels = launch.edges.map((edge) => [shape(edge.size, launch.rank), h("small", counted(edge.count, "group"))]);
  const edges = labels.length > 1 && choice("edges", "Kind of edge group", labels, 0, show);
  function show(chosen) {
    const edge = launch.edges[chosen];
    const input = edges && edges.elements[chosen];
    const hadFocus = document.activeElement === input;
    if (input) input.checked = true;
    fill(element,
      drawGrid(launch, chosen, show),
      drawGroup("full-group", "A full group", launch.size, launch, width),
      edge && drawGroup("edge-group", "An edge group", edge.size, launch, width, edges));
    if (hadFocus) input.focus();
  }
  show(0);
  return element;
}
