/* Values and their differences, for people. Everything in this folder runs in the page's own world. */

import {classOf, describeValue, isDomNode} from '../values/describe.js';

export const MAX_SHOWN_FIELDS = 8;

/**
 * The value of a data property. A getter is not called.
 * @param {any} object
 * @param {PropertyKey} key
 */
export function own(object, key) {
  return object === null || object === undefined ? undefined : Object.getOwnPropertyDescriptor(object, key)?.value;
}

/**
 * The value of the property whose key, or symbol, begins with this.
 * @param {object} object
 * @param {string} start
 */
export function ownLike(object, start) {
  const key = Reflect.ownKeys(object).find(each => String(each).startsWith(start));
  return key === undefined ? undefined : own(object, key);
}

/**
 * What a ref, a signal or a reactive proxy stands for.
 * @param {any} value
 * @returns {any}
 */
export function unwrap(value) {
  if (typeof value === 'function')
    return 'value' in Object(ownLike(value, 'Symbol(SIGNAL)')) ? ownLike(value, 'Symbol(SIGNAL)').value : value;
  if (typeof value !== 'object' || value === null || classOf(value) === 'Window') return value;
  if (value instanceof Response) return {status: value.status, ok: value.ok};
  if (own(value, '__v_isRef'))
    return unwrap(own(value, '_rawValue') ?? own(value, '_value') ?? own(value, '_object')?.[value._key]);
  if (Object.hasOwn(value, 'reactions') && Object.hasOwn(value, 'v') && Object.hasOwn(value, 'equals'))
    return typeof value.v === 'symbol' ? undefined : value.v;
  // Headers, say, are told to be secret by the names in their pairs.
  if (
    Array.isArray(value) &&
    value.length &&
    value.length < 50 &&
    value.every(pair => Array.isArray(pair) && pair.length === 2 && pair.every(part => typeof part === 'string'))
  )
    return Object.fromEntries(value);
  const raw = (own(globalThis, '__VUE__') && value.__v_raw) || value;
  // A store of Pinia has its methods and its workings beside its state.
  return own(raw, '$id') && own(raw, '$patch') ? Object.fromEntries(dataOf(raw.$state)) : raw;
}

/** @param {string} text */
function isOnPage(text) {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (
    document.querySelectorAll('input:not([type=password], [type=hidden]), textarea, select')
  );
  return !!document.body?.textContent?.includes(text) || fields.values().some(field => field.value === text);
}

/**
 * @param {string} name
 * @param {unknown} wrapped
 * @returns {Shown}
 */
export function shown(name, wrapped) {
  const value = unwrap(wrapped);
  const isElement = own(value, '$$typeof') || own(value, '__v_isVNode');
  const text =
    typeof value === 'string'
      ? value.slice(0, 2000)
      : isElement
        ? '<…>'
        : describeValue(value, 3, MAX_SHOWN_FIELDS, each => (own(each, '$$typeof') ? '<…>' : unwrap(each)));
  const mayBeSecret = !name && typeof value === 'string' && /^\S{8,}$/.test(value) && !isOnPage(value);
  return {name: name.toWellFormed(), text: text.toWellFormed(), isString: typeof value === 'string', mayBeSecret};
}

/**
 * The data properties of an object, without its functions and a framework's own.
 * @param {any} object
 * @returns {[string, unknown][]}
 */
export function dataOf(object) {
  const raw = unwrap(object);
  const keys =
    typeof raw === 'object' && raw && !isDomNode(raw) ? Object.keys(raw).filter(key => !/^(\$|_|ɵ)/.test(key)) : [];
  return keys
    .slice(0, 200)
    .map(key => /** @type {[string, unknown]} */ ([key, unwrap(own(raw, key))]))
    .filter(([, value]) => typeof value !== 'function');
}

/** @param {unknown} object */
export function shownData(object) {
  const isComponent = (/** @type {unknown} */ value) =>
    typeof (own(value, 'render') ?? own(value, 'setup')) === 'function';
  return dataOf(object)
    .filter(([name, value]) => name !== 'children' && !isComponent(value) && !(value instanceof Promise))
    .slice(0, MAX_SHOWN_FIELDS)
    .map(([name, value]) => shown(name, value));
}

/**
 * The parts in which two values differ, as deep as both are plain objects.
 * @param {string} name
 * @param {any} before
 * @param {any} after
 * @returns {Change[]}
 */
