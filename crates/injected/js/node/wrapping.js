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
 * Gives the function that puts it back, unless the app has replaced it since.
 * @param {any} owner
 * @param {string} name
 * @param {Wrapper} apply
 */
export function wrapMethod(owner, name, apply) {
  const original = owner?.[name];
  if (typeof original !== 'function' || wrappers.has(original)) return;
  // Express gives a response another prototype, on which the app may have a method of its own.
  /** @type {Wrapper} */
  const applyInherited = (_, self, args) => apply(Object.getPrototypeOf(owner)[name], self, args);
  const value = new Proxy(original, {apply: Object.hasOwn(owner, name) ? apply : applyInherited});
  const own = Object.getOwnPropertyDescriptor(owner, name);
  wrappers.add(value);
  Reflect.defineProperty(owner, name, {
    value,
    enumerable: own?.enumerable ?? false,
    writable: true,
    configurable: true,
  });
  return () => void (owner[name] === value && (own ? (owner[name] = original) : delete owner[name]));
}

/** @type {{owner: any, name: string, apply: Wrapper, unwrap?: () => void}[]} */
const hotMethods = [];
let areHotMethodsWrapped = false;

/**
 * For a method that is called so often that even a wrapper which does nothing would slow a request.
 * @param {any} owner
 * @param {string} name
 * @param {Wrapper} apply
 */
export function wrapWhileNeeded(owner, name, apply) {
  if (hotMethods.some(it => it.owner === owner && it.name === name)) return;
  hotMethods.push({owner, name, apply, unwrap: areHotMethodsWrapped ? wrapMethod(owner, name, apply) : undefined});
}

/** @param {boolean} isOn */
export function wrapHotMethods(isOn) {
  if (areHotMethodsWrapped === isOn) return;
  areHotMethodsWrapped = isOn;
  for (const method of hotMethods) {
    if (isOn) method.unwrap = wrapMethod(method.owner, method.name, method.apply) ?? method.unwrap;
    else method.unwrap?.();
  }
}

/** @type {[RegExp, (exported: any) => void][]} */
const awaitedFiles = [];

/**
 * Calls back with the exports of each CommonJS file whose path matches, before its importer gets them.
 * @param {RegExp} file With slashes, on any system.
 * @param {(exported: any) => void} observe
 */
export function whenLoaded(file, observe) {
  awaitedFiles.push([file, observe]);
  wrapMethod(require('node:module').prototype, 'load', (load, loaded, args) => {
    const result = Reflect.apply(load, loaded, args);
    guarded(() => awaitedFiles.find(([it]) => it.test(args[0].replaceAll('\\', '/')))?.[1](loaded.exports));
    return result;
  });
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
