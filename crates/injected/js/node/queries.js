/* Times one call of a database's driver, whether it ends by returning, by a callback, by a promise or by an event. */

import {needAwaits, sitesOfJob} from './awaits.js';
import {UNFOLLOWED, applyIn, currentContext, isCarryingContexts} from './context.js';
import {knownError, textOfError} from './errors.js';
import {isOverLimit, report} from './reports.js';
import {captureSites, hasAppSite} from './stacks.js';
import {clipText, guarded, timeNow} from './wrapping.js';

/** @typedef {(self: any, args: any[]) => {sql: unknown, values: unknown, isMysql?: boolean}} StatementReader */

const MAX_SQL_LENGTH = 20_000;
const MAX_VALUES = 40;

/** @param {unknown} value */
function valueOfParameter(value) {
  if (value instanceof Uint8Array) return {other: `<${value.length} bytes>`};
  if (typeof value === 'string') return {text: clipText(value, 2000)};
  if (value instanceof Date) return {other: value.toJSON() ?? 'Invalid Date'};
  const shown = value && typeof value === 'object' ? guarded(() => JSON.stringify(value)) : value;
  return {other: clipText(shown, 2000)};
}

/**
 * Each with its name, which is empty for one that goes by its place.
 * @param {unknown} values
 */
function parametersOf(values) {
  /** @type {(value: any) => [string, unknown][]} */
  const spread = value =>
    value && [Object.prototype, null].includes(Object.getPrototypeOf(value)) ? Object.entries(value) : [['', value]];
  const all = Array.isArray(values)
    ? values.slice(0, MAX_VALUES).map(value => ['', value])
    : values
      ? spread(values)
      : [];
  return all.slice(0, MAX_VALUES).map(([name, value]) => [name, valueOfParameter(value)]);
}

/**
 * Gives the function to call when the query has ended.
 * @param {import('./context.js').Followed} request
 * @param {{sql: unknown, values: unknown, isMysql?: boolean}} statement
 */
export function beginQuery(request, {sql, values, isMysql}) {
  let sites = appSites() ?? sitesOfJob();
  const [parameters, start] = [parametersOf(values), timeNow()];
  let hasEnded = false;
  return (/** @type {any} */ error, /** @type {any} */ result) =>
    void guarded(() => {
      if (hasEnded) return;
      hasEnded = true;
      sites ??= appSites();
      if (!sites) needAwaits();
      const failure = error ? textOfError(error) : undefined;
      const query = {
        sql: clipText(sql, MAX_SQL_LENGTH),
        parameters,
        isMysql,
        ms: timeNow() - start,
        rows: rowsOf(result),
        error: failure,
        errorId: error ? knownError(error).id : undefined,
      };
      report(request, {query}, sites, start);
    });
}

function appSites() {
  const sites = captureSites();
  return hasAppSite(sites) ? sites : undefined;
}

/** @param {any} result */
function rowsOf(result) {
  const rows = Array.isArray(result) ? result.length : (result?.rowCount ?? result?.affectedRows ?? result?.changes);
  return Number.isSafeInteger(rows) && rows >= 0 ? rows : undefined;
}

/**
 * A pool calls back in the context of whoever freed a connection, and a connection in that of whoever opened it.
 * @param {any[]} args
 * @param {(error: unknown, result: unknown) => void} [onCall]
 */
function withBoundCallback(args, onCall) {
  const at = args.findLastIndex(argument => typeof argument === 'function');
  if (at < 0) return args;
  const [context, callback] = [currentContext(), args[at]];
  return args.with(at, function (/** @type {any[]} */ ...results) {
    onCall?.(results[0], results[1]);
    // @ts-expect-error The driver chooses `this`.
    return applyIn(context, callback, this, results);
  });
}

/** @type {import('./wrapping.js').Wrapper} */
export function keepContext(original, self, args) {
  if (!isCarryingContexts()) return Reflect.apply(original, self, args);
  return applyIn(UNFOLLOWED, original, self, withBoundCallback(args));
}

/**
 * The driver's own work runs in no request, so a query that it hands on, as a pool does, is counted once.
 * @param {StatementReader} read
 * @param {boolean} isSynchronous
 * @returns {import('./wrapping.js').Wrapper}
 */
export function timeQueries(read, isSynchronous) {
  return (original, self, args) => {
    const request = currentContext()?.request;
    const end = request && !isOverLimit(request) && guarded(() => beginQuery(request, read(self, args)));
    if (!end) return isSynchronous ? Reflect.apply(original, self, args) : keepContext(original, self, args);
    const bound = isSynchronous ? args : withBoundCallback(args, end);
    let result;
    try {
      result = applyIn(UNFOLLOWED, original, self, bound);
    } catch (error) {
      end(error, undefined);
      throw error;
    }
    if (bound !== args) return result;
    if (!isSynchronous && require('node:util').types.isPromise(result)) {
      return result.then(
        value => (end(undefined, value), value),
        error => {
          end(error, undefined);
          throw error;
        },
      );
    }
    if (!isSynchronous && typeof result?.once === 'function') result.once('end', () => end(undefined, undefined));
    else end(undefined, result);
    return result;
  };
}
