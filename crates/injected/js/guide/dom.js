/* Finds elements and hears events for the guide. */

import {hasArea, inflate} from '../base/geometry.js';
import {rectOf, rectOfContents} from '../dom/boxes.js';
import {GUIDE_TAG} from '../dom/kinds.js';
import {selectAll} from '../dom/tree.js';
import {isShown} from '../dom/visibility.js';
import {fieldWatcher} from '../secrets/watcher.js';

/** @import {Rect} from '../base/geometry.js' */

/**
 * Whether the app has a match, or null for a selector that cannot be parsed.
 * @param {string} selector
 */
export function hasMatch(selector) {
  try {
    return selectAll(selector).some(each => each.localName !== GUIDE_TAG);
  } catch {
    return null;
  }
}

export function hasOverlay() {
  return selectAll(GUIDE_TAG).length > 0;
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
 * The box in which a node is drawn, if it is. It is a plain object, so that it can be sent to another frame.
 * @param {Node} node
 * @returns {Rect | null}
 */
export function boxOf(node) {
  if (node instanceof Document || !isShown(node)) return null;
  const box = node instanceof Element && hasArea(rectOf(node)) ? rectOf(node) : rectOfContents(node);
  return hasArea(box) ? inflate(box, 0) : null;
}
