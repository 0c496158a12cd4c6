/* Walking the DOM across slots and open shadow roots. */

/**
 * The parent as the page is drawn, across slots and shadow roots.
 * @param {Node} node
 * @returns {Element | null}
 */
export function flatParent(node) {
  const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
  // Read past any field of a form that has this name.
  const parent = Reflect.get(Node.prototype, 'parentNode', node);
  return (
    (slot instanceof HTMLSlotElement ? slot : null) ??
    (parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null)
  );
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

/** The document and its open shadow roots. */
export function openRoots() {
  return [document, ...deepElements(document).flatMap(each => (each.shadowRoot ? [each.shadowRoot] : []))];
}

/**
 * @param {Element} element
 * @param {Node} scope
 */
export function liesWithin(element, scope) {
  return contains(elementOf(scope), element);
}
