/* From the mirror's ids to nodes and back, and where nodes are drawn. */

import {boundsOf, union} from '../base/geometry.js';
import {boxesOf} from '../dom/boxes.js';
import {selectorOf} from '../dom/descriptions.js';
import {closedRoots, flatChildren, flatNodes, shadowRootOf} from '../dom/flat-tree.js';
import {isConnected, isElement, memberOf} from '../dom/members.js';
import {deepElements, selectAll} from '../dom/tree.js';
import {layoutViewport} from '../dom/viewport.js';
import {isShown} from '../dom/visibility.js';
import {bestPoint, pointsOn} from '../input/points.js';
import {isMeasured} from './box-state.js';
import {idOf, nodeIds, withListeners} from './ids.js';
import {mirror} from './mirror.js';

/** @import {Rect} from '../base/geometry.js' */

/**
 * Nodes that were given an id from outside, and which the mirror may not list.
 * @type {Map<number, WeakRef<Node>>}
 */
const unlistedNodes = new Map();

/**
 * The node with the last of the ids, if it is in the document.
 * @param {number[]} path The ids of its ancestors, as last seen, which spare a search of the whole page.
 */
export function nodeAt(path) {
  const id = path[path.length - 1];
  /** @type {Node | undefined} */
  let node = document.documentElement;
  for (const step of path.slice(1))
    node = node instanceof Element ? flatChildren(node).find(child => nodeIds.get(child) === step) : undefined;
  if (node && nodeIds.get(node) === id) return node;
  node = unlistedNodes.get(id)?.deref() ?? flatNodes().find(each => nodeIds.get(each) === id);
  return node && isConnected(node) ? node : undefined;
}

/** @param {number[]} path */
export function shadowRootAt(path) {
  const host = nodeAt(path);
  return host instanceof Element ? shadowRootOf(host) : undefined;
}

/**
 * The id by which `nodeAt` finds the node, whether or not the mirror lists it. 0 for a node of another document.
 * @param {Node} node
 */
export function keepNode(node) {
  const MAX_KEPT = 10_000;
  if ((memberOf(node, 'ownerDocument') ?? node) !== document) return 0;
  if (unlistedNodes.size >= MAX_KEPT) unlistedNodes.delete(unlistedNodes.keys().next().value ?? 0);
  unlistedNodes.set(idOf(node), new WeakRef(node));
  return idOf(node);
}

/**
 * The ids of nodes that the browser pointed out, with 0 for those of other documents. Learns the closed shadow roots
 * that they lie in.
 * @param {(Node | null)[]} nodes
 */
export function adoptNodes(...nodes) {
  return nodes.map(node => {
    if (!node || memberOf(node, 'ownerDocument') !== document) return 0;
    for (let root = Node.prototype.getRootNode.call(node); root instanceof ShadowRoot; root = root.host.getRootNode()) {
      if (root.mode === 'closed') closedRoots.set(root.host, root);
    }
    if (isElement(node)) {
      withListeners.add(node);
      if (mirror?.told.has(node) && isMeasured(node, 0)) mirror.edited.add(node);
    }
    return idOf(node);
  });
}

/**
 * The id and the markup of the first few elements that match. `null` if it is no selector.
 * @param {string} selector
 * @param {number} limit
 */
export function selectNodes(selector, limit) {
  try {
    const found = selectAll(selector);
    return found.slice(0, limit).map(element => [keepNode(element), selectorOf(element)]);
  } catch {
    return null;
  }
}

/**
 * For each id, the bounds of its node in the viewport, or `null` if it has no box.
 * @param {number[]} ids
 * @param {'all' | 'uncovered' | 'inView'} which Only `all` has those that are clipped or covered where they lie.
 */
export function boxesAt(ids, which) {
  const wanted = new Set(ids);
  const found = flatNodes().filter(node => wanted.has(nodeIds.get(node) ?? 0));
  const nodes = new Map(found.map(node => [idOf(node), node]));
  return ids.map(id => {
    const node = nodes.get(id);
    if (!node) return null;
    if (node === document) return boundsOf(layoutViewport());
    const labels = node instanceof HTMLInputElement && !isShown(node) ? [...(node.labels ?? [])] : [];
    const drawn = labels.find(isShown) ?? node;
    /** @type {Rect[]} */
    const boxes = boxesOf(drawn);
    if (!boxes.length) return null;
    if (which !== 'all' && (pointsOn(drawn).length ? !bestPoint(drawn, 'hover') : which === 'inView')) return null;
    return boundsOf(boxes.reduce(union));
  });
}

/**
 * Whether the node, or anything in it, has a size.
 * @param {number[]} path
 */
export function takesRoom(path) {
  const node = nodeAt(path);
  return (
    !!node &&
    (boxesOf(node).length > 0 || (node instanceof Element && deepElements(shadowRootOf(node) ?? node).some(isShown)))
  );
}
