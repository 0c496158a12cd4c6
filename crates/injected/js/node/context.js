/* Which request the code that runs just now is working for. */

/**
 * @typedef {object} Followed
 * @property {string} id
 * @property {number} events How many it has reported.
 * @property {number} [answeredAt]
 * @property {number} pauses How often it has paused at an exception.
 * @property {number} throws How many of those were the app's.
 */

/**
 * Without a request, the work is for one that nobody follows. `sites` is the stack of a `fetch` that is under way.
 * @typedef {{request?: Followed, sites?: NodeJS.CallSite[]}} Context
 */

/** @type {import('node:async_hooks').AsyncLocalStorage<Context | undefined> | undefined} */
let contexts;

/** For the work of a request that is not followed, and for that of a library whose call has been reported. */
export const UNFOLLOWED = /** @type {Context} */ (Object.freeze({}));

export function contextStorage() {
  return (contexts ??= new (require('node:async_hooks').AsyncLocalStorage)());
}

export function currentContext() {
  return contexts?.getStore();
}

export function currentRequest() {
  return contexts?.getStore()?.request;
}

/**
 * @param {Context | undefined} context
 * @param {Function} callee
 * @param {unknown} self
 * @param {unknown[]} args
 * @returns {any}
 */
export function applyIn(context, callee, self, args) {
  if (context === currentContext()) return Reflect.apply(callee, self, args);
  return contextStorage().run(context, Reflect.apply, callee, self, args);
}

/** Carrying contexts slows every promise, up to Node 22. The next request starts it again. */
export function stopCarryingContexts() {
  contexts?.disable();
  contexts = undefined;
}

export function isCarryingContexts() {
  return contexts !== undefined;
}
