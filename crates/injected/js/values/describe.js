/* Runs in the page's own world. Describes a value on one line, without calling its getters. */

import {truncate} from '../base/text.js';

/**
 * A plain object is not asked for its tag, since a proxy would take that for a read.
 * @param {unknown} value
 */
export function classOf(value) {
  if (Array.isArray(value)) return 'Array';
  const isPlain =
    typeof value === 'object' &&
    value &&
    Object.getPrototypeOf(value) === Object.prototype &&
    !Object.hasOwn(value, Symbol.toStringTag) &&
    !Object.hasOwn(value, 'callee');
  return isPlain ? 'Object' : Object.prototype.toString.call(value).slice(8, -1);
}

/** @param {unknown} value */
export function isDomNode(value) {
  return typeof Node === 'function' && value instanceof Node;
}

/** @param {unknown} value */
function isErrorObject(value) {
  return ['Error', 'DOMException'].includes(classOf(value));
}

/**
 * @param {unknown} top
 * @param {number} depth
 * @param {number} maxItems
 * @param {(value: any) => any} unwrap Gives what a framework's wrapper stands for.
 */
export function describeValue(top, depth, maxItems = 50, unwrap = value => value) {
  let budget = 400;

  /**
   * @template T
   * @param {Iterable<T>} items
   * @param {(item: T) => string} show
   */
  const list = (items, show) => {
    const shown = [];
    for (const item of items) {
      if (shown.length >= maxItems || budget <= 0) return [...shown, '…'].join(', ');
      shown.push(show(item));
    }
    return shown.join(', ');
  };

  /**
   * @param {any} wrapped
   * @param {unknown[]} around
   * @returns {string}
   */
  const show = (wrapped, around) => {
    const value = unwrap(wrapped);
    budget--;
    if (typeof value === 'string') return JSON.stringify(truncate(value, 500));
    if (typeof value === 'function') return `function ${value.name}`.trim();
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value !== 'object' || value === null) return String(value);
    if (around.includes(value)) return '[Circular]';
    const tag = classOf(value);
    if (isErrorObject(value) || tag === 'RegExp' || tag === 'URL') return String(value);
    if (tag === 'Date') return Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString();
    if (isDomNode(value)) {
      const attributes = [...(value.attributes ?? [])].filter(({name}) => name !== 'value').slice(0, 6);
      return `<${value.nodeName.toLowerCase()}${attributes.map(each => ` ${each.name}=${JSON.stringify(truncate(each.value, 80))}`).join('')}>`;
    }
    const isList =
      Array.isArray(value) ||
      ['NodeList', 'HTMLCollection'].includes(tag) ||
      (ArrayBuffer.isView(value) && tag !== 'DataView');
    const name = Object.getPrototypeOf(value)?.constructor?.name ?? 'Object';
    if (around.length >= depth || tag === 'Window')
      return isList ? `${name}(${value.length})` : name === 'Object' ? '{…}' : `${name} {…}`;
    const inner = (/** @type {unknown} */ each) => show(each, [...around, value]);
    if (isList) return `[${list(value, inner)}]`;
    if (tag === 'Set') return `Set(${value.size}) {${list(value, inner)}}`;
    if (tag === 'Map') return `Map(${value.size}) {${list(value, ([key, each]) => `${inner(key)} => ${inner(each)}`)}}`;
    const fields = list(Object.keys(value), key => {
      const property = Object.getOwnPropertyDescriptor(value, key);
      return `${key}: ${property?.get || property?.set ? 'accessor' : inner(property?.value)}`;
    });
    return `${name === 'Object' ? '' : `${name} `}{${fields}}`;
  };

  return show(top, []);
}

/**
 * @param {Handle<any>} logged
 * @param {number} depth
 */
export function describeLogged(logged, depth) {
  const causes = [];
  for (let cause = isErrorObject(logged) && logged.cause; cause && causes.length < 5; cause = cause.cause) {
    causes.push(isErrorObject(cause) ? String(cause.stack ?? cause) : describeValue(cause, depth));
  }
  // The browser's own preview of a built-in object, such as an event, knows more than its keys do.
  const hasContents = isDomNode(logged) || Symbol.iterator in logged || classOf(logged) === 'Object';
  return {text: hasContents ? describeValue(logged, depth) : null, causes, isNode: isDomNode(logged)};
}
