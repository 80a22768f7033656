// Follows the run: asks for its state, and redraws when that has changed.

const POLL_MS = 300;
/** Fetching and drawing take processor time from the run, so they are rarer while it goes on. */
const RUNNING_REDRAW_MS = 1000;

const polling = { wake: () => {}, drawnRevision: null, drawnAt: -Infinity, stop: "" };

function pollSoon() {
  polling.wake();
}

async function update() {
  const state = await source.state();
  if (state.revision === polling.drawnRevision) return;
  if (!view.state) startWithLink(state.link);
  if (state.status === "running" && view.state?.status === "running" && performance.now() - polling.drawnAt < RUNNING_REDRAW_MS) return;
  view.state = state;
  fetched.clear();
  polling.drawnRevision = state.revision;
  drawControls();

  // Only a new stop moves the selection: adding a watchpoint, say, leaves it alone.
  const stop = JSON.stringify([state.at, state.totals.operations]);
  const arrived = state.at && stop !== polling.stop;
  polling.stop = stop;
  if (arrived) view.chosen = true;
  await attempt(() => (arrived ? show(state.at) : refresh()));
  polling.drawnAt = performance.now();
}

async function follow() {
  do {
    const woken = new Promise((resolve) => (polling.wake = resolve));
    await update().catch(showProblem);
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, POLL_MS))]);
  } while (source.live && !view.disconnected);
}

follow();
