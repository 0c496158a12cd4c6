/* Members of nodes, read past the fields of a form: a field named `matches` hides that method of its form. */

/**
 * On a form, a field named `matches` hides the method.
 * @param {Element} element
 * @param {string} selector
 */
export function matches(element, selector) {
  return Element.prototype.matches.call(element, selector);
}

/** @param {Node} node */
export function isAttached(node) {
  return node.isConnected;
}

/**
 * A member of a node, past any field of a form that has its name.
 * @template {Node} N
 * @template {keyof N} K
 * @param {N} node
 * @param {K} key
 * @returns {N[K]}
 */
export function memberOf(node, key) {
  return node instanceof HTMLFormElement
    ? /** @type {N[K]} */ (Reflect.get(HTMLFormElement.prototype, key, node))
    : node[key];
}

/**
 * As `memberOf` for one member, and several times as fast.
 * @template {Node} N
 * @template {keyof N} K
 * @param {N} prototype
 * @param {K} key
 * @returns {(node: N) => N[K]}
 */
function getterOf(prototype, key) {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, key)?.get ?? (() => undefined));
}

export const [tagOf, openRootOf] = [
  getterOf(Element.prototype, 'localName'),
  getterOf(Element.prototype, 'shadowRoot'),
];
export const [firstChildOf, nextSiblingOf] = [
  getterOf(Node.prototype, 'firstChild'),
  getterOf(Node.prototype, 'nextSibling'),
];
export const [typeOf, isConnected] = [getterOf(Node.prototype, 'nodeType'), getterOf(Node.prototype, 'isConnected')];

/** @type {(node: Node) => node is Element} */
export const isElement = /** @returns {node is Element} */ node => typeOf(node) === 1;
/** @type {(node: Node) => node is Text} */
export const isText = /** @returns {node is Text} */ node => typeOf(node) === 3 || typeOf(node) === 4;

/**
 * @param {Element} element
 * @param {string} name
 */
export function attributeOf(element, name) {
  return Element.prototype.getAttribute.call(element, name);
}
