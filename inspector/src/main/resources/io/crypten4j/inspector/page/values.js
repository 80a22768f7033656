// The selected operation's result: its histogram, and its values a page at a time.

const LISTED_VALUES = 50;

const grid = {
  /** @type {?TensorPage} */
  tensor: null,
  from: 0,
  /** The flat index that the user went to. */
  marked: -1,
  selection: "",
  turn: turns(),
};

/** @type {(flat: number, shape: number[]) => number[]} */
function unflatten(flat, shape) {
  const index = [];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    index[axis] = flat % shape[axis];
    flat = Math.floor(flat / shape[axis]);
  }
  return index;
}

/**
 * @param {string} text one number for each axis, or a single flat index
 * @param {TensorPage} tensor
 * @returns {?number} the flat index, or null if the tensor has no such element
 */
function parseIndex(text, { shape, size }) {
  const parts = text.split(/[\s,[\]]+/).filter(Boolean);
  const limits = parts.length === 1 ? [size] : shape;
  if (parts.length !== limits.length || !parts.every((part, axis) => /^\d+$/.test(part) && Number(part) < limits[axis])) return null;
  return parts.reduce((flat, part, axis) => flat * limits[axis] + Number(part), 0);
}

/** @type {(tensor: TensorPage) => HTMLElement} */
function valueTable({ shape, from, values, exact }) {
  const row = (value, i) =>
    html(
      "tr",
      { class: from + i === grid.marked ? "selected" : null },
      html("td", { class: "text quiet" }, `[${unflatten(from + i, shape).join(",")}]`),
      html("td", {}, formatNumber(value, 7)),
      html("td", {}, formatNumber(exact[i], 7)),
      html("td", { class: "quiet" }, formatNumber(value === null || exact[i] === null ? null : value - exact[i], 2)),
    );
  const titles = ["Fixed point", "Exact", "Error"].map((title) => html("th", {}, title));
  const head = html("tr", {}, html("th", { class: "text" }, "Index"), ...titles);
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...values.map(row)));
}

/** @type {(tensor: TensorPage) => ?string} */
function missingValuesNote({ kept, size, values }) {
  if (!kept) return "The values were dropped to save memory.";
  if (source.live || values.length === size) return null;
  return `A report holds the first ${formatCount(values.length)} of these ${formatCount(size)} values.`;
}

async function drawValues() {
  const superseded = grid.turn();
  const { graph, node } = view;
  if (grid.selection !== selectionKey()) Object.assign(grid, { selection: selectionKey(), from: 0, marked: -1 });
  const tensor = node?.stats ? await load("tensor", { graph, node: node.index, from: grid.from, count: LISTED_VALUES }) : null;
  if (superseded()) return;
  grid.tensor = tensor;
  byId("tensor").hidden = !tensor;
  if (!tensor) return;

  const browsable = source.live && tensor.kept;
  const note = missingValuesNote(tensor);
  byId("jump-form").hidden = !browsable;
  byId("jump-index").placeholder = `index, up to ${tensor.shape.map((length) => length - 1).join(",") || 0}`;
  fill(byId("histogram"), histogramChart(tensor.histogram));
  fill(byId("values"), tensor.values.length > 0 && valueTable(tensor), note && emptyNote(note));
  fillPager(byId("values-pager"), { from: tensor.from, size: LISTED_VALUES, total: browsable ? tensor.size : 0 }, (from) => {
    grid.from = from;
    attempt(drawValues);
  });
}

/** @param {number} flat the index of the value to show and mark */
function jumpTo(flat) {
  Object.assign(grid, { marked: flat, from: flat - (flat % LISTED_VALUES) });
  attempt(async () => {
    await drawValues();
    byId("values").querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  });
}

onSubmit("jump-form", () => {
  const field = byId("jump-index");
  const flat = parseIndex(field.value, grid.tensor);
  if (flat !== null) return jumpTo(flat);
  field.setCustomValidity(`Give an index for each axis of ${formatShape(grid.tensor.shape)}, or one number below ${grid.tensor.size}.`);
  field.reportValidity();
});
for (const event of ["input", "blur"]) byId("jump-index").addEventListener(event, () => byId("jump-index").setCustomValidity(""));
byId("jump-worst").addEventListener("click", () => jumpTo(Math.max(0, grid.tensor.worst)));
panels.push(drawValues);
