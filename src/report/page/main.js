// Puts the page together. `check`, `counts` and `plan` are what the commands write with --json.

const report = JSON.parse(document.getElementById("report").textContent);
const { command, check, counts, plan } = report;

function drawHeading() {
  const verdict = check ? checkVerdict(check) : command === "profile" ? profileVerdict(counts) : planVerdict(plan);
  const launch = plan && `${shape(plan.grid.count)} ${plan.grid.unit}`;
  const name = plan?.kernel || report.sources[0]?.file || counts?.launches[0]?.kernel;
  const title = name?.split(/[/\\]/).pop() || launch || "Report";
  document.title = visible(`${title} · wavegrid ${command}`);
  const sizes = new Set(plan?.profiles.map((gpu) => shape(gpu.group_size)));
  const groups = sizes.size === 1 ? `groups of ${[...sizes][0]}` : "groups of the size that each GPU would get";
  return h("header.top",
    h("div", h("p.brand", `wavegrid ${command}`), h("h1", title), plan && h("p.quiet", name ? `${launch}, in ${groups}` : `in ${groups}`)),
    verdict);
}

/// The switch, and all that follows it.
function drawGpus() {
  if (!plan?.profiles.length) {
    const launch = counts?.launches[0];
    return launch && drawLaunch(launchOf(launch), launch.width);
  }
  const view = h("div", { id: "gpu-view" });
  // It opens on the GPU that was counted, else on the one of which there is most to tell.
  const telling = [
    (gpu) => gpu.limits_broken.length,
    (gpu) => gpu.occupancy && gpu.suggestions.length,
    (gpu) => gpu.suggestions.length,
    (gpu) => gpu.occupancy,
  ];
  const first = [countedGpu(), ...telling.map((test) => plan.profiles.findIndex(test)), 0].find((index) => index >= 0);
  const show = (index) => {
    const gpu = plan.profiles[index];
    fill(view,
      counts && index !== countedGpu() &&
        h("p.loss", { id: "other-gpu" }, `This is the plan for ${gpu.title}. The lines of the source are still ${countedAs(counts)}.`),
      drawPlan(gpu, plan));
  };
  show(first);
  return [choice("gpus", "GPU", plan.profiles.map(gpuLabel), first, show), view];
}

if (counts) shadeLines(counts);
const summary = check ? placeFindings(check) : command === "profile" && placeCounts(counts);
const caption = counts && `shaded where lanes are idle; ${countedAs(counts)}`;
const notes = [...report.notes, ...((check ?? counts)?.notes ?? [])];
fill(document.querySelector("main"),
  drawHeading(), summary, drawGpus(),
  report.sources.map((source) => drawSource(source, caption)),
  notes.map((text) => h("p.quiet", "Note: ", prose(text))));
