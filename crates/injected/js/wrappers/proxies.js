/*
 * The files of this folder run in the page's own world, before its scripts. They put proxies around the few functions
 * of the browser whose use the protocol does not report.
 */

/**
 * What the wrappers do:
 * - `idle`: between actions. They report nothing but a socket's close and the timers that an action left behind.
 * - `watch`: they also tell when a timer of the page's own fires.
 * - `follow`: they also report each new timer, each request for a permission, and what the page puts out.
 * - `bare`: during a measurement. Calls pass through without a frame of ours.
 * @typedef {'idle' | 'watch' | 'follow' | 'bare'} WrapperMode
 */

/**
 * @typedef {object} Wrapping
 * @property {WrapperMode} mode
 * @property {(lines: string) => void} send
 * @property {(() => void)[]} undo
 * @property {Pick<Window, 'addEventListener' | 'requestAnimationFrame'>} natives From before the page could replace them.
 */

/**
 * A handler without the traps that `Object.prototype` may have been given.
 * @param {ProxyHandler<any>} traps
 * @returns {ProxyHandler<any>}
 */
function handlerOf(traps) {
  return Object.setPrototypeOf(traps, null);
}

/**
 * For the proxy of a callback: calls `before` first. The proxy looks for a trap and finds none, so no frame of ours lies
 * below the callback in the page's stacks.
 * @param {() => void} before
 */
export function callingFirst(before) {
  return handlerOf({
    get apply() {
      before();
      return undefined;
    },
  });
}

/**
 * Replaces a function, where it is defined, with a proxy.
 * @param {any} object
 * @param {string} key
 * @param {ProxyHandler<any>} handler
 * @returns {() => void} Puts the function back, unless the page has replaced it meanwhile.
 */
export function wrap(object, key, handler) {
  let owner = object;
  while (owner && !Object.hasOwn(owner, key)) owner = Object.getPrototypeOf(owner);
  const native = owner?.[key];
  if (typeof native !== 'function') return () => {};
  const proxy = new Proxy(native, handlerOf(handler));
  const swap = (/** @type {unknown} */ from, /** @type {unknown} */ to) => {
    if (owner[key] === from) Reflect.set(owner, key, to);
    if (native.prototype && native.prototype.constructor === from) Reflect.set(native.prototype, 'constructor', to);
  };
  swap(native, proxy);
  return () => swap(proxy, native);
}
