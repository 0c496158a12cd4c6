/*
 * The `wrap-*.js` files and this one run in the page's own world, before its scripts. They put proxies around the few
 * functions of the browser whose use the protocol does not report.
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
function announcing(before) {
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
function wrap(object, key, handler) {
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

/**
 * Leaves one object on `Reflect`, through which tabscope gives its orders.
 * @param {string} binding Also the name of that object's symbol.
 */
function installWrappers(binding) {
  /** @type {Wrapping['send'] | undefined} */
  const send = Reflect.get(globalThis, binding);
  Reflect.deleteProperty(globalThis, binding);
  const key = Symbol.for(binding);
  // In a document that has already run, the app may have a `Proxy` of its own.
  if (!send || key in Reflect || !Proxy.revocable || matchMedia('(scripting: none)').matches) return;

  const natives = {addEventListener: addEventListener.bind(globalThis), requestAnimationFrame: requestAnimationFrame.bind(globalThis)};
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
  Reflect.defineProperty(Reflect, key, {value: {setMode, leave, ...resizes}, configurable: true});
}
