// The costliest layers, with their shares.

const RANKED = 7;

/** @type {(layer: Layer) => HTMLElement} A long path is cut before its last two levels. */
function layerLabel({ path }) {
  const start = path.slice(0, -2).map((part) => `${part}/`).join("");
  const end = html("span", { class: "clipped keeps-end" }, html("bdi", {}, path.slice(-2).join("/")));
  return html("span", { class: "path" }, html("span", { class: "clipped quiet" }, start), end);
}

/**
 * @param {Layer} layer
 * @param {number} total the cost of all layers
 * @param {number} highest the cost that fills a bar
 * @returns {HTMLElement}
 */
function rankingEntry(layer, total, highest) {
  const share = shareOf(costOf(layer), total);
  const attributes = {
    type: "button",
    title: layerName(layer),
    "data-key": layer.id,
    "aria-current": layer.id === view.node?.layer,
    click: () => select({ layer: layer.id }),
  };
  const button = html(
    "button",
    attributes,
    layerLabel(layer),
    html("span", { class: "amount" }, formatCost(costOf(layer))),
    html("span", { class: "share" }, formatShare(share)),
    meter(shareOf(costOf(layer), highest)),
  );
  return html("li", {}, button);
}

function drawRanking() {
  const labels = Object.fromEntries(Object.entries(METRICS).map(([key, metric]) => [key, metric.label]));
  fillSwitch(byId("metrics"), labels, view.metric, (metric) => {
    view.metric = metric;
    attempt(refresh);
  });
  const total = totalCost(view.layers.values());
  const ranked = byCost(view.layers.values()).slice(0, RANKED);
  const entries = ranked.map((layer) => rankingEntry(layer, total, costOf(ranked[0])));
  fill(byId("ranking"), ...entries, entries.length === 0 && html("li", { class: "empty" }, "Layers appear here as they run."));
}

panels.push(drawRanking);
