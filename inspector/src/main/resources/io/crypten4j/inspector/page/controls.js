// The header and the run controls.

const BUTTON_ACTIONS = { continue: "continue", pause: "pause", step: "step", "step-training": "stepTraining", exit: "exit" };

let advisedBits = null;

/** @param {{action: string} & Record<string, any>} command */
async function send(command) {
  try {
    await source.command(command);
    showProblem(null);
    pollSoon();
  } catch (error) {
    showProblem(error);
  }
}

function drawControls() {
  const status = view.disconnected ? "disconnected" : view.state.status;
  fill(byId("status"), status);
  byId("status").className = `pill ${status}`;
  for (const id of ["continue", "step", "step-training", "run-to"]) enable(byId(id), status === "paused");
  enable(byId("pause"), status === "running");
  for (const id of ["exit", "restart", "watch"]) enable(byId(id), !view.disconnected);
  if (!view.state) return;

  const { title, simulated, protocol, parties, reason, steps } = view.state;
  document.title = `${title} – CrypTen4J inspector`;
  fill(byId("title"), title);
  byId("title").title = title;
  const kind = simulated ? "simulated in the clear" : `${protocol}, structure and cost only`;
  fill(byId("session"), [!source.live && "report", kind, `parties: ${parties.join(", ")}`].filter(Boolean).join(" · "));
  fill(byId("reason"), reason);
  fill(byId("steps"), steps > 0 && `${plural(steps, "training step")} done`);
  byId("controls").hidden = !source.live;
  for (const control of document.querySelectorAll(".simulated")) control.hidden = !simulated;
  drawPrecision();
}

function drawPrecision() {
  const { advice, canRestart, fractionalBits } = view.state;
  const restartable = source.live && canRestart;
  byId("precision-panel").hidden = !advice && !restartable;
  byId("restart-form").hidden = !restartable;
  fill(byId("bits-in-use"), plural(fractionalBits, "fractional bit"));
  fill(byId("advice"), advice?.text);
  const bits = advice?.bits ?? fractionalBits;
  if (bits !== advisedBits && document.activeElement !== byId("restart-bits")) byId("restart-bits").value = bits;
  advisedBits = bits;
}

const suggestionTurn = turns();

/** The server picks the matches, because a model may have thousands of names. */
async function suggestNames() {
  if (!source.live) return;
  const superseded = suggestionTurn();
  const typed = byId("run-to-name").value;
  const { names } = typed ? await source.names({ typed }) : view.state;
  if (!superseded()) fill(byId("names"), ...names.map((value) => html("option", { value })));
}

/** The header stays in sight on any screen, so it names the selection too. */
function drawSelection() {
  const layer = view.layers.get(view.node?.layer);
  byId("selection").hidden = !layer;
  byId("selection").title = layer ? layerName(layer) : "";
  fill(byId("selection"), layer && html("span", { class: "quiet" }, "Selected:"), layer && layerLabel(layer));
}

for (const [id, action] of Object.entries(BUTTON_ACTIONS)) {
  byId(id).addEventListener("click", () => isEnabled(byId(id)) && send({ action }));
}
byId("run-to-name").addEventListener("input", () => view.state && attempt(suggestNames));
onSubmit("run-to-form", () => isEnabled(byId("run-to")) && send({ action: "runTo", name: byId("run-to-name").value }));
onSubmit("restart-form", () => send({ action: "restart", bits: byId("restart-bits").valueAsNumber }));
panels.push(suggestNames, drawSelection);
