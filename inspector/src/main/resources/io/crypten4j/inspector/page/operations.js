// The table of operations, a page at a time, in order or with the worst first.

const LISTED_NODES = 50;

/** @type {{title: string, sort: string, simulated?: boolean, text: (node: Operation) => string}[]} */
const FIGURE_COLUMNS = [
  { title: "Rounds", sort: "rounds", text: (node) => formatCount(node.rounds) },
  { title: "Bytes", sort: "bytes", text: (node) => formatBytes(node.bytes) },
  { title: "Measured", sort: "seconds", text: (node) => formatSeconds(node.seconds) },
  { title: "Bits left", sort: "headroom", simulated: true, text: (node) => formatBits(node.stats?.headroom) },
  { title: "Error", sort: "error", simulated: true, text: (node) => formatNumber(node.stats?.error, 2) },
];

const listing = { sort: undefined, from: 0, list: "", selection: "", turn: turns() };

/** @type {(title: string, sort: string|undefined, className?: string) => HTMLElement} */
function sortingHeader(title, sort, className) {
  const direction = sort === undefined || sort === "headroom" ? "ascending" : "descending";
  const button = linkButton(title, title, () => {
    listing.sort = sort;
    attempt(drawOperations);
  });
  return html("th", { class: className, "aria-sort": sort === listing.sort ? direction : null }, button);
}

/** @type {(node: Operation, columns: typeof FIGURE_COLUMNS) => HTMLElement} */
function operationRow(node, columns) {
  const figure = ({ sort, text }) => html("td", { class: sort === "headroom" ? headroomClass(node.stats?.headroom) : null }, text(node));
  const name = html("button", { type: "button", class: classes("link", hasAlert(node) && "bad"), "data-key": node.index }, `#${node.index} ${node.op}`);
  return html(
    "tr",
    { class: classes(node.index === view.node?.index && "selected", hasAlert(node) && "bad"), click: () => select({ node: node.index }) },
    html("td", { class: "text wraps" }, name),
    html("td", { class: "text wraps" }, formatShape(node.shape)),
    ...columns.map(figure),
  );
}

/** @type {(nodes: Operation[], columns: typeof FIGURE_COLUMNS) => Child[]} A layer is named above its rows. */
function operationRows(nodes, columns) {
  const layerRow = (node) => {
    const name = layerName(view.layers.get(node.layer));
    return html("tr", { class: "layer" }, html("td", { class: "text clipped keeps-end", colspan: 2 + columns.length, title: name }, html("bdi", {}, name)));
  };
  return nodes.flatMap((node, i) => [node.layer !== nodes[i - 1]?.layer && layerRow(node), operationRow(node, columns)]);
}

function showSelectedRow() {
  const pane = byId("operations");
  const row = pane.querySelector("tr.selected");
  if (!row) return;
  const top = row.offsetTop - pane.scrollTop;
  if (top < 20 || top + row.offsetHeight > pane.clientHeight) pane.scrollTop = row.offsetTop - (pane.clientHeight - row.offsetHeight) / 2;
}

async function drawOperations() {
  const superseded = listing.turn();
  const { graph, node } = view;
  if (!node) {
    fill(byId("operations-pager"));
    return fill(byId("operations"), emptyNote("No operations yet."));
  }
  const { sort } = listing;
  const layer = byId("layer-only").checked ? node.layer : undefined;
  const list = `${graph}:${layer}:${sort}`;
  const moved = list !== listing.list || selectionKey() !== listing.selection;
  if (list !== listing.list) listing.from = 0;
  if (moved && layer === undefined && sort === undefined) listing.from = node.index - (node.index % LISTED_NODES);
  const { from } = listing;
  const { total, nodes } = await load("nodes", { graph, layer, sort, from, count: LISTED_NODES });
  if (superseded()) return;

  const pane = byId("operations");
  const columns = FIGURE_COLUMNS.filter((column) => view.state.simulated || !column.simulated);
  const head = html(
    "tr",
    {},
    sortingHeader("Operation", undefined, "text"),
    html("th", { class: "text" }, "Shape"),
    ...columns.map((column) => sortingHeader(column.title, column.sort)),
  );
  fill(pane, html("table", {}, html("thead", {}, head), html("tbody", {}, ...operationRows(nodes, columns))));
  fillPager(byId("operations-pager"), { from, size: LISTED_NODES, total }, (to) => {
    listing.from = to;
    pane.scrollTop = 0;
    attempt(drawOperations);
  });
  if (list !== listing.list) pane.scrollTop = 0;
  if (moved && sort === undefined) showSelectedRow();
  Object.assign(listing, { list, selection: selectionKey() });
}

byId("layer-only").addEventListener("change", () => attempt(drawOperations));
new ResizeObserver(showSelectedRow).observe(byId("operations"));
panels.push(drawOperations);
