/* What kind of object something is, and how the browser's own kinds read, without asking the object. */

import {behindProxies} from './disguises.js';
import {
  NativeWeakMap,
  findText,
  getPrototypeOf,
  getterOf,
  isObject,
  ownValue,
  prototypeNamed,
  sliceText,
  uncurried,
  weakGet,
  weakSet,
} from './natives.js';

/** @typedef {{name: string, builtIn: string}} ObjectClass `builtIn` is the first of `BUILT_IN` that it extends. */

const BUILT_IN = ' Node Event Date RegExp DOMException Error Map Set URL URLSearchParams Response TypedArray Window ';
/** These have no tag that would tell them from a class of the app's. */
const UNTAGGED = ' Date RegExp Error TypedArray ';
const {toStringTag} = Symbol;

/** @type {WeakMap<object, ObjectClass>} */
const classes = new NativeWeakMap();
const PLAIN = {name: '', builtIn: ''};

/** @param {unknown} maker */
export function functionName(maker) {
  const name = isObject(maker) && ownValue(behindProxies(maker), 'name');
  return typeof name === 'string' ? name : '';
}

/**
 * @param {object} object It must be no proxy.
 * @returns {ObjectClass}
 */
export function objectClass(object) {
  const prototype = getPrototypeOf(object);
  if (!prototype) return PLAIN;
  let found = weakGet(classes, prototype);
  if (!found) {
    const readable = behindProxies(prototype);
    const inherited = objectClass(readable);
    const name = functionName(ownValue(readable, 'constructor'));
    const list = ownValue(readable, toStringTag) === name ? BUILT_IN : UNTAGGED;
    const builtIn = findText(list, ` ${name} `) >= 0 ? name : inherited.builtIn;
    found = {name: name === 'Object' ? '' : name || inherited.name, builtIn};
    weakSet(classes, prototype, found);
  }
  return found;
}

export const [nodeTypeOf, parentOf] = [getterOf('Node', 'nodeType'), getterOf('Node', 'parentNode')];
const [nodeNameOf, localNameOf] = [getterOf('Node', 'nodeName'), getterOf('Element', 'localName')];
export const attributeOf = uncurried(prototypeNamed('Element')?.getAttribute);
export const ELEMENT_NODE = 1;

/**
 * Such as `<p#total>`.
 * @param {unknown} node
 */
export function nodeLabel(node) {
  if (nodeTypeOf(node) !== ELEMENT_NODE) return nodeNameOf(node);
  const id = attributeOf(node, 'id');
  const names = id ? '' : attributeOf(node, 'class');
  const mark = id ? `#${id}` : names ? `.${sliceText(names, 0, findText(`${names} `, ' '))}` : '';
  return `<${localNameOf(node)}${sliceText(mark, 0, 60)}>`;
}

const timeOf = uncurried(Date.prototype.getTime);
const isoTextOf = uncurried(Date.prototype.toISOString);
const sourceOfPattern = getterOf('RegExp', 'source');
const [hrefOf, statusOf] = [getterOf('URL', 'href'), getterOf('Response', 'status')];
const queryTextOf = uncurried(prototypeNamed('URLSearchParams')?.toString);

/**
 * For the built-in kinds that are shown as one text. It throws for an object that only has such a prototype.
 * @param {object} object
 * @param {string} builtIn
 * @returns {string | undefined}
 */
export function builtInText(object, builtIn) {
  switch (builtIn) {
    case 'Node':
      return nodeLabel(object);
    case 'Date':
      return timeOf(object) === timeOf(object) ? isoTextOf(object) : 'Invalid Date';
    case 'RegExp':
      return `/${sourceOfPattern(object)}/`;
    case 'URL':
      return hrefOf(object);
    case 'URLSearchParams':
      return `?${queryTextOf(object) ?? '…'}`;
    case 'Response':
      return `Response {status: ${statusOf(object) ?? '…'}}`;
    case 'Window':
      return 'Window';
  }
}
