/* Stands between the app and the functions that it calls, and keeps our own faults from it. */

/** @typedef {(original: Function, self: any, args: any[]) => any} Wrapper */

const wrappers = new WeakSet();

/**
 * Gives `undefined` if the work throws.
 * @template T
 * @param {() => T} work
 */
export function guarded(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/**
 * The method keeps its name, length and properties. One that is missing, or is ours already, is left alone.
 * @param {any} owner
 * @param {string} name
 * @param {Wrapper} apply
 */
export function wrapMethod(owner, name, apply) {
  const original = owner?.[name];
  if (typeof original !== 'function' || wrappers.has(original)) return;
  const value = new Proxy(original, {apply});
  const enumerable = Object.getOwnPropertyDescriptor(owner, name)?.enumerable ?? false;
  wrappers.add(value);
  Reflect.defineProperty(owner, name, {value, enumerable, writable: true, configurable: true});
}

/** Taken before an app can fake its timers. */
const [{timeOrigin: startTime}, sinceStart] = [performance, performance.now.bind(performance)];
const wallClock = Date.now;
let clockShift = 0;

/** Milliseconds since 1970, with their fractions. */
export function timeNow() {
  return startTime + clockShift + sinceStart();
}

/** The monotonic clock stands still while the machine sleeps. */
export function adjustClock() {
  const drift = wallClock() - timeNow();
  if (Math.abs(drift) > 5) clockShift += drift;
}

/**
 * Rust takes no text with half a surrogate pair.
 * @param {unknown} text
 * @param {number} limit
 */
export function clipText(text, limit) {
  return String(text).slice(0, limit).toWellFormed();
}
