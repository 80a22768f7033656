// The tree of layers, down to operations. Only the rows in sight exist as elements.

const ROW_HEIGHT = 22;
const SPARE_ROWS = 10;

/**
 * @typedef {{key: string, name: string, children: Map<string, Branch>, layer: ?Layer, cost: number, alerts: number}} Branch
 * @typedef {{key: string, depth: number, branch?: Branch, layer?: Layer, position?: number}} Row
 *   a branch, or else the operation at a position in a layer
 */

const tree = {
  /** @type {?Branch} */
  root: null,
  /** @type {Row[]} */
  rows: [],
  /** @type {Set<string>} */
  open: new Set(),
  cursor: 0,
  revealed: "",
  turn: turns(),
};

/** @type {(layers: Iterable<Layer>) => Branch} */
function buildTree(layers) {
  const branchOf = (key, name) => ({ key, name, children: new Map(), layer: null, cost: 0, alerts: 0 });
  const root = branchOf("", "");
  for (const layer of layers) {
    let branch = root;
    root.cost += costOf(layer);
    for (const name of layer.path) {
      if (!branch.children.has(name)) branch.children.set(name, branchOf(`${branch.key}/${name}`, name));
      branch = branch.children.get(name);
      branch.cost += costOf(layer);
      branch.alerts += layer.alerts;
    }
    branch.layer = layer;
  }
  return root;
}

/** @type {(branch: Branch) => Branch} Joins a level that has a single child with that child. */
function skipSingleLevels(branch) {
  while (!branch.layer && branch.children.size === 1) {
    const [child] = branch.children.values();
    branch = { ...child, name: `${branch.name}/${child.name}` };
  }
  return branch;
}

/** @type {(parent: Branch, depth: number, rows: Row[]) => Row[]} */
function listRows(parent, depth, rows) {
  for (const child of parent.children.values()) {
    const branch = skipSingleLevels(child);
    rows.push({ key: branch.key, depth, branch });
    if (tree.open.has(branch.key)) listRows(branch, depth + 1, rows);
  }
  for (let position = 0; position < (parent.layer?.operations ?? 0); position++) {
    rows.push({ key: `${position}${parent.key}`, depth, layer: parent.layer, position });
  }
  return rows;
}

/** @type {(row: Row, index: number, node: ?Operation) => HTMLElement} */
function treeRow({ key, depth, branch }, index, node) {
  const open = branch ? tree.open.has(key) : null;
  const name = branch ? branch.name : `#${node.index} ${node.op} ${formatShape(node.shape)}`;
  const cost = branch ? branch.cost : costOf(node);
  const alerts = branch ? branch.alerts : Number(hasAlert(node));
  const attributes = {
    id: `row-${index}`,
    class: classes("row", index === tree.cursor && "cursor"),
    role: "treeitem",
    "aria-level": depth + 1,
    "aria-expanded": open,
    "aria-selected": branch ? !open && branch.layer?.id === view.node?.layer : node.index === view.node?.index,
    click: () => activateRow(index),
  };
  const element = html(
    "div",
    attributes,
    html("span", { class: "twisty", "aria-hidden": true }, branch && (open ? "▾" : "▸")),
    html("span", { class: classes("name clipped", branch ? "keeps-end" : "quiet"), title: name }, html("bdi", {}, name)),
    alerts > 0 && html("span", { class: "flag", title: "Operations that overflow or leave a domain" }, `${alerts} !`),
    meter(shareOf(cost, tree.root.cost)),
    html("span", { class: "amount" }, formatCost(cost)),
  );
  Object.assign(element.style, { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px`, paddingLeft: `min(${6 + 13 * depth}px, 25%)` });
  return element;
}

async function drawRowsInSight() {
  const superseded = tree.turn();
  const { scrollTop, clientHeight } = byId("tree");
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const rows = tree.rows.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  const nodes = await Promise.all(rows.map((row) => row.layer && loadNode(view.graph, row.position, row.layer.id)));
  if (superseded()) return;
  fill(byId("tree-rows"), ...rows.map((row, i) => (row.branch || nodes[i]) && treeRow(row, first + i, nodes[i])));
  byId("tree").setAttribute("aria-activedescendant", `row-${tree.cursor}`);
}

function relistRows() {
  tree.rows = listRows(tree.root, 0, []);
  byId("tree-rows").style.height = `${tree.rows.length * ROW_HEIGHT}px`;
}

/** @param {number} index of the row that gets the keyboard's cursor, and is scrolled into sight */
function moveCursor(index) {
  const pane = byId("tree");
  tree.cursor = Math.max(0, Math.min(index, tree.rows.length - 1));
  const top = tree.cursor * ROW_HEIGHT;
  if (top < pane.scrollTop || top + ROW_HEIGHT > pane.scrollTop + pane.clientHeight) {
    pane.scrollTop = top - pane.clientHeight / 2;
  }
}

/** @param {number} index of a row to select, and to open or close */
function activateRow(index) {
  const { key, branch, layer, position } = tree.rows[index];
  tree.cursor = index;
  if (!branch) {
    return attempt(async () => select({ node: (await loadNode(view.graph, position, layer.id)).index }));
  }
  if (!tree.open.delete(key)) tree.open.add(key);
  relistRows();
  if (branch.layer) select({ layer: branch.layer.id });
  else attempt(drawRowsInSight);
}

/** @param {KeyboardEvent} event */
function onTreeKey(event) {
  const { cursor, rows } = tree;
  const row = rows[cursor];
  if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
  const open = tree.open.has(row.key);
  const page = Math.floor(byId("tree").clientHeight / ROW_HEIGHT);
  const parent = () => rows.findLastIndex((other, i) => i < cursor && other.depth < row.depth);
  const action = {
    ArrowDown: () => moveCursor(cursor + 1),
    ArrowUp: () => moveCursor(cursor - 1),
    PageDown: () => moveCursor(cursor + page),
    PageUp: () => moveCursor(cursor - page),
    Home: () => moveCursor(0),
    End: () => moveCursor(rows.length),
    ArrowRight: () => row.branch && (open ? moveCursor(cursor + 1) : activateRow(cursor)),
    ArrowLeft: () => (open ? activateRow(cursor) : row.depth > 0 && moveCursor(parent())),
    Enter: () => activateRow(cursor),
    " ": () => activateRow(cursor),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
  attempt(drawRowsInSight);
}

function drawTree() {
  const layer = view.layers.get(view.node?.layer);
  const selection = `${view.graph}:${layer?.id}`;
  const reveal = layer && selection !== tree.revealed;
  tree.revealed = selection;
  tree.root = buildTree(view.layers.values());
  if (reveal) {
    for (let depth = 1; depth < layer.path.length; depth++) tree.open.add(`/${layer.path.slice(0, depth).join("/")}`);
  }
  relistRows();
  if (reveal && tree.rows[tree.cursor]?.layer !== layer) moveCursor(tree.rows.findIndex((row) => row.branch?.layer === layer));
  fill(byId("layer-count"), plural(view.layers.size, "layer"));
  return drawRowsInSight();
}

byId("tree").addEventListener("keydown", onTreeKey);
byId("tree").addEventListener("scroll", () => attempt(drawRowsInSight));
new ResizeObserver(() => {
  moveCursor(tree.cursor);
  attempt(drawRowsInSight);
}).observe(byId("tree"));
panels.push(drawTree);
