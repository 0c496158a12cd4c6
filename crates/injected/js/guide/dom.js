/* Boxes and matches. The files of this folder share one isolated scope with `dom.js` and `watcher.js` of the `browser` crate. */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Snapshots leave out what is inside an element of this name. */
const HOST_NAME = 'tabscope-guide';

/**
 * The matches of a selector, in open shadow roots too.
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {Element[]}
 */
function selectAll(selector, root = document) {
  const shadows = [...root.querySelectorAll('*')].flatMap(each => each.shadowRoot ?? []);
  return [...root.querySelectorAll(selector), ...shadows.flatMap(shadow => selectAll(selector, shadow))];
}

/**
 * Whether the app has a match, or null for a selector that cannot be parsed.
 * @param {string} selector
 */
function hasMatch(selector) {
  try {
    return selectAll(selector).some(each => each.localName !== HOST_NAME);
  } catch {
    return null;
  }
}

function hasOverlay() {
  return selectAll(HOST_NAME).length > 0;
}

/**
 * Hears trusted events before the app does.
 * @template {keyof WindowEventMap} Type
 * @param {Type[]} types
 * @param {AbortSignal} signal
 * @param {(event: WindowEventMap[Type]) => void} listener
 * @param {EventTarget} [target]
 */
function onTrusted(types, signal, listener, target = window) {
  /** @param {Event} event */
  const hear = event => event.isTrusted && listener(/** @type {WindowEventMap[Type]} */ (event));
  for (const type of types) {
    if (target === window) fieldWatcher().hearFirst(type, signal, hear);
    else target.addEventListener(type, hear, {capture: true, signal});
  }
}

/** @param {Box} box */
function hasArea(box) {
  return box.right - box.left >= 1 && box.bottom - box.top >= 1;
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
function overlap(a, b) {
  return {left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom)};
}

/**
 * @param {Box} box
 * @param {number} by
 * @returns {Box}
 */
function grown(box, by) {
  return {left: box.left - by, top: box.top - by, right: box.right + by, bottom: box.bottom + by};
}

/**
 * @param {Box} box
 * @param {MouseEvent} event
 */
function isUnder(box, {clientX, clientY}) {
  return clientX >= box.left && clientX <= box.right && clientY >= box.top && clientY <= box.bottom;
}

/** @returns {Box} */
function viewportBox() {
  const {offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight} = visualViewport ?? {};
  return {left: offsetLeft, top: offsetTop, right: offsetLeft + width, bottom: offsetTop + height};
}

/**
 * The box in which a node is drawn, if it is.
 * @param {Node} node
 * @returns {Box | null}
 */
function boxOf(node) {
  if (node instanceof Document || !node.isConnected || !isShown(node)) return null;
  const own = node instanceof Element ? node.getBoundingClientRect() : null;
  if (own && hasArea(own)) return grown(own, 0);
  const contents = document.createRange();
  contents.selectNodeContents(node);
  const box = contents.getBoundingClientRect();
  return hasArea(box) ? grown(box, 0) : null;
}

/**
 * Where an element draws what it holds, and how much it is scaled.
 * @param {Element} element
 */
function interior(element) {
  const box = element.getBoundingClientRect();
  const scale = element instanceof HTMLElement && element.offsetWidth ? box.width / element.offsetWidth : 1;
  const [left, top] = [box.left + element.clientLeft * scale, box.top + element.clientTop * scale];
  return {left, top, right: left + element.clientWidth * scale, bottom: top + element.clientHeight * scale, scale};
}

/**
 * The part of the viewport that the containers around a node leave to it.
 * @param {Node} node
 */
function clipAround(node) {
  let clip = viewportBox();
  let position = 'static';
  const rootScrollsBody = getComputedStyle(document.documentElement).overflow === 'visible';
  for (const element of lineage(node)) {
    if (element === document.documentElement || (element === document.body && rootScrollsBody)) break;
    const style = getComputedStyle(element);
    const holdsFixed = [style.transform, style.translate, style.scale, style.filter].some(value => value !== 'none') || /paint|strict|content/.test(style.contain);
    const escapes = !holdsFixed && (position === 'fixed' || (position === 'absolute' && style.position === 'static'));
    if (!escapes) {
      position = style.position;
      if (element !== node && style.overflow !== 'visible' && !['inline', 'contents'].includes(style.display)) {
        const inside = interior(element);
        if (style.overflowX !== 'visible') clip = overlap(clip, {...clip, left: inside.left, right: inside.right});
        if (style.overflowY !== 'visible') clip = overlap(clip, {...clip, top: inside.top, bottom: inside.bottom});
      }
    }
    if (element.matches(':modal, :popover-open')) break;
  }
  return clip;
}
