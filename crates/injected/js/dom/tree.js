/* Walking the DOM across slots and open shadow roots. */

import {attributeOf, isConnected, memberOf} from './members.js';

/**
 * The parent as the page is drawn, across slots and shadow roots.
 * @param {Node} node
 * @returns {Element | null}
 */
export function flatParent(node) {
  const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
  if (slot instanceof HTMLSlotElement) return slot;
  const parent = memberOf(node, 'parentNode');
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * The element that the node is or is in. A document stands for its root element.
 * @param {Node} node
 */
export function elementOf(node) {
  if (node instanceof Element) return node;
  return node instanceof Document ? node.documentElement : /** @type {Element} */ (flatParent(node));
}

/**
 * The element that the node is or is in, then its ancestors.
 * @param {Node | null} node
 */
export function ancestry(node) {
  /** @type {Element[]} */
  const all = [];
  for (let element = node && elementOf(node); element; element = flatParent(element)) all.push(element);
  return all;
}

/**
 * Whether `inner` is `outer` or lies within it.
 * @param {Element | null | undefined} outer
 * @param {Node | null} inner
 */
export function contains(outer, inner) {
  let element = inner && elementOf(inner);
  while (element && element !== outer) element = flatParent(element);
  return !!element;
}

/**
 * Every element below `root`, open shadow roots included.
 * @param {ParentNode} root
 * @returns {Generator<Element>}
 */
export function* deepElements(root) {
  for (const element of root.querySelectorAll('*')) {
    yield element;
    if (element.shadowRoot) yield* deepElements(element.shadowRoot);
  }
}

export function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/**
 * A root and the open shadow roots below it.
 * @template {ParentNode} [Root=Document]
 * @param {Root | Document} root
 */
export function openRoots(root = document) {
  return [root, ...deepElements(root).flatMap(each => (each.shadowRoot ? [each.shadowRoot] : []))];
}

/**
 * @param {Element} element
 * @param {Node} scope
 */
export function liesWithin(element, scope) {
  return contains(elementOf(scope), element);
}

/**
 * The matches of a selector in the document and its open shadow roots, or in other roots.
 * @param {string} selector
 * @param {ParentNode[]} roots
 */
export function selectAll(selector, roots = openRoots()) {
  return roots.flatMap(root => [...root.querySelectorAll(selector)]);
}

/**
 * The document or shadow root that a connected node is in.
 * @param {Node} node
 */
export function treeOf(node) {
  return /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(node));
}

/**
 * The elements that an attribute such as `aria-labelledby` names by their ids.
 * @param {Element} element
 * @param {string} attribute
 * @returns {Element[]}
 */
export function referencedBy(element, attribute) {
  const ids = attributeOf(element, attribute)?.split(/\s+/) ?? [];
  // The root of a node that the page has removed is no tree with ids.
  return isConnected(element) ? ids.flatMap(id => treeOf(element).getElementById(id) ?? []) : [];
}

/**
 * Those that lie within none of the others.
 * @param {Element[]} elements
 */
export function outermostOf(elements) {
  return elements.filter(each => !elements.some(other => other !== each && contains(other, each)));
}

/**
 * Whether it is the root element or the body, which stand for the page as a whole.
 * @param {Element} element
 */
export function isPageRoot(element) {
  return element === document.body || element === document.documentElement;
}
