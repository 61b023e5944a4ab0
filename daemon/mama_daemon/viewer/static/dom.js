// Building elements. A string is only ever added as text, so nothing stored can become markup.

const SVG = "http://www.w3.org/2000/svg";

const isContent = (child) =>
  child !== null && child !== undefined && child !== false && child !== "";
const contentOf = (children) => children.flat(Infinity).filter(isContent);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (isContent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...contentOf(children));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);

export const byId = (id) => document.getElementById(id);

/** Replace what an element holds. Focus stays on the control with the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...contentOf(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Like `fill`, for content that takes a while: a slow answer never replaces a later one. */
export function filler(element) {
  let latest = 0;
  return async (makeContent) => {
    const turn = ++latest;
    const content = await makeContent().catch((error) =>
      html("p", { class: "error" }, error.message),
    );
    if (turn === latest) fill(element, content);
  };
}
