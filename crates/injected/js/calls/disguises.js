/* Tells the app's proxies from other objects, and keeps the rewriting out of the app's sight. */

import {wrap} from '../wrappers/proxies.js';
import {NativeWeakMap, apply, findText, getOwnPropertyDescriptor, sliceText, weakGet, weakSet} from './natives.js';

/** As in `source/src/insertions.rs`. */
const [INSERTION_MARK, RECORDER_NAME] = ['\v', '$t$'];

/** Stands for the target of a proxy that keeps its values elsewhere. */
export const OPAQUE = {};

/** @type {WeakMap<object, object>} */
const proxyTargets = new NativeWeakMap();
/**
 * Our proxies around the browser's functions.
 * @type {WeakMap<object, Function>}
 */
const wrappedNatives = new NativeWeakMap();

/** Node can tell a proxy, though not its target, so `Proxy` is not wrapped there. */
export const proxies = {isOne: /** @type {((object: object) => boolean) | undefined} */ (undefined)};

/**
 * The object that can be read in place of this one without running a trap.
 * @param {object} object
 * @returns {object}
 */
export function behindProxies(object) {
  if (proxies.isOne?.(object)) return OPAQUE;
  for (let target; (target = weakGet(proxyTargets, object));) object = target;
  return object;
}

/**
 * @param {object} proxy
 * @param {any[]} args Its target and its handler.
 */
function noteProxy(proxy, args) {
  // One that describes its own properties, as Svelte's and Immer's do, has left its target behind.
  const isOpaque = behindProxies(args[1]) !== args[1] || getOwnPropertyDescriptor(args[1], 'getOwnPropertyDescriptor');
  weakSet(proxyTargets, proxy, isOpaque ? OPAQUE : args[0]);
}

/** @param {string} code */
export function withoutInsertions(code) {
  if (findText(code, INSERTION_MARK) < 0 || findText(code, RECORDER_NAME) < 0) return code;
  let kept = '';
  let from = 0;
  for (let opening; (opening = findText(code, INSERTION_MARK, from)) >= 0;) {
    kept += sliceText(code, from, opening);
    from = findText(code, INSERTION_MARK, opening + 1) + 1;
    // An arrow function ends within the insertion that closes its body.
    if (from === 0) return kept;
  }
  return kept + sliceText(code, from);
}

/**
 * As `wrap`, and the function still prints as the browser's.
 * @param {any} object
 * @param {string} key
 * @param {ProxyHandler<any>} handler
 */
export function wrapNative(object, key, handler) {
  const native = object?.[key];
  wrap(object, key, handler);
  if (typeof native === 'function') weakSet(wrappedNatives, object[key], native);
}

/**
 * Code that is sent on as text, as to a worker, must be the app's own.
 * @param {typeof globalThis} realm
 */
export function hideInsertions(realm) {
  wrapNative(realm.Function.prototype, 'toString', {
    apply: (target, self) => withoutInsertions(apply(target, weakGet(wrappedNatives, self) ?? self, [])),
  });
}

/** @param {typeof globalThis} realm */
export function disguise(realm) {
  const {construct} = Reflect;
  wrapNative(realm.Proxy, 'revocable', {
    apply(target, self, args) {
      /** @type {{proxy: object}} */
      const made = apply(target, self, args);
      noteProxy(made.proxy, args);
      return made;
    },
  });
  hideInsertions(realm);
  wrapNative(realm, 'Proxy', {
    construct(target, args) {
      /** @type {object} */
      const proxy = construct(target, args);
      noteProxy(proxy, args);
      return proxy;
    },
  });
}
