/* Installs the wrappers, and takes orders for them. */

import {wrapOutputs} from './outputs.js';
import {wrapPermissionRequests} from './permissions.js';
import {wrapMediaQueries, wrapResizeObservers} from './resizes.js';
import {wrapSockets} from './sockets.js';
import {wrapTimers} from './timers.js';

/** @import {Controls} from './orders.js' */
/** @import {WrapperMode, Wrapping} from './proxies.js' */

/**
 * Leaves one object on `Reflect`, through which tabscope gives its orders.
 * @param {string} binding Also the name of that object's symbol.
 */
export function installWrappers(binding) {
  /** @type {Wrapping['send'] | undefined} */
  const send = Reflect.get(globalThis, binding);
  Reflect.deleteProperty(globalThis, binding);
  const key = Symbol.for(binding);
  // In a document that has already run, the app may have a `Proxy` of its own.
  if (!send || key in Reflect || !Proxy.revocable || matchMedia('(scripting: none)').matches) return;

  const natives = {
    addEventListener: addEventListener.bind(globalThis),
    requestAnimationFrame: requestAnimationFrame.bind(globalThis),
  };
  /** @type {Wrapping} */
  const wrapping = {mode: 'idle', send, undo: [], natives};
  const beginAction = wrapTimers(wrapping);
  const resizes = wrapResizeObservers(wrapping);
  wrapSockets(wrapping);
  wrapMediaQueries(wrapping);

  /** @type {(() => void)[]} */
  let undoAfterAction = [];
  /** @param {WrapperMode} next */
  const setMode = next => {
    undoAfterAction.forEach(undo => undo());
    undoAfterAction = next === 'follow' ? [...wrapPermissionRequests(wrapping), ...wrapOutputs(wrapping)] : [];
    wrapping.mode = next;
    if (next === 'watch' || next === 'follow') undoAfterAction.push(beginAction());
  };
  const leave = () => {
    setMode('bare');
    wrapping.undo.forEach(undo => undo());
    Reflect.deleteProperty(Reflect, key);
  };
  /** @type {Controls} */
  const controls = {setMode, leave, ...resizes};
  Reflect.defineProperty(Reflect, key, {value: controls, configurable: true});
}
