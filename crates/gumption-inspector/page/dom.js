// Views describe the page afresh for each frame, and `patch` changes only what differs, so focus and drags survive.
// Strings only ever become text nodes or attribute values.

/** @typedef {{ [Name in keyof HTMLElementEventMap as `on${Name}`]?: Handler<HTMLElementEventMap[Name]> }} Handlers */
/**
 * @template Event
 * @typedef {(event: Event & { currentTarget: HTMLInputElement }) => unknown} Handler
 */
/** @typedef {Handlers & Record<string, unknown>} Props */
/** @typedef {{ tag: string, props: Props, children: (View | string)[] }} View */
/** @typedef {View | string | number | false | null | undefined} Child */
/** @typedef {Child | ChildList} Children */
/** @typedef {Children[]} ChildList */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/**
 * Describes an element.
 * @param {string} selector A tag and its fixed classes, such as `div.card.wide`.
 * @param {Props} [props] Attributes and handlers. `is` holds classes that come and go, and `key` an identity.
 * @param {...Children} children
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { is, ...rest } = props;
  for (const [name, on] of Object.entries(is ?? {})) if (on) classes.push(name);
  if (classes.length > 0) rest.class = classes.join(" ");
  return { tag, props: rest, children: flatten(children) };
}

/**
 * @param {Children[]} children
 * @returns {(View | string)[]}
 */
function flatten(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return flatten(child);
    if (child === false || child === null || child === undefined || child === "") return [];
    return [typeof child === "number" ? String(child) : child];
  });
}

/**
 * Makes an element's children match their description.
 * @param {Element} parent
 * @param {Children} children
 */
export function patch(parent, children) {
  const views = flatten([children]);
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const name = identity(shown.get(node) ?? "");
    const alike = spare.get(name);
    if (alike) alike.push(node);
    else spare.set(name, [node]);
  }
  const nodes = views.map((view) => spare.get(identity(view))?.shift() ?? create(parent, view));
  // Removing first means that what stays is seldom moved, which would drop its focus.
  for (const unused of spare.values()) for (const node of unused) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    update(node, views[index]);
  });
}

/** @param {View | string} view */
function identity(view) {
  if (typeof view === "string") return "";
  return `${view.tag} ${view.props.key ?? String(view.props.class).split(" ", 1)}`;
}

/**
 * @param {Element} parent
 * @param {View | string} view
 */
function create(parent, view) {
  if (typeof view === "string") return document.createTextNode(view);
  const isSvg = view.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

/**
 * @param {Node} node
 * @param {View | string} view
 */
function update(node, view) {
  if (typeof view === "string") {
    if (node.nodeValue !== view) node.nodeValue = view;
    return;
  }
  // A view that was kept from the last frame has not changed.
  if (shown.get(node) === view) return;
  const element = /** @type {HTMLInputElement} */ (node);
  const before = shown.get(node)?.props ?? {};
  shown.set(node, view);
  patch(element, view.children);
  for (const name of new Set([...Object.keys(before), ...Object.keys(view.props)])) {
    const value = view.props[name];
    if (name === "value") setValue(element, String(value));
    else if (name === "checked") element.checked = Boolean(value);
    else if (name === "key" || value === before[name]) continue;
    else if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
    else if (name === "style") element.style.cssText = String(value ?? "");
    else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else element.setAttribute(name, String(value));
  }
  // A slider clamps its value, so the value must follow the bounds.
  if (element.type === "range") setValue(element, String(view.props.value));
}

/**
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function setValue(input, value) {
  const isInUse = input.type === "range" ? input.matches(":active") : "edited" in input.dataset;
  if (isInUse || input.value === value) return;
  const isSelected =
    input === document.activeElement && input.selectionEnd === input.value.length && !input.selectionStart;
  input.value = value;
  if (isSelected) input.select();
}

/**
 * Props that make a drawn shape work like a button.
 * @param {() => void} act
 * @returns {Props}
 */
export function pressable(act) {
  return {
    role: "button",
    tabindex: 0,
    onclick: act,
    onkeydown(event) {
      if (event.defaultPrevented || (event.key !== "Enter" && event.key !== " ")) return;
      event.preventDefault();
      act();
    },
  };
}
