/* Copies a value into the stream as it is now, to a bounded depth. */

import {builtInText, functionName, objectClass} from './classes.js';
import {OPAQUE, behindProxies} from './disguises.js';
import {
  NativeError,
  NativeWeakMap,
  asText,
  bareList,
  findText,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  getterOf,
  hasOwn,
  isArray,
  isObject,
  keysOf,
  ownValue,
  sliceText,
  uncurried,
  weakGet,
  weakSet,
} from './natives.js';
import {TAG, put, putText, stream} from './stream.js';

/** Enough for the masker to know a token. */
const MAX_TEXT = 400;
/** Reading a longer text may join all the pieces that it was built from. */
const MAX_TEXT_IN_PASSING = 2000;
const MAX_STACK_TEXT = 1200;
/** An object with more is listed once, and from then on only named. */
const MAX_KEYS = 300;
const MAX_INNER_FIELDS = 8;
/** By class: what tells of some of Node's objects, whose first fields are all about their workings. */
const TELLING_KEYS = {
  __proto__: null,
  IncomingMessage: ['method', 'url', 'params', 'body'],
  ServerResponse: ['statusCode', 'locals'],
  Timeout: [],
};

/** Stands for a value that only a getter or a trap could give. */
export const UNREAD = {};

/** How many more fields this value may take, and how many all values have taken. Without `hasBytes`, no byte is copied. */
export const copying = {room: 0, fields: 0, isThorough: false, hasBytes: true};

/** @type {WeakMap<object, number>} */
const largeObjects = new NativeWeakMap();
const typedLengthOf = uncurried(getOwnPropertyDescriptor(getPrototypeOf(Int8Array.prototype) ?? {}, 'length')?.get);
const [mapSizeOf, mapEntriesOf] = [getterOf('Map', 'size'), uncurried(Map.prototype.entries)];
const [setSizeOf, setValuesOf] = [getterOf('Set', 'size'), uncurried(Set.prototype.values)];
const [nextOfMap, nextOfSet] = [uncurried(new Map().entries().next), uncurried(new Set().values().next)];
export const eventTypeOf = getterOf('Event', 'type');
const [exceptionNameOf, exceptionMessageOf] = [getterOf('DOMException', 'name'), getterOf('DOMException', 'message')];
const stackGetter = getOwnPropertyDescriptor(new Error(), 'stack')?.get;
const stackOfError = uncurried(stackGetter);

/**
 * A data property of an object or of its prototypes.
 * @param {unknown} holder
 * @param {unknown} key
 */
export function peekAt(holder, key) {
  if (!isObject(holder) || (typeof key !== 'string' && typeof key !== 'number')) return UNREAD;
  for (let each = /** @type {object | null} */ (holder); each; each = getPrototypeOf(each)) {
    const readable = behindProxies(each);
    if (readable === OPAQUE || readable === UNREAD) return UNREAD;
    const property = getOwnPropertyDescriptor(readable, key);
    if (property) return hasOwn(property, 'value') ? property.value : UNREAD;
    // A trap may make up what its target lacks.
    if (readable !== each) return UNREAD;
  }
  return undefined;
}

/**
 * @param {unknown} value
 * @param {number} depth How many levels of objects are opened.
 * @returns {void}
 */
export function putValue(value, depth) {
  switch (typeof value) {
    case 'undefined':
      return put(TAG.undefined);
    case 'boolean':
      return put(value ? TAG.true : TAG.false);
    case 'number':
      if (value - value !== 0) return putTagged(TAG.verbatim, asText(value));
      put(TAG.number);
      return put(value);
    case 'string':
      return putString(value);
    case 'function':
      return putTagged(TAG.function, functionName(value));
    case 'object':
      return value === null ? put(TAG.null) : putObject(value, depth);
    default:
      return putTagged(TAG.verbatim, typeof value === 'bigint' ? `${value}n` : asText(value));
  }
}

/**
 * @param {number} tag
 * @param {string} text
 */
function putTagged(tag, text) {
  put(tag);
  putText(text.length > MAX_TEXT ? `${startOf(text, MAX_TEXT)}…` : text);
}

/**
 * A copy, since a slice would keep all of the text alive.
 * @param {string} text
 * @param {number} length
 */
function startOf(text, length) {
  return sliceText(` ${sliceText(text, 0, length)}`, 1);
}

/** @param {string} text */
function putString(text) {
  if (text.length <= MAX_TEXT) return putTagged(TAG.string, text);
  put(TAG.longString);
  putText(copying.isThorough || text.length <= MAX_TEXT_IN_PASSING ? startOf(text, MAX_TEXT) : '');
  put(text.length);
}

/**
 * @param {object} value
 * @param {number} depth
 */
