// The grid of groups. Only its first and last groups are drawn, so its size does not matter.

/// Sorts the groups by their size. `axes` has a bit for each axis along which they are cut short.
function launchOf({ group_size: size, group_count: groups, last_group_size: last }) {
  const ragged = size.map((full, axis) => groups[axis] > 0 && last[axis] < full);
  const region = (axes) => {
    const cut = (axis) => Boolean((axes >> axis) & 1);
    return {
      axes,
      size: size.map((full, axis) => (cut(axis) ? last[axis] : full)),
      count: product(groups.map((count, axis) => (cut(axis) ? +ragged[axis] : count - ragged[axis]))),
    };
  };
  const edges = range(7, 1).map(region).filter((edge) => edge.count > 0);
  const rank = Math.max(rankOf(groups), rankOf(size));
  return { size, groups, last, ragged, rank, full: region(0), edges };
}

function drawLayer(launch, z, most, chosen, choose) {
  const { groups, size, last, ragged, rank } = launch;
  const [columns, rows] = [elide(groups[0], most[0]), elide(groups[1], most[1])];
  const cell = (x, y) => {
    if (x === null || y === null) return h("span.gap", x === y ? "⋱" : x === null ? "⋯" : "⋮");
    const at = [x, y, z];
    const axes = at.reduce((bits, i, axis) => bits | (ragged[axis] && i === groups[axis] - 1) << axis, 0);
    const actual = size.map((full, axis) => ((axes >> axis) & 1 ? last[axis] : full));
    const title = `group (${at.slice(0, rank)}): ${shape(actual, rank)} threads`;
    if (!axes) return h("span.group", { title });
    const edge = launch.edges.findIndex((each) => each.axes === axes);
    const [across, down] = actual.map((count, axis) => count / size[axis]);
    return h(`span.group.edge.${edge === chosen ? "chosen" : ""}`, {
      title, "--across": across, "--down": down, onclick: () => choose(edge),
    });
  };
  const tick = (i, count) => (i === 0 || i === count - 1 ? number(i) : "");
  const aspect = rank === 1 ? 1 : Math.min(2, Math.max(0.75, size[0] / size[1]));
  return h(".layer", { "--columns": columns.length, "--aspect": aspect },
    h("span"), columns.map((x) => h(`span.tick.x.${x > 99 ? "last" : ""}`, tick(x, groups[0]))),
    rows.map((y) => [h("span.tick", rank > 1 && tick(y, groups[1])), columns.map((x) => cell(x, y))]));
}

function drawGrid(launch, chosen, choose) {
  const { groups, rank, ragged, last, size, full } = launch;
  const total = product(groups);
  if (total === 0) return card("grid", "The grid", null, h("p.quiet", "It is empty: no group runs."));
  const wide = innerWidth > 700;
  const most = [[wide ? 24 : 10, 1], [12, 9], [wide ? 12 : 7, 6]][rank - 1];
  // All layers but a ragged last one look alike.
  const alike = groups[2] - ragged[2];
  const layer = (from, to) =>
    h(`figure.${to > from ? "stack" : ""}`, drawLayer(launch, from, most, chosen, choose),
      rank === 3 && h("figcaption", to > from ? `z = 0 to ${number(to)}` : `z = ${number(to)}`,
        to === alike && `, only ${last[2]} of ${size[2]} deep`));
  const edges = total - full.count;
  const label = `${counted(full.count, "full group")} and ${counted(edges, "edge group")}`;
  return card("grid", "The grid", `${shape(groups, rank)} ${total === 1 ? "group" : "groups"}`,
    h(".layers", { role: "img", "aria-label": label },
      alike > 0 && layer(0, alike - 1), ragged[2] && layer(alike, alike)),
    h("ul.key",
      h("li", h("span.group"), counted(full.count, "full group")),
      edges > 0 && h("li", h("span.group.edge", { "--across": 0.5, "--down": 1 }),
        `${number(edges)} cut short by the edge`)));
}
