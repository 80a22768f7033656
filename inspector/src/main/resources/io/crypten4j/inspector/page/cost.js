// The measures of cost.

/**
 * Computing, plus half a round trip for each round, plus the busiest sender's bytes.
 * @param {Cost} cost
 * @returns {number}
 */
function estimatedSeconds({ seconds, rounds, bytes, dealerBytes }) {
  const { rttMs, mbit } = view.link;
  const sent = Math.max(bytes / view.state.parties.length, dealerBytes);
  return seconds + (rounds * rttMs) / 2000 + (8 * sent) / (mbit * 1e6);
}

const METRICS = {
  time: { label: "Time on link", noun: "estimated time", of: estimatedSeconds, format: formatSeconds },
  bytes: { label: "Bytes", noun: "bytes between parties", of: (cost) => cost.bytes, format: formatBytes },
  rounds: { label: "Rounds", noun: "rounds", of: (cost) => cost.rounds, format: formatCount },
};

/** @type {(cost: Cost) => number} By the chosen measure. */
const costOf = (cost) => METRICS[view.metric].of(cost);

/** @type {(amount: number) => string} */
const formatCost = (amount) => METRICS[view.metric].format(amount);

/** @type {(items: Iterable<Cost>) => number} */
const totalCost = (items) => [...items].reduce((sum, item) => sum + costOf(item), 0);

/** @type {(part: number, whole: number) => number} */
const shareOf = (part, whole) => (whole > 0 ? Math.min(1, part / whole) : 0);

/** @type {<T extends Cost>(items: Iterable<T>) => T[]} The costliest first. */
const byCost = (items) => [...items].sort((a, b) => costOf(b) - costOf(a));

/** @type {(layers: Iterable<Layer>) => Layer|undefined} Inputs and reveals are no part of the model. */
const costliestLayer = (layers) => {
  const ranked = byCost(layers);
  return ranked.find((layer) => !/^(reveal$|reveal from |input of )/.test(layerName(layer))) ?? ranked[0];
};
