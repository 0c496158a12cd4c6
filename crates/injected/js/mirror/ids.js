/* The numbers by which the mirror names nodes. */

let lastNodeId = 0;
/** @type {WeakMap<Node, number>} */
export const nodeIds = new WeakMap();

/** @param {Node} node */
export function idOf(node) {
  let id = nodeIds.get(node);
  if (!id) nodeIds.set(node, (id = ++lastNodeId));
  return id;
}

/**
 * Elements that the browser has pointed out, as it does those with a listener.
 * @type {WeakSet<Element>}
 */
export const withListeners = new WeakSet();
