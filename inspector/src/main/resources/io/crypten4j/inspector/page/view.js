// What the page shows and what is selected. The panels read it, and are redrawn when it changes.

const BLOCK = 100;

const view = {
  /** @type {?Record<string, any>} */
  state: null,
  /** @type {?number} */
  graph: null,
  /** @type {Map<number, Layer>} */
  layers: new Map(),
  /** @type {?Operation} */
  node: null,
  /** Until the user or a pause chooses something, the selection follows the costliest layer. */
  chosen: false,
  metric: "time",
  link: { rttMs: 0, mbit: 1 },
  disconnected: false,
};

/** @type {(() => void|Promise<void>)[]} */
const panels = [];

/** @type {Map<string, Promise<any>>} What was fetched at the present revision. */
const fetched = new Map();

/** @type {(kind: "layers"|"nodes"|"tensor", query: object) => Promise<any>} */
function load(kind, query) {
  const key = kind + JSON.stringify(query);
  if (!fetched.has(key)) {
    if (fetched.size >= 200) fetched.delete(fetched.keys().next().value);
    fetched.set(key, source[kind](query));
  }
  return fetched.get(key);
}

/**
 * Fetches an operation with those near it.
 * @param {number} graph
 * @param {number} position in the graph, or in the layer if one is given
 * @param {number} [layer]
 * @returns {Promise<?Operation>}
 */
async function loadNode(graph, position, layer) {
  const { nodes } = await load("nodes", { graph, layer, from: position - (position % BLOCK), count: BLOCK });
  return nodes[position % BLOCK] ?? null;
}

/**
 * Lets slow answers be dropped: each call of the result begins a turn, and gives a function that
 * tells whether a later turn has begun.
 * @returns {() => () => boolean}
 */
function turns() {
  let latest = 0;
  return () => {
    const turn = ++latest;
    return () => turn !== latest;
  };
}

const selectionTurn = turns();

/** @type {?{graph: ?number, node?: number, layer?: number}} The selection that is being fetched. */
let wanted = null;

/**
 * Shows an operation: the given one, else the costliest of the given layer or of the costliest layer.
 * @param {{graph: ?number, node?: number, layer?: number}} target
 */
async function show(target) {
  const superseded = selectionTurn();
  const { graph } = target;
  wanted = target;
  try {
    const layers = graph === null ? [] : (await load("layers", { graph })).layers;
    let node = target.node === undefined ? null : await loadNode(graph, target.node);
    if (!node && layers.length > 0) {
      const query = { graph, layer: target.layer ?? costliestLayer(layers)?.id, from: 0, count: BLOCK };
      const { nodes } = await load("nodes", { ...query, sort: view.metric === "rounds" ? "rounds" : "bytes" });
      node = byCost(nodes)[0] ?? null;
    }
    if (superseded()) return;
    Object.assign(view, { graph, node, layers: new Map(layers.map((layer) => [layer.id, layer])) });
  } finally {
    if (!superseded()) wanted = null;
  }
  await Promise.all(panels.map((draw) => draw()));
}

/** @param {{graph?: number, node?: number, layer?: number}} target what the user has picked */
function select(target) {
  view.chosen = true;
  attempt(() => show({ graph: view.graph, ...target }));
}

/** Draws everything again, and keeps what was chosen if it still exists. */
function refresh() {
  const { graphs } = view.state;
  const kept = wanted ?? { graph: view.graph, node: view.node?.index };
  if (view.chosen && graphs.some((graph) => graph.id === kept.graph)) return show(kept);
  view.chosen = false;
  return show({ graph: byCost(graphs)[0]?.id ?? null });
}

/** @type {() => string} Differs between any two selections. */
const selectionKey = () => `${view.graph}:${view.node?.index}`;

/** @type {(node: Operation) => boolean} */
const hasAlert = (node) => Boolean(node.stats?.overflow) || node.stats?.outsideDomain > 0;

/** @type {(headroom: ?number) => ?string} */
function headroomClass(headroom) {
  if (!Number.isFinite(headroom) || headroom >= 2) return null;
  return headroom < 0 ? "bad" : "warn";
}

/** @param {?Error} error null clears the message */
function showProblem(error) {
  if (view.disconnected) return;
  view.disconnected = error instanceof Disconnected;
  byId("problem").hidden = !error;
  byId("dismiss").hidden = view.disconnected;
  fill(byId("problem-text"), error?.message);
  if (view.disconnected) drawControls();
}

/** @param {() => void|Promise<void>} draw fetches and draws; the user is told if it fails */
async function attempt(draw) {
  const revision = view.state?.revision;
  try {
    await draw();
  } catch (error) {
    // A graph may be folded into another between two requests. The next poll mends that.
    const now = await source.state().catch(() => null);
    if (error instanceof Disconnected || !now || now.revision === revision) showProblem(error);
  }
}

byId("dismiss").addEventListener("click", () => showProblem(null));
