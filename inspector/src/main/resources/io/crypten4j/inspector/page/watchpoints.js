// The list of watchpoints, and the form that adds one.

/** @type {Record<string, {label: string, bound: ?number}>} Each label is followed by the bound. */
const WATCH_KINDS = {
  overflow: { label: "Near overflow: bits left below", bound: 2 },
  domain: { label: "Outside a function's domain", bound: null },
  error: { label: "Error above", bound: 0.01 },
  zeroGradient: { label: "Gradient rounded to 0: share above", bound: 0.5 },
  value: { label: "Size of a value above", bound: 1000 },
};

function drawWatchpoints() {
  const entry = ({ id, kind, bound }) => {
    const { label, bound: usual } = WATCH_KINDS[kind];
    const remove = linkButton(`unwatch-${id}`, "Remove", () => send({ action: "unwatch", id }));
    return html("li", {}, html("span", {}, usual === null ? label : `${label} ${formatNumber(bound, 6)}`), remove);
  };
  byId("watch-panel").hidden = !(source.live && view.state.simulated);
  fill(byId("watchpoints"), ...view.state.watchpoints.map(entry));
}

function offerUsualBound() {
  const { bound } = WATCH_KINDS[byId("watch-kind").value];
  Object.assign(byId("watch-bound"), { value: bound ?? "", disabled: bound === null, hidden: bound === null });
}

fill(byId("watch-kind"), ...Object.entries(WATCH_KINDS).map(([value, { label }]) => html("option", { value }, label)));
offerUsualBound();
byId("watch-kind").addEventListener("change", offerUsualBound);
onSubmit("watch-form", () => {
  const field = byId("watch-bound");
  send({ action: "watch", kind: byId("watch-kind").value, bound: field.disabled ? undefined : field.valueAsNumber });
});
panels.push(drawWatchpoints);
