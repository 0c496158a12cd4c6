/* Finds elements and hears events for the guide. */

import {hasArea, inflate} from '../base/geometry.js';
import {isShown} from '../dom/visibility.js';
import {fieldWatcher} from '../secrets/watcher.js';

/** @import {Rect} from '../base/geometry.js' */

/** Snapshots leave out what is inside an element of this name. */
export const HOST_NAME = 'tabscope-guide';

/**
 * The matches of a selector, in open shadow roots too.
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {Element[]}
 */
export function selectAll(selector, root = document) {
  const shadows = [...root.querySelectorAll('*')].flatMap(each => each.shadowRoot ?? []);
  return [...root.querySelectorAll(selector), ...shadows.flatMap(shadow => selectAll(selector, shadow))];
}

/**
 * Whether the app has a match, or null for a selector that cannot be parsed.
 * @param {string} selector
 */
export function hasMatch(selector) {
  try {
    return selectAll(selector).some(each => each.localName !== HOST_NAME);
  } catch {
    return null;
  }
}

export function hasOverlay() {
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
export function onTrusted(types, signal, listener, target = window) {
  /** @param {Event} event */
  const hear = event => event.isTrusted && listener(/** @type {WindowEventMap[Type]} */ (event));
  for (const type of types) {
    if (target === window) fieldWatcher().hearFirst(type, signal, hear);
    else target.addEventListener(type, hear, {capture: true, signal});
  }
}

/**
 * The box in which a node is drawn, if it is.
 * @param {Node} node
 * @returns {Rect | null}
 */
export function boxOf(node) {
  if (node instanceof Document || !node.isConnected || !isShown(node)) return null;
  const own = node instanceof Element ? node.getBoundingClientRect() : null;
  if (own && hasArea(own)) return inflate(own, 0);
  const contents = document.createRange();
  contents.selectNodeContents(node);
  const box = contents.getBoundingClientRect();
  return hasArea(box) ? inflate(box, 0) : null;
}
