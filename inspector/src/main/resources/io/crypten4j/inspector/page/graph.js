// Draws a piece of the graph: what surrounds the selected operation, or its layer.

const GRAPH_MODES = { around: "Neighbours", layer: "Whole layer" };
const DRAWN_NODES = 25;
const NEIGHBOUR_DEPTH = 3;
const SMALLEST_SCALE = 0.7;

const drawing = { mode: "around", from: 0, layer: "", centred: "", turn: turns() };

/**
 * @param {Operation[]} start
 * @param {number} depth how many edges to follow, up to inputs and down to users
 * @returns {Promise<Operation[]>} the start and at most DRAWN_NODES more, in order
 */
async function withNeighbours(start, depth) {
  const { graph } = view;
  const found = new Map(start.map((node) => [node.index, node]));
  const fetchNew = async (indices) => {
    const room = start.length + DRAWN_NODES - found.size;
    const fresh = [...new Set(indices)].filter((index) => index !== null && !found.has(index)).slice(0, room);
    const nodes = (await Promise.all(fresh.map((index) => loadNode(graph, index)))).filter(Boolean);
    for (const node of nodes) found.set(node.index, node);
    return nodes;
  };
  let [upper, lower] = [start, start];
  for (let level = 0; level < depth; level++) {
    upper = await fetchNew(upper.flatMap((node) => node.inputs.map((input) => input.node)));
    lower = await fetchNew(lower.flatMap((node) => node.users));
  }
  return [...found.values()].sort((a, b) => a.index - b.index);
}

/** @type {(edge: Edge) => SVGElement} */
function drawEdge({ route }) {
  const [first, ...rest] = route;
  let path = `M${first.x},${first.y + BOX.height}`;
  let previous = first.x;
  for (const slot of rest) {
    // Edges from either side arrive at their own side of a box.
    const x = slot.x + Math.max(-slot.width / 3, Math.min(slot.width / 3, (previous - slot.x) / 3));
    const middle = slot.y - BOX.gapY / 2;
    path += `C${previous},${middle} ${x},${middle} ${x},${slot.y}${slot.node ? "" : `v${BOX.height}`}`;
    previous = x;
  }
  const near = [first, rest.at(-1)].some((slot) => slot.node.index === view.node.index);
  return svg("path", { class: classes("edge", near && "near"), d: path, "marker-end": "url(#arrow)" });
}

/** @type {(slot: Slot, highest: number) => SVGElement} */
function drawBox({ node, x, y }, highest) {
  const layer = layerName(view.layers.get(node.layer));
  const label = `#${node.index} ${node.op} in ${layer}, ${formatShape(node.shape)}`;
  const choose = () => select({ node: node.index });
  const attributes = {
    class: classes("node", node.index === view.node.index && "selected", node.layer !== view.node.layer && "outside", hasAlert(node) && "alert"),
    transform: `translate(${x - BOX.width / 2},${y})`,
    role: "button",
    tabindex: 0,
    "aria-label": label,
    "data-key": node.index,
    click: choose,
    keydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose();
    },
  };
  return svg(
    "g",
    attributes,
    svg("title", {}, label),
    svg("rect", { class: "box", width: BOX.width, height: BOX.height, rx: 5 }),
    svg("rect", { class: "heat", x: 8, y: BOX.height - 5, height: 2.5, width: (BOX.width - 16) * shareOf(costOf(node), highest) }),
    svg("text", { class: "op", x: 8, y: 15 }, tail(node.op, 15)),
    svg("text", { class: "small", x: BOX.width - 8, y: 15, "text-anchor": "end" }, formatCost(costOf(node))),
    svg("text", { class: "small", x: 8, y: 29 }, tail(layer, 27)),
  );
}

/** @type {(nodes: Operation[]) => SVGElement} */
function drawNodes(nodes) {
  const { boxes, edges, width, height } = layOut(nodes);
  const highest = Math.max(...nodes.map(costOf));
  const scale = Math.max(SMALLEST_SCALE, Math.min(1, byId("graph").clientWidth / width));
  const arrow = { id: "arrow", viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 5, markerHeight: 5, orient: "auto" };
  const shapeLabel = ({ node, x, y }) => {
    // Edges mostly lean towards the middle, so the label goes on the outer side.
    const place = x < width / 2 - BOX.gapX ? { x: x - 6, "text-anchor": "end" } : { x: x + 6 };
    return node.shape && svg("text", { class: "small shape", y: y + BOX.height + 12, ...place }, formatShape(node.shape));
  };
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height + 6}`, width: Math.floor(width * scale), height: Math.floor((height + 6) * scale) },
    svg("marker", arrow, svg("path", { d: "M0,0L6,3L0,6z" })),
    ...edges.map(drawEdge),
    ...boxes.map(shapeLabel),
    ...boxes.map((box) => drawBox(box, highest)),
  );
}

function centreSelectedBox() {
  const pane = byId("graph");
  const box = pane.querySelector(".selected")?.getBoundingClientRect();
  if (!box) return pane.scrollTo(0, 0);
  const frame = pane.getBoundingClientRect();
  pane.scrollBy(box.x + box.width / 2 - frame.x - frame.width / 2, box.y + box.height / 2 - frame.y - frame.height / 2);
}

async function drawGraph() {
  const superseded = drawing.turn();
  const { graph, node } = view;
  const change = (changes) => attempt(() => Object.assign(drawing, changes) && drawGraph());
  fillSwitch(byId("graph-modes"), GRAPH_MODES, drawing.mode, (mode) => change({ mode }));
  if (!node) {
    fill(byId("graph-pager"));
    return fill(byId("graph"), emptyNote("The operations around the selected one are drawn here."));
  }
  const layer = `${graph}:${node.layer}`;
  if (layer !== drawing.layer) Object.assign(drawing, { layer, from: 0 });
  const { mode, from } = drawing;
  const page = mode === "layer" ? await load("nodes", { graph, layer: node.layer, from, count: DRAWN_NODES }) : { total: 1, nodes: [node] };
  const nodes = await withNeighbours(page.nodes.length > 0 ? page.nodes : [node], mode === "layer" ? 1 : NEIGHBOUR_DEPTH);
  if (superseded()) return;
  fillPager(byId("graph-pager"), { from, size: DRAWN_NODES, total: page.total }, (to) => change({ from: to }));
  fill(byId("graph"), drawNodes(nodes));
  const centred = `${selectionKey()}:${mode}:${from}`;
  if (centred !== drawing.centred) centreSelectedBox();
  drawing.centred = centred;
}

new ResizeObserver(() => {
  drawing.centred = "";
  attempt(drawGraph);
}).observe(byId("graph-panel"));
panels.push(drawGraph);
