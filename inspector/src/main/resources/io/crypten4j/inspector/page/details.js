// All that is known about the selected operation.

const LISTED_INPUTS = 8;

let detailed = "";

/** @typedef {[string, ...Child[]]|false} Fact a label and its content, or false to leave it out */

/** @type {(node: Operation) => Fact[]} */
function structureFacts(node) {
  const input = ({ node: index, shape, secret }, position) =>
    html(
      "div",
      {},
      index !== null && linkButton(`input-${position}`, `#${index}`, () => select({ node: index })),
      `${formatShape(shape)}, ${secret ? "secret" : "public"}`,
    );
  const more = node.inputs.length - LISTED_INPUTS;
  const type = [formatShape(node.shape), node.dtype?.toLowerCase(), node.bits > 0 && plural(node.bits, "fractional bit")];
  return [
    ["Layer", layerName(view.layers.get(node.layer))],
    node.line && ["Source", node.line],
    node.call && node.call !== node.op && ["Part of", node.call],
    node.inputs.length > 0 && ["Inputs", ...node.inputs.slice(0, LISTED_INPUTS).map(input), more > 0 && `and ${formatCount(more)} more`],
    node.shape && ["Result", type.filter(Boolean).join(", ")],
    node.users.length > 0 && ["Used by", ...node.users.map((index) => linkButton(`user-${index}`, `#${index}`, () => select({ node: index })))],
  ];
}

/** @type {(node: Operation) => Fact[]} */
function costFacts(node) {
  const runs = view.state.graphs.find((graph) => graph.id === view.graph)?.runs;
  return [
    ["Traffic", `${plural(node.rounds, "round")}, ${formatBytes(node.bytes)}; dealer ${formatBytes(node.dealerBytes)}`],
    ["Time", `${formatSeconds(node.seconds)}; about ${formatSeconds(estimatedSeconds(node))} on the link`],
    runs > 1 && ["Runs", `${formatCount(runs)}. Costs are sums, range and error the worst, values the latest.`],
  ];
}

/** @type {(stats: Record<string, any>) => Fact[]} */
function precisionFacts({ min, max, headroom, error, ownError, zeroed, masked }) {
  const room = headroom < 0 ? `${formatBits(headroom)}: overflowed` : `${formatBits(headroom)} before overflow`;
  return [
    ["Range", `${formatNumber(min, 4)} to ${formatNumber(max, 4)}`],
    headroom !== null && ["Bits left", html("span", { class: headroomClass(headroom) }, room)],
    ["Largest error", `${formatNumber(error, 2)}; this operation alone ${formatNumber(ownError, 2)}`],
    zeroed > 0 && ["Rounded to 0", `${formatShare(zeroed)} of the non-zero values`],
    masked > 0 && ["Masked", `${plural(masked, "infinite value")}, left out of these figures`],
  ];
}

function drawDetails() {
  const { node } = view;
  if (!node) return fill(byId("details"), emptyNote("Select an operation to see its details."));
  if (detailed !== selectionKey()) byId("details-panel").scrollTop = 0;
  detailed = selectionKey();
  const { stats } = node;
  const facts = [...structureFacts(node), ...costFacts(node), ...(stats ? precisionFacts(stats) : [])];
  const entry = ([label, ...content]) => [html("dt", {}, label), html("dd", {}, ...content)];
  const alarm = (text) => html("p", { class: "alarm" }, text);
  fill(
    byId("details"),
    html("div", { class: "heading" }, html("h2", {}, `#${node.index} ${node.op}`), html("span", { class: "quiet" }, node.phase)),
    stats?.overflow && alarm(stats.overflow),
    stats?.outsideDomain > 0 && alarm(`${plural(stats.outsideDomain, "input value")} outside this function's domain.`),
    html("dl", { class: "facts padded" }, ...facts.filter(Boolean).flatMap(entry)),
    view.state.simulated && !node.shape && emptyNote("This operation gives no tensor to look at."),
    !view.state.simulated && emptyNote("A real session shows no values. Run it with the simulate protocol to see them."),
  );
}

panels.push(drawDetails);
