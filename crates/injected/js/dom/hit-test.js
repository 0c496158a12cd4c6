/* The element at a point. */

import {contains} from './tree.js';

/** @import {Point} from '../base/geometry.js' */

/**
 * The innermost element at a point, as far as open shadow roots go.
 * @param {number} x
 * @param {number} y
 * @param {Document | ShadowRoot} [root]
 * @returns {Element | null}
 */
export function deepElementAt(x, y, root = document) {
  const top = root.elementFromPoint(x, y);
  if (!top?.shadowRoot || top.shadowRoot === root) return top;
  // For slotted text the host is named first, and then what is really around the text.
  const inside = top.shadowRoot.elementsFromPoint(x, y).find(each => each !== top);
  if (!inside || !contains(top, inside)) return top;
  return inside.shadowRoot ? deepElementAt(x, y, top.shadowRoot) : inside;
}

/**
 * The element that a press at a point would go to, seen from the node's own tree.
 * @param {Node} node
 * @param {Point} point
 */
export function hitAt(node, {x, y}) {
  const root = node.getRootNode();
  if (!(root instanceof ShadowRoot) || root.mode === 'open') return deepElementAt(x, y);
  return root.elementsFromPoint(x, y).find(each => each !== root.host) ?? null;
}
