// Where the data comes from: the inspector's server, or the JSON inside a report.

/**
 * @typedef {{rounds: number, bytes: number, dealerBytes: number, seconds: number}} Cost
 * @typedef {Cost & {id: number, path: string[], operations: number, first: number, alerts: number}} Layer
 * @typedef {Cost & {index: number, op: string, layer: number, phase: string, call: string,
 *   line: string, inputs: {node: ?number, shape: number[], secret: boolean}[], users: number[],
 *   shape: ?number[], dtype: ?string, bits: number, stats: ?Record<string, any>}} Operation
 * @typedef {{shape: number[], size: number, histogram: {min: number, max: number, counts: number[]},
 *   worst: number, from: number, values: ?number[], exact: ?number[], kept: boolean}} TensorPage
 * @typedef {{graph: number, from: number, count: number, layer?: number, sort?: string}} NodeQuery
 */

/** The server is gone or of another version, so that asking again is of no use. */
class Disconnected extends Error {}

class LiveSource {
  live = true;

  /** @returns {Promise<Record<string, any>>} */
  state() {
    return this.#request("state");
  }

  /** @param {{graph: number}} query @returns {Promise<{layers: Layer[]}>} */
  layers(query) {
    return this.#get("layers", query);
  }

  /** @param {{typed: string}} query @returns {Promise<{names: string[]}>} */
  names(query) {
    return this.#get("names", query);
  }

  /** @param {NodeQuery} query @returns {Promise<{total: number, nodes: Operation[]}>} */
  nodes(query) {
    return this.#get("nodes", query);
  }

  /** @param {{graph: number, node: number, from: number, count: number}} query @returns {Promise<?TensorPage>} */
  tensor(query) {
    return this.#get("tensor", query);
  }

  /** @param {{action: string}} command @returns {Promise<{}>} */
  command(command) {
    return this.#request("command", { method: "POST", body: JSON.stringify(command) });
  }

  #get(path, query) {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    return this.#request(`${path}?${new URLSearchParams(given)}`);
  }

  async #request(path, options = {}) {
    const headers = { "X-Inspector-Version": document.querySelector('meta[name="inspector-version"]').content };
    if (options.body) headers["Content-Type"] = "application/json";
    let response, body;
    try {
      response = await fetch(`api/${path}`, { ...options, headers, cache: "no-store" });
      body = await response.text();
    } catch {
      throw new Disconnected("The inspector has exited. This page shows what it had last received.");
    }
    if (response.ok) return JSON.parse(body);
    if (response.status === 409) {
      throw new Disconnected("This page and the inspector are of different versions. Reload the page.");
    }
    throw new Error(response.status === 400 ? JSON.parse(body).error : `The inspector answered with status ${response.status}.`);
  }
}

/** Answers the same questions as LiveSource, but for those of the run controls. */
class ReportSource {
  live = false;
  #report;

  /** @param {{state: object, graphs: Record<string, any>}} report */
  constructor(report) {
    this.#report = report;
  }

  async state() {
    return this.#report.state;
  }

  async layers({ graph }) {
    return this.#report.graphs[graph];
  }

  async nodes({ graph, from, count, layer, sort }) {
    const nodes = this.#report.graphs[graph].nodes.filter((node) => layer === undefined || node.layer === layer);
    if (sort) {
      const badness = (node) => {
        const value = node[sort] ?? node.stats?.[sort] ?? null;
        if (value === null) return -Number.MAX_VALUE;
        return sort === "headroom" ? -value : value;
      };
      nodes.sort((a, b) => badness(b) - badness(a));
    }
    return { total: nodes.length, nodes: nodes.slice(from, from + count) };
  }

  async tensor({ graph, node }) {
    return this.#report.graphs[graph].tensors?.[node] ?? null;
  }
}

const source = byId("report") ? new ReportSource(JSON.parse(byId("report").textContent)) : new LiveSource();
