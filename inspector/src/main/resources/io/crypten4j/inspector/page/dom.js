// Builds elements. Strings only ever become text nodes, because names come from untrusted models.

/** @typedef {Node|string|null|false|undefined} Child */

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes a function listens to the event of that name
 * @param {Child[]} children
 * @returns {E}
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => HTMLElement} */
const html = (tag, attributes = {}, ...children) =>
  populate(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => SVGElement} */
const svg = (tag, attributes = {}, ...children) =>
  populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(...names: (string|false|null)[]) => string} */
const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * Replaces a container's content, unless it would look the same, so that a refresh disturbs no
 * click or selection of text. The focus moves to the new element with the same data-key.
 * @param {Element} container
 * @param {...Child} children
 */
function fill(container, ...children) {
  const fresh = [...html("div", {}, ...children).childNodes];
  const old = container.childNodes;
  if (fresh.length === old.length && fresh.every((node, i) => node.isEqualNode(old[i]))) return;
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.replaceChildren(...fresh);
  if (key) container.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/**
 * Unlike `disabled`, this leaves the focus on a button that is unusable only while a step runs.
 * @param {Element} button
 * @param {boolean} enabled
 */
function enable(button, enabled) {
  button.setAttribute("aria-disabled", String(!enabled));
}

/** @type {(button: Element) => boolean} */
const isEnabled = (button) => button.getAttribute("aria-disabled") !== "true";

/** @type {(id: string, action: () => void) => void} */
const onSubmit = (id, action) =>
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });

/** @type {(text: string) => HTMLElement} */
const emptyNote = (text) => html("p", { class: "empty" }, text);

/** @type {(key: string, text: Child, click: () => void) => HTMLElement} */
const linkButton = (key, text, click) =>
  html("button", { type: "button", class: "link", "data-key": key, click }, text);

/**
 * @param {number} share from 0 to 1
 * @returns {HTMLElement}
 */
function meter(share) {
  const bar = html("span");
  bar.style.width = `${(100 * share).toFixed(1)}%`;
  return html("span", { class: "meter" }, bar);
}

/**
 * Fills a container with buttons, of which one is pressed.
 * @param {Element} container
 * @param {Record<string, string>} labels by choice
 * @param {string} chosen
 * @param {(choice: string) => void} choose
 */
function fillSwitch(container, labels, chosen, choose) {
  const button = ([key, label]) =>
    html("button", { type: "button", "data-key": key, "aria-pressed": key === chosen, click: () => choose(key) }, label);
  fill(container, ...Object.entries(labels).map(button));
}

/**
 * Fills a container with the position in a long list, and buttons to move by a page.
 * @param {Element} container
 * @param {{from: number, size: number, total: number}} page
 * @param {(from: number) => void} go
 */
function fillPager(container, { from, size, total }, go) {
  if (total <= size) return fill(container);
  const button = (label, sign, to) => {
    const usable = to >= 0 && to < total;
    const click = () => usable && go(to);
    return html("button", { type: "button", "data-key": label, "aria-label": label, "aria-disabled": !usable, click }, sign);
  };
  const range = `${formatCount(from + 1)}–${formatCount(Math.min(from + size, total))} of ${formatCount(total)}`;
  fill(container, html("span", {}, range), button("Previous page", "‹", from - size), button("Next page", "›", from + size));
}
