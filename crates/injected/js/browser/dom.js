/* Reading the DOM through shadow roots. Every isolated world starts with this file, so it uses no other. */

/** @typedef {{x: number, y: number}} Point */

/** In a sandboxed frame no callback runs, and asking for one puts an error in the console. */
const HAS_SCRIPTS = !matchMedia('(scripting: none)').matches;

/**
 * On a form, a field named `matches` hides the method.
 * @param {Element} element
 * @param {string} selector
 */
function fits(element, selector) {
  return Element.prototype.matches.call(element, selector);
}

/** @param {Node} node */
function isAttached(node) {
  return node.isConnected;
}

/**
 * The parent as the page is drawn, across slots and shadow roots.
 * @param {Node} node
 * @returns {Element | null}
 */
function drawnParent(node) {
  const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
  // Read past any field of a form that has this name.
  const parent = Reflect.get(Node.prototype, 'parentNode', node);
  return (slot instanceof HTMLSlotElement ? slot : null) ?? (parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null);
}

/**
 * The element that the node is or is in, then its ancestors.
 * @param {Node | null} node
 */
function lineage(node) {
  /** @type {Element[]} */
  const all = [];
  const own = node instanceof Document ? node.documentElement : node instanceof Element ? node : node && drawnParent(node);
  for (let element = own; element; element = drawnParent(element)) all.push(element);
  return all;
}

/**
 * Every element below `root`, open shadow roots included.
 * @param {ParentNode} root
 * @returns {Generator<Element>}
 */
function* everyElement(root) {
  for (const element of root.querySelectorAll('*')) {
    yield element;
    if (element.shadowRoot) yield* everyElement(element.shadowRoot);
  }
}

/**
 * The boxes in which a node is drawn.
 * @param {Node} node
 */
function boxesOf(node) {
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  if (node instanceof HTMLAreaElement) return areaBoxes(node).filter(hasArea);
  const own = node instanceof Element ? [...node.getClientRects()].filter(hasArea) : [];
  if (own.length) return own;
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter(hasArea);
}

/**
 * The box around a part of an image map, on the image that uses the map.
 * @param {HTMLAreaElement} area
 */
function areaBoxes(area) {
  const image = [...document.images].find(each => each.useMap === `#${area.closest('map')?.name}` && each.checkVisibility());
  const box = image?.getBoundingClientRect();
  if (!box || area.shape === 'default') return box ? [box] : [];
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map(axis => corners.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** @param {Node} node */
function isShown(node) {
  if (node instanceof HTMLAreaElement) return boxesOf(node).length > 0;
  const [element] = lineage(node);
  const boxed = lineage(node).find(each => getComputedStyle(each).display !== 'contents');
  return !!element && !!boxed?.checkVisibility() && getComputedStyle(element).visibility === 'visible' && boxesOf(node).length > 0;
}

/** @param {string | null | undefined} text */
function squeeze(text) {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

/**
 * The ellipsis lets the start of a secret be known for what it is.
 * @param {string} text
 * @param {number} limit
 */
function shorten(text, limit) {
  return (text.length > limit ? `${text.slice(0, limit)}…` : text).toWellFormed();
}

/**
 * Such as `div#banner.top`.
 * @param {Element} element
 */
function selectorOf(element) {
  const id = element.getAttribute('id');
  const classes = [...element.classList].slice(0, 2).map(name => `.${name}`);
  return shorten(`${element.localName}${id ? `#${id}` : ''}${classes.join('')}`, 80);
}

/**
 * Such as `<div#banner.top> "We use cookies"`.
 * @param {Element} element
 */
function describeElement(element) {
  const shown = element instanceof HTMLElement && element !== document.body && element !== document.documentElement;
  const text = squeeze(element.getAttribute('aria-label') ?? (shown ? element.innerText : ''));
  return `<${selectorOf(element)}>${text ? ` ${JSON.stringify(shorten(text, 60))}` : ''}`;
}

/**
 * The innermost element at a point, as far as open shadow roots go.
 * @param {number} x
 * @param {number} y
 * @param {Document | ShadowRoot} [root]
 * @returns {Element | null}
 */
function deepestAt(x, y, root = document) {
  const top = root.elementFromPoint(x, y);
  if (!top?.shadowRoot || top.shadowRoot === root) return top;
  // For slotted text the host is named first, and then what is really around the text.
  const inside = top.shadowRoot.elementsFromPoint(x, y).find(each => each !== top);
  if (!inside || !lineage(inside).includes(top)) return top;
  return inside.shadowRoot ? deepestAt(x, y, top.shadowRoot) : inside;
}

/**
 * @param {number} x
 * @param {number} y
 */
function describeAt(x, y) {
  const element = deepestAt(x, y);
  return element && describeElement(element);
}

function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function frameSize() {
  return {x: innerWidth, y: innerHeight};
}

/** Input is placed relative to the visual viewport, and boxes relative to the layout viewport. */
function pinchOffset() {
  return {x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0};
}

function viewMetrics() {
  const root = document.scrollingElement ?? document.documentElement;
  const zoom = visualViewport?.scale ?? 1;
  const [width, height] = zoom === 1 || !visualViewport ? [innerWidth, innerHeight] : [visualViewport.width, visualViewport.height];
  const [pageWidth, pageHeight] = [Math.max(root?.scrollWidth ?? 0, width), Math.max(root?.scrollHeight ?? 0, height)];
  return {x: scrollX, y: scrollY, width, height, pageWidth, pageHeight, ratio: devicePixelRatio, zoom};
}
