/* Knows each thrown value again, and puts it into words. */

import {post} from './inspector.js';
import {clipText, guarded} from './wrapping.js';

/** @typedef {{id: number, sites?: NodeJS.CallSite[]}} KnownError */

const HANDOVER = Symbol.for('tabscope.thrown');

/** @type {WeakMap<object, KnownError>} */
const knownErrors = new WeakMap();
let lastErrorId = 0;

/**
 * A text or a number is a new one each time.
 * @param {unknown} thrown
 * @returns {KnownError}
 */
export function knownError(thrown) {
  if (Object(thrown) !== thrown) return {id: ++lastErrorId};
  const known = knownErrors.get(Object(thrown)) ?? {id: ++lastErrorId};
  knownErrors.set(Object(thrown), known);
  return known;
}

/**
 * The value that the debugger describes. Of one from another realm, only that description.
 * @param {{objectId?: string, value?: unknown, description?: string}} remote
 * @returns {unknown}
 */
export function thrownValue({objectId, value, description}) {
  if (!objectId) return value ?? description;
  const functionDeclaration = "function () { Reflect[Symbol.for('tabscope.thrown')] = this }";
  post('Runtime.callFunctionOn', {objectId, functionDeclaration, silent: true});
  const thrown = Reflect.get(Reflect, HANDOVER);
  Reflect.deleteProperty(Reflect, HANDOVER);
  return thrown ?? description?.split(/\n\s+at /)[0];
}

/**
 * Such as `TypeError: x is not a function`. Many errors are no instance of V8's own class.
 * @param {any} thrown
 */
export function textOfError(thrown) {
  const text = guarded(() => {
    if (typeof thrown?.message !== 'string') {
      const options = {depth: 1, breakLength: Infinity, customInspect: false};
      return typeof thrown === 'string' ? thrown : require('node:util').inspect(thrown, options);
    }
    const isPlain = !thrown.name || thrown.name === 'Error';
    const name = isPlain && thrown.constructor !== Object ? thrown.constructor?.name : thrown.name;
    return [name || 'Error', thrown.message].filter(Boolean).join(': ');
  });
  return clipText(text ?? 'An exception', 2000);
}
