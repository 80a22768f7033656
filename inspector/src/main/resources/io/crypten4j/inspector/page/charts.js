// The histogram and the loss curve.

const CHART_WIDTH = 360;

/** @type {(x: number, y: number, anchor: string, text: string) => SVGElement} */
const axisLabel = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);

/** @type {(label: string, height: number, ...parts: Child[]) => SVGElement} */
const chart = (label, height, ...parts) =>
  svg("svg", { class: "chart", role: "img", "aria-label": label, viewBox: `0 0 ${CHART_WIDTH} ${height}` }, ...parts);

/** @type {(histogram: TensorPage["histogram"]) => SVGElement} */
function histogramChart({ min, max, counts }) {
  const base = 56;
  const highest = Math.max(...counts);
  const width = CHART_WIDTH / counts.length;
  const boundary = (bin) => formatNumber(min + ((max - min) * bin) / counts.length);
  const bar = (count, bin) => {
    // A lone outlier is what overflows, so it must stay visible.
    const height = Math.max(2, (base * count) / highest);
    const title = svg("title", {}, `${plural(count, "value")} from ${boundary(bin)} to ${boundary(bin + 1)}`);
    return count > 0 && svg("rect", { x: bin * width, y: base - height, width: 0.9 * width, height }, title);
  };
  return chart(
    `Histogram of the values, from ${formatNumber(min)} to ${formatNumber(max)}`,
    base + 14,
    ...counts.map(bar),
    svg("line", { x1: 0, x2: CHART_WIDTH, y1: base, y2: base }),
    axisLabel(0, base + 12, "start", formatNumber(min)),
    axisLabel(CHART_WIDTH / 2, base + 12, "middle", boundary(counts.length / 2)),
    axisLabel(CHART_WIDTH, base + 12, "end", formatNumber(max)),
  );
}

/** @type {(points: [number, number][]) => SVGElement} */
function lossChart(points) {
  const [left, right, top, base] = [46, CHART_WIDTH - 4, 6, 86];
  const values = points.map(([, value]) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [[firstStep], [lastStep, latest]] = [points[0], points.at(-1)];
  const x = (step) => (left + ((right - left) * (step - firstStep)) / (lastStep - firstStep || 1)).toFixed(1);
  const y = (value) => (base - ((base - top) * (value - low)) / (high - low || 1)).toFixed(1);
  return chart(
    `Loss by training step, from ${formatNumber(values[0])} to ${formatNumber(latest)}`,
    base + 15,
    ...[top, base].map((level) => svg("line", { x1: left, x2: right, y1: level, y2: level })),
    svg("polyline", { points: points.map(([step, value]) => `${x(step)},${y(value)}`).join(" ") }),
    svg("circle", { cx: x(lastStep), cy: y(latest), r: 2.5 }),
    high > low && axisLabel(left - 5, top + 3, "end", formatNumber(high)),
    axisLabel(left - 5, base + 3, "end", formatNumber(low)),
    axisLabel(left, base + 13, "start", `step ${formatCount(firstStep)}`),
    lastStep > firstStep && axisLabel(right, base + 13, "end", formatCount(lastStep)),
  );
}

function drawLoss() {
  const points = view.state.loss.filter(([, value]) => value !== null);
  byId("loss-panel").hidden = points.length === 0;
  if (points.length === 0) return;
  const [step, value] = points.at(-1);
  fill(byId("loss-latest"), `${formatNumber(value, 4)} at step ${formatCount(step)}`);
  fill(byId("loss"), lossChart(points));
}

panels.push(drawLoss);