export function changesOf(name, before, after, depth = 2) {
  if (Object.is(before, after)) return [];
  if (typeof before === 'function' && typeof after === 'function') return [{name, isFunction: true}];
  const isPlain = (/** @type {unknown} */ value) => classOf(value) === 'Object' && !own(value, '$$typeof');
  if (depth && isPlain(before) && isPlain(after)) {
    const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].slice(0, 100);
    const inner = keys.flatMap(key =>
      changesOf(name ? `${name}.${key}` : key, own(before, key), own(after, key), depth - 1),
    );
    return inner.length
      ? inner.sort((a, b) => Number(!a.after) - Number(!b.after))
      : [firstDifference(name, before, after)];
  }
  const [was, is] = [shown(name, before), shown(name, after)];
  if (Array.isArray(before) && Array.isArray(after) && was.text.length + is.text.length > 160) {
    if (before.length !== after.length)
      return changesOf(name ? `${name}.length` : 'length', before.length, after.length);
    const at = before.findIndex(
      (each, index) => !Object.is(each, after[index]) && !firstDifference('', each, after[index]).isEqual,
    );
    return at < 0 || !depth
      ? [firstDifference(name, before, after)]
      : changesOf(`${name}[${at}]`, before[at], after[at], depth - 1);
  }
  return [
    was.text === is.text && was.isString === is.isString
      ? firstDifference(name, before, after)
      : {name, before: was, after: is},
  ];
}

/**
 * Compares two values whole. They are not called equal if they are too large for that, or keep something to themselves.
 * @param {string} name
 * @param {unknown} before
 * @param {unknown} after
 * @returns {Change}
 */
function firstDifference(name, before, after) {
  const MAX_PAIRS = 2000;
  const pairs = [{path: name, old: before, now: after}];
  for (const {path, ...pair} of pairs) {
    const [old, now] = [unwrap(pair.old), unwrap(pair.now)];
    if (Object.is(old, now)) continue;
    if (typeof old === 'function' && typeof now === 'function') return {name: path, isFunction: true};
    const [had, has] = [partsOf(old, MAX_PAIRS), partsOf(now, MAX_PAIRS)];
    if (!had || !has || classOf(old) !== classOf(now)) {
      const [was, is] = [shown(path, old), shown(path, now)];
      return was.text === is.text && was.isString === is.isString ? {name: path} : {name: path, before: was, after: is};
    }
    for (const key of new Set([...had.keys(), ...has.keys()]))
      pairs.push({
        path: /^\d+$/.test(key) ? `${path}[${key}]` : path ? `${path}.${key}` : key,
        old: had.get(key),
        now: has.get(key),
      });
    if (pairs.length > MAX_PAIRS) return {name};
  }
  return {name, isEqual: true};
}

/**
 * All that a plain object, a list, a map, a set or a date holds. Nothing for other values, or past `limit` parts.
 * @param {any} value
 * @param {number} limit
 * @returns {Map<string, unknown> | undefined}
 */
function partsOf(value, limit) {
  if (value instanceof Date) return new Map([['time', value.getTime()]]);
  if (value instanceof Map || value instanceof Set) return value.size > limit ? undefined : partsOf([...value], limit);
  const isPlain =
    classOf(value) === 'Object' &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value)) &&
    !own(value, '$$typeof');
  if (Array.isArray(value) ? value.length > limit : !isPlain) return undefined;
  const properties = Object.entries(Object.getOwnPropertyDescriptors(value));
  return properties.every(([, each]) => 'value' in each)
    ? new Map(properties.map(([key, each]) => [key, each.value]))
    : undefined;
}

/**
 * The plain values in a component's data, by their paths.
 * @param {unknown} state
 */
export function leavesOf(state) {
  const MAX_LEAVES = 300;
  /** @type {Map<string, unknown>} */
  const leaves = new Map();
  /** @type {[string, unknown, number][]} */
  const left = [['', state, 0]];
  for (const [path, value, depth] of left) {
    if (left.length > MAX_LEAVES) break;
    if (typeof value !== 'object' || value === null) leaves.set(path, value);
    else if (Array.isArray(value)) leaves.set(path ? `${path}.length` : 'length', value.length);
    const isData =
      depth === 0 ||
      Array.isArray(value) ||
      (classOf(value) === 'Object' && [Object.prototype, null].includes(Object.getPrototypeOf(value)));
    if (isData && depth < 4)
      for (const [key, inner] of dataOf(value).slice(0, 50))
        left.push([path ? `${path}.${key}` : key, inner, depth + 1]);
  }
  return leaves;
}

/**
 * The element and its ancestors, across shadow roots.
 * @param {Element} element
 */
export function ancestry(element) {
  const all = [];
  for (
    let each = /** @type {Element | null} */ (element);
    each;
    each = each.parentElement ?? Reflect.get(each.getRootNode(), 'host')
  )
    all.push(each);
  return all;
}

/** @param {Element} element */
export function tagLabel(element) {
  const name = element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : '';
  return `<${element.localName}${name}>`.toWellFormed();
}
