/* The children of an element as the page is drawn, closed shadow roots included. */

import {GUIDE_TAG} from './kinds.js';
import {firstChildOf, isElement, isText, nextSiblingOf, openRootOf, tagOf} from './members.js';
import {HAS_SCRIPTS} from './timing.js';

const UNLISTED_TAGS = new Set([
  'head',
  'script',
  'style',
  'template',
  'link',
  'meta',
  'defs',
  'symbol',
  'clipPath',
  'mask',
  'pattern',
  'marker',
  'metadata',
  GUIDE_TAG,
  ...(HAS_SCRIPTS ? ['noscript'] : []),
]);
const LEAF_TAGS = new Set(['textarea', 'iframe', 'video', 'audio', 'object', 'input', 'img', 'progress', 'meter']);

/**
 * The closed shadow roots that the browser has pointed out, by their hosts.
 * @type {WeakMap<Element, ShadowRoot>}
 */
export const closedRoots = new WeakMap();

/** @param {Element} element */
export function shadowRootOf(element) {
  return openRootOf(element) ?? closedRoots.get(element);
}

/**
 * The children as the page is drawn, across shadow roots and slots.
 * @param {Element} element
 * @returns {(Element | Text)[]}
 */
export function flatChildren(element) {
  const tag = tagOf(element);
  if (LEAF_TAGS.has(tag)) return [];
  const assigned = tag === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) return assigned.filter(isListed);
  const children = [];
  for (let child = firstChildOf(shadowRootOf(element) ?? element); child; child = nextSiblingOf(child))
    if (isListed(child)) children.push(child);
  return children;
}

/**
 * @param {Node} node
 * @returns {node is Element | Text}
 */
function isListed(node) {
  return isElement(node) ? !UNLISTED_TAGS.has(tagOf(node)) : isText(node);
}

/**
 * The elements below one, as they are drawn.
 * @param {Element} top
 * @returns {Generator<Element>}
 */
export function* flatDescendants(top) {
  const left = flatChildren(top).reverse();
  for (let node; (node = left.pop());) {
    if (!isElement(node)) continue;
    yield node;
    for (const child of flatChildren(node).reverse()) left.push(child);
  }
}

/**
 * Every node that the mirror would list, in the order in which it is drawn.
 * @returns {Generator<Node>}
 */
export function* flatNodes() {
  yield document;
  /** @type {(Element | Text)[]} */
  const left = document.documentElement ? [document.documentElement] : [];
  for (let node; (node = left.pop());) {
    yield node;
    if (isElement(node)) for (const child of flatChildren(node).reverse()) left.push(child);
  }
}