function putObject(value, depth) {
  if (value === UNREAD) return put(TAG.unread);
  const object = behindProxies(value);
  if (object === OPAQUE) return putTagged(TAG.verbatim, 'Proxy {…}');
  if (isArray(object)) return putList('', object.length, depth, at => peekAt(object, at));
  const kind = objectClass(object);
  const {name, builtIn} = kind;
  if (!builtIn) return putFields(object, name, depth);
  // A class may only borrow the prototype, as Hono's `Response` does. If reading it throws, it is plain from then on.
  if (builtIn === 'Response' && name !== builtIn) kind.builtIn = '';
  const text = builtInText(object, builtIn);
  kind.builtIn = builtIn;
  if (text !== undefined) return putTagged(TAG.verbatim, text);
  switch (builtIn) {
    case 'Event':
      return putTagged(TAG.event, eventTypeOf(object) ?? '');
    case 'Error':
    case 'DOMException':
      return putError(object, builtIn);
    case 'TypedArray': {
      const isOpened = copying.hasBytes || (name !== 'Buffer' && name !== 'Uint8Array');
      return putList(name, typedLengthOf(object), isOpened ? depth : 0, at => ownValue(object, at));
    }
    case 'Set': {
      const values = setValuesOf(object);
      return putList(name, setSizeOf(object), depth, () => nextOfSet(values).value);
    }
    case 'Map': {
      const entries = mapEntriesOf(object);
      return putList(name, mapSizeOf(object), depth && depth + 1, () => nextOfMap(entries).value);
    }
    default:
      return putFields(object, name, depth);
  }
}

/**
 * How many of an object's parts to copy. They are taken from the room at once, so that the first level comes whole.
 * @param {number} total
 * @param {number} depth
 */
function partsToCopy(total, depth) {
  const limit = depth <= 0 ? 0 : depth === 1 && copying.room > MAX_INNER_FIELDS ? MAX_INNER_FIELDS : copying.room >> 1;
  const count = total < limit ? total : limit;
  copying.room -= count;
  copying.fields += count;
  return count;
}

/**
 * @param {string} name
 * @param {number} total
 * @param {number} depth
 * @param {(at: number) => unknown} itemAt It is asked in order.
 */
function putList(name, total, depth, itemAt) {
  const count = partsToCopy(total, depth);
  putTagged(TAG.list, name);
  put(total);
  put(count);
  for (let at = 0; at < count; at++) putValue(itemAt(at), depth - 1);
}

/**
 * @param {object} object
 * @param {string} name
 * @param {number} depth
 */
function putFields(object, name, depth) {
  if (hasOwn(object, '$$typeof') || hasOwn(object, '__v_isVNode')) {
    const type = ownValue(object, 'type');
    return putTagged(TAG.element, typeof type === 'string' ? type : functionName(type));
  }
  if (name && isObject(ownValue(object, 'nativeEvent'))) return putValue(ownValue(object, 'nativeEvent'), 0);
  const isRef = name && hasOwn(object, '__v_isRef') && hasOwn(object, '_value');
  const keys = isRef ? ['_value'] : depth > 0 && !weakGet(largeObjects, object) ? keysToCopy(object, name) : undefined;
  if (keys && keys.length > MAX_KEYS) weakSet(largeObjects, object, keys.length);
  const count = keys ? partsToCopy(keys.length, depth) : 0;
  putTagged(TAG.object, name);
  put(keys ? keys.length + (name in TELLING_KEYS ? 1 : 0) : 1);
  put(count);
  for (let at = 0; keys && at < count; at++) {
    putText(isRef ? 'value' : keys[at].length > MAX_TEXT ? startOf(keys[at], MAX_TEXT) : keys[at]);
    const property = getOwnPropertyDescriptor(object, keys[at]);
    putValue(property && hasOwn(property, 'value') ? property.value : UNREAD, depth - 1);
  }
}

/**
 * @param {object} object
 * @param {string} name That of its class.
 * @returns {string[]}
 */
function keysToCopy(object, name) {
  const telling = ownValue(TELLING_KEYS, name);
  if (!telling) return keysOf(object);
  const keys = bareList();
  for (let at = 0; at < telling.length; at++) if (hasOwn(object, telling[at])) keys[keys.length] = telling[at];
  return keys;
}

/**
 * @param {object} error
 * @param {string} builtIn
 */
function putError(error, builtIn) {
  const name = builtIn === 'Error' ? peekAt(error, 'name') : exceptionNameOf(error);
  const message = builtIn === 'Error' ? peekAt(error, 'message') : exceptionMessageOf(error);
  putTagged(TAG.error, `${typeof name === 'string' ? name : 'Error'}: ${typeof message === 'string' ? message : '…'}`);
  putText(copying.isThorough ? framesOf(error) : '');
}

/**
 * A page's own way to write stacks must not run because of us. Node's may.
 * @param {object} error
 */
function framesOf(error) {
  const writer = peekAt(NativeError, 'prepareStackTrace');
  const isCustom = writer && functionName(writer) !== 'ErrorPrepareStackTrace';
  const property = isCustom ? undefined : getOwnPropertyDescriptor(error, 'stack');
  if (!property) return '';
  const stack = hasOwn(property, 'value') ? property.value : property.get === stackGetter && stackOfError(error);
  const start = typeof stack === 'string' ? findText(stack, '\n    at ') : -1;
  return start < 0 ? '' : startOf(sliceText(stack, start), MAX_STACK_TEXT);
}

/**
 * As `putValue`. An object that cannot be read, such as the window of another origin, is noted as such.
 * @param {unknown} value
 * @param {number} depth
 * @param {number} room About how many fields it may take.
 */
export function putSnapshot(value, depth, room) {
  const start = stream.length;
  copying.room = room;
  try {
    putValue(value, depth);
  } catch {
    stream.length = start;
    put(TAG.unread);
  }
}
