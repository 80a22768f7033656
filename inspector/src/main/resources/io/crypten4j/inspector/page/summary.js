// The sentence that names the costliest layer, the run's totals, and the choice of link and graph.

/** The list of graphs holds the costliest ones and the one that is shown. */
const LISTED_GRAPHS = 200;

/** @returns {[string, string]} a headline and a hint, for a run without operations */
function emptyHeadline() {
  const { status, simulated } = view.state;
  if (!source.live || status === "finished" || status === "failed") return ["No operation was recorded.", ""];
  if (!simulated || status === "running") return ["Waiting for the first operation.", ""];
  return ["Nothing has run yet.", "Press Continue to run the program, or Step to do one operation. Add watchpoints to stop where the numbers go wrong."];
}

function drawHeadline() {
  const layer = costliestLayer(view.layers.values());
  if (!layer) {
    const [headline, hint] = emptyHeadline();
    fill(byId("headline"), headline);
    return fill(byId("headline-detail"), hint);
  }
  const { status, graphs } = view.state;
  const { noun } = METRICS[view.metric];
  const total = totalCost(view.layers.values());
  const scope = graphs.length > 1 ? "this graph's" : "the";
  if (total === 0) {
    fill(byId("headline"), `This graph has no ${noun}.`);
    return fill(byId("headline-detail"));
  }
  const name = linkButton(`layer-${layer.id}`, layerLabel(layer), () => select({ layer: layer.id }));
  name.title = layerName(layer);
  fill(byId("headline"), status === "finished" ? "The costliest layer is " : "The costliest layer so far is ", name);
  fill(
    byId("headline-detail"),
    `It takes ${formatShare(shareOf(costOf(layer), total))} of ${scope} ${noun}: ` +
      `about ${formatSeconds(estimatedSeconds(layer))}, ${plural(layer.rounds, "round")}, ` +
      `${formatBytes(layer.bytes)} between parties, ${formatBytes(layer.dealerBytes)} from the dealer.`,
  );
}

function drawTotals() {
  const { totals } = view.state;
  const figures = {
    Operations: formatCount(totals.operations),
    Rounds: formatCount(totals.rounds),
    "Parties send": formatBytes(totals.bytes),
    "Dealer sends": formatBytes(totals.dealerBytes),
    Measured: formatSeconds(totals.seconds),
    "Estimate on link": formatSeconds(estimatedSeconds(totals)),
  };
  const figure = ([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value));
  fill(byId("totals"), ...Object.entries(figures).map(figure));
}

function drawGraphChoice() {
  const { graphs } = view.state;
  const total = totalCost(graphs);
  const costliest = new Set(byCost(graphs).slice(0, LISTED_GRAPHS));
  const option = (graph) => {
    const runs = graph.runs > 1 ? `, ${plural(graph.runs, "run")}` : "";
    const share = formatShare(shareOf(costOf(graph), total));
    return html("option", { value: graph.id }, `${graph.title} (${share} of the cost${runs})`);
  };
  byId("graph-choice").hidden = graphs.length < 2;
  fill(byId("graphs"), ...graphs.filter((graph) => costliest.has(graph) || graph.id === view.graph).map(option));
  byId("graphs").value = view.graph;
}

/** @param {{rttMs: number, mbit: number}} link */
function startWithLink(link) {
  view.link = { ...link };
  for (const [id, field] of [["rtt", "rttMs"], ["mbit", "mbit"]]) {
    byId(id).value = link[field];
    byId(id).addEventListener("input", () => {
      if (!byId(id).validity.valid) return;
      view.link[field] = byId(id).valueAsNumber;
      attempt(refresh);
    });
  }
}

byId("graphs").addEventListener("change", () => {
  select({ graph: view.state.graphs.find((graph) => String(graph.id) === byId("graphs").value).id });
});
panels.push(drawHeadline, drawTotals, drawGraphChoice);
