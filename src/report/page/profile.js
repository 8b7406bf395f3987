// The profiler's counters and advice.

/// The GPU of the plan that the counts were taken as, or -1.
function countedGpu() {
  const { profile, launches } = report.counts ?? { launches: [] };
  const id = profile === "nvidia" ? "nvidia-hopper" : profile;
  const isNamed = (gpu) => [gpu.name, gpu.title].includes(id);
  return (report.plan?.profiles ?? []).findIndex((gpu) => isNamed(gpu) && gpu.width === (launches[0] ?? gpu).width);
}

function countedAs({ profile, launches, sampled }) {
  const title = report.plan?.profiles[countedGpu()]?.title ?? profile;
  const widths = [...new Set(launches.map((launch) => launch.width))].join(" and ");
  return `counted as ${title}${widths && ` at width ${widths}`}${sampled ? ", on a sample of the groups" : ""}`;
}

const bankPasses = (counts) => counts.bank_passes / counts.shared_requests;

/// For a line's margin. What wastes work is marked.
function countersOf(line) {
  const counter = (text, wastes) => (wastes ? h("span.loss", "▲ ", text) : h("span", text));
  return [
    line.divergent_branches > 0 && counter(`${percent(line.divergent_branches / line.branches)} diverge`, true),
    line.skipped_blocks > 0 && counter(`${number(line.skipped_blocks)} blocks skipped`),
    line.requests > 0 && counter(`${counted(line.sectors_per_request, "sector")}/request`, line.sectors > 1.5 * line.least_sectors),
    line.shared_requests > 0 && counter(line.bank_conflicts ? `${number(bankPasses(line))} bank passes` : "no bank conflict", line.bank_conflicts),
    line.atomics > 0 && counter(counted(line.atomics, "atomic")),
    line.repeated_atomics > 0 && counter(`up to ${line.most_on_one_address} on one address`, true),
  ].filter(Boolean);
}

function drawTotals(totals) {
  const ratio = (part, whole) => (whole ? number(part / whole) : "–");
  return h(".figures",
    figure(percent(totals.active_lanes), "Active lanes", `over ${counted(totals.instructions, "instruction")}`),
    figure(totals.branches ? percent(totals.divergent_branches / totals.branches) : "–", "Divergent branches",
      `${number(totals.divergent_branches)} of ${number(totals.branches)}`),
    figure(ratio(totals.sectors, totals.requests), "Sectors a request",
      totals.requests ? `${ratio(totals.least_sectors, totals.requests)} would do` : "no buffer is accessed"),
    figure(number(totals.bank_conflicts), "Bank conflicts", `in ${counted(totals.shared_requests, "request")}`),
    figure(number(totals.atomics), "Atomics", `${number(totals.repeated_atomics)} repeat an address in a wave`));
}

function profileVerdict({ advice }) {
  return advice.length ? h("p.verdict.advice", `${counted(advice.length, "change")} worth making`) : h("p.verdict.good", "✓ No change to advise");
}

function shadeLines({ lines }) {
  for (const line of lines) markAt(line).use = line.active_lanes;
}

/// Puts counters and advice on their lines, and returns the card that sums them up.
function placeCounts(counts) {
  for (const line of counts.lines) markAt(line).counts = countersOf(line);
  const item = (advice) => {
    const badge = () => h("span.badge.advice", advice.kind);
    const callout = h(".callout.advice", h("p", badge(), " ", h("b", prose(advice.message))), h("p", h("b", "Fix: "), prose(advice.fix)));
    if (!isListed(advice)) return h("li", h(".text", callout));
    markAt(advice).tone = "advice";
    markAt(advice).callouts.push(callout);
    return h("li", badge(), h("span.text", prose(advice.message)), jumpTo(advice));
  };
  return card("counts", "The run", `${countedAs(counts)}; counts, not times`,
    drawTotals(counts.totals), counts.advice.length > 0 && h("ul.rows", counts.advice.map(item)));
}
