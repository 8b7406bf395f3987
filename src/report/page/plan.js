// What the plan says of each GPU.

const figure = (value, name, detail, tone = "") =>
  h(`.figure.${tone}`, h("span.quiet", name), h("b", value), h("small", detail));

function planVerdict({ profiles }) {
  const refusing = profiles.filter((gpu) => gpu.limits_broken.length > 0).length;
  const all = counted(profiles.length, "GPU");
  if (refusing > 0) return h("p.verdict.error", `✕ Breaks a limit on ${refusing} of ${all}`);
  const improved = profiles.filter((gpu) => gpu.suggestions.length > 0).length;
  if (improved > 0) return h("p.verdict.warning", `! Better sizes for ${improved} of ${all}`);
  return h("p.verdict.good", `✓ Fits ${all}`);
}

function gpuLabel(gpu) {
  const lanes = gpu.limits_broken.length > 0 ? h("span.error", { title: "breaks a limit" }, "✕", h("span.unseen", " breaks a limit")) : h("span", percent(gpu.lane_use));
  return [h("b", gpu.title), h("span", h("small", h("span", `${gpu.width} lanes`), " ", lanes), meter(gpu.lane_use))];
}

function occupancyFigure({ occupancy, limits_broken: broken }) {
  if (!occupancy) return figure("–", "Occupancy", broken.length ? "the launch is refused" : "not known for this GPU");
  const bounds = occupancy.bound_by.join(" and ").replaceAll(/[_-]/g, " ");
  return figure(percent(occupancy.share), occupancy.is_estimate ? "Occupancy (estimate)" : "Occupancy",
    `${occupancy.waves} of ${occupancy.max_waves} waves, bound by ${bounds}`);
}

function drawFigures(gpu) {
  const lanes = gpu.waves_per_group * gpu.width;
  const needs = [
    gpu.shared_bytes > 0 && `${number(gpu.shared_bytes)} B shared`,
    gpu.registers > 0 && counted(gpu.registers, "register"),
  ];
  return h(".figures", { id: "figures" },
    figure(percent(gpu.lane_use), "Lanes with a thread", `${number(product(gpu.group_size))} of ${number(lanes)} in a full group`,
      gpu.lane_use < 1 ? "warning" : ""),
    figure(number(gpu.waves_per_group), "Waves a group", [`${gpu.width} lanes each`, ...needs].filter(Boolean).join(", ")),
    figure(number(gpu.groups), "Groups", counted(gpu.threads, "thread")),
    figure(number(gpu.edge_groups), "Edge groups", gpu.edge_groups ? `they lack ${counted(gpu.idle_threads, "thread")}` : "every group is whole"),
    occupancyFigure(gpu));
}

function drawSuggestion(gpu, better) {
  const change = (name, from, to) =>
    from !== undefined && to !== undefined && percent(from) !== percent(to) &&
    [h("small", `${name}: ${percent(from)} → ${percent(to)}`), meter(to)];
  return h("li",
    h(".text",
      h("b", `${shape(gpu.group_size)} → ${shape(better.group_size)}`),
      h("p", h("span.quiet", "Now: "), prose(better.problem)),
      h("p", h("span.quiet", "Then: "), prose(better.reason))),
    h(".text",
      change("Lanes with a thread, over the grid", gpu.grid_lane_use, better.grid_lane_use),
      change("Occupancy", gpu.occupancy?.share, better.occupancy?.share)),
    h("div", { "aria-hidden": true }, drawWaves(product(better.group_size), gpu.width)));
}

function drawPlan(gpu, plan) {
  return [
    gpu.limits_broken.length > 0 && card("limits", `${gpu.title} refuses this launch`, null,
      gpu.limits_broken.map((text) => h(".callout.error", h("p", prose(text))))),
    drawFigures(gpu),
    drawLaunch(launchOf(gpu), gpu.width),
    gpu.suggestions.length > 0 && card("sizes", `Better sizes for ${gpu.title}`,
      !plan.group_size_is_open && "the kernel fixes its size, so these need an edit",
      h("ul.sizes", gpu.suggestions.map((better) => drawSuggestion(gpu, better)))),
    gpu.notes.map((text) => h("p.quiet", prose(text))),
  ];
}
