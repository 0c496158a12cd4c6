/*
 * The files of this folder record what rewritten code does. They run in the page's own world, before its scripts, and
 * must never run the app's code. So they call only what they took from the browser then, and iterate by index.
 */

export const {apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf} = Reflect;
export const {hasOwn, keys: keysOf} = Object;
export const {isArray} = Array;
export const [NativeProxy, NativeError, NativeWeakMap, asText] = [Proxy, Error, WeakMap, String];

/**
 * A method as a function that takes its object first. One that this realm lacks gives nothing.
 * @param {Function | undefined} method
 * @returns {(self: any, ...rest: any[]) => any}
 */
export function uncurried(method) {
  return method ? Function.prototype.call.bind(method) : () => undefined;
}

/**
 * @param {string} className
 * @returns {any}
 */
export function prototypeNamed(className) {
  return Reflect.get(globalThis, className)?.prototype;
}

/**
 * @param {string} className
 * @param {string} key
 */
export function getterOf(className, key) {
  return uncurried(getOwnPropertyDescriptor(prototypeNamed(className) ?? {}, key)?.get);
}

export const [weakGet, weakSet] = [uncurried(WeakMap.prototype.get), uncurried(WeakMap.prototype.set)];
export const [sliceText, findText] = [uncurried(String.prototype.slice), uncurried(String.prototype.indexOf)];

/**
 * A list on which nothing that the app adds to arrays can be called.
 * @returns {any[]}
 */
export function bareList() {
  const list = /** @type {any[]} */ ([]);
  setPrototypeOf(list, null);
  return list;
}

/**
 * The value of a data property. A getter is not called.
 * @param {object} object It must be no proxy.
 * @param {PropertyKey} key
 * @returns {any}
 */
export function ownValue(object, key) {
  const property = getOwnPropertyDescriptor(object, key);
  return property && hasOwn(property, 'value') ? property.value : undefined;
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
export function isObject(value) {
  return typeof value === 'object' ? value !== null : typeof value === 'function';
}
