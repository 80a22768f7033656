// Places operations in rows, so that data flows downwards and no edge runs behind a box.

const BOX = { width: 190, height: 40, gapX: 16, gapY: 30, margin: 14 };

/**
 * @typedef {{node: ?Operation, row: number, x: number, y: number, width: number, above: Slot[]}} Slot
 *   a box, or without a node the place where a long edge crosses a row
 * @typedef {{route: Slot[], shape: number[]}} Edge
 */

/**
 * @param {Operation[]} nodes in the order of their indices
 * @returns {Map<number, number>} each one's row, below those of its inputs
 */
function assignRows(nodes) {
  const rows = new Map();
  for (const node of nodes) {
    rows.set(node.index, Math.max(-1, ...node.inputs.map((input) => rows.get(input.node) ?? -1)) + 1);
  }
  // Weights and other sources stand right above their first user.
  for (const node of [...nodes].reverse()) {
    const users = nodes.filter((user) => user.inputs.some((input) => input.node === node.index));
    if (users.length > 0) rows.set(node.index, Math.min(...users.map((user) => rows.get(user.index))) - 1);
  }
  return rows;
}

/**
 * @param {Operation[]} nodes in the order of their indices
 * @returns {{boxes: Slot[], edges: Edge[], width: number, height: number}} x is a slot's centre, y its top
 */
function layOut(nodes) {
  const rowOf = assignRows(nodes);
  const rows = Array.from({ length: Math.max(...rowOf.values()) + 1 }, () => []);
  const addSlot = (node, row) => {
    const slot = { node, row, x: 0, y: BOX.margin + row * (BOX.height + BOX.gapY), width: node ? BOX.width : 0, above: [] };
    rows[row].push(slot);
    return slot;
  };
  const boxes = new Map(nodes.map((node) => [node.index, addSlot(node, rowOf.get(node.index))]));

  const edges = [];
  for (const box of boxes.values()) {
    const shapes = new Map(box.node.inputs.filter((input) => boxes.has(input.node)).map((input) => [input.node, input.shape]));
    for (const [index, shape] of shapes) {
      const route = [boxes.get(index)];
      for (let row = route[0].row + 1; row <= box.row; row++) {
        const slot = row === box.row ? box : addSlot(null, row);
        slot.above.push(route.at(-1));
        route.push(slot);
      }
      edges.push({ route, shape });
    }
  }

  const widthOf = (row) => row.reduce((sum, slot) => sum + slot.width + BOX.gapX, -BOX.gapX);
  const width = Math.max(...rows.map(widthOf)) + 2 * BOX.margin;
  const pull = ({ above }) => (above.length > 0 ? above.reduce((sum, slot) => sum + slot.x, 0) / above.length : width);
  for (const row of rows) {
    let left = (width - widthOf(row)) / 2;
    for (const slot of row.sort((a, b) => pull(a) - pull(b))) {
      slot.x = left + slot.width / 2;
      left += slot.width + BOX.gapX;
    }
  }
  return { boxes: [...boxes.values()], edges, width, height: rows.length * (BOX.height + BOX.gapY) - BOX.gapY + 2 * BOX.margin };
}
