/*
 * A query builder is a thenable, which V8 starts in a job of its own with none of the app's frames under it. So where
 * one is in use, each promise keeps the stack that made it, and the job's promise tells which line awaits the query.
 */

import {currentRequest} from './context.js';
import {scriptsById} from './inspector.js';
import {captureSites, hasAppSite} from './stacks.js';

/** Others are found out by their first query. */
const QUERY_BUILDERS = /drizzle-orm|[/\\]knex[/\\]|objection/;
const SITES_OF_PROMISE = 8;

const awaits = {
  areNeeded: false,
  /** How many scripts had loaded when they were last searched for a query builder. */
  searched: 0,
  /** @type {Function | undefined} */
  stop: undefined,
  /** @type {Promise<unknown> | undefined} */
  running: undefined,
};
/** @type {WeakMap<Promise<unknown>, NodeJS.CallSite[]>} */
const promiseSites = new WeakMap();

/** @param {boolean} isOn */
export function observeAwaits(isOn) {
  if (!isOn) {
    awaits.stop?.();
    awaits.stop = awaits.running = undefined;
    return;
  }
  if (!awaits.areNeeded && awaits.searched !== scriptsById.size) {
    awaits.searched = scriptsById.size;
    awaits.areNeeded = [...scriptsById.values()].some(script => QUERY_BUILDERS.test(script.url));
  }
  if (!awaits.areNeeded) return;
  awaits.stop ??= require('node:v8').promiseHooks.createHook({
    init: promise => void (currentRequest() && promiseSites.set(promise, captureSites(SITES_OF_PROMISE))),
    before: promise => void (awaits.running = promise),
    after: () => void (awaits.running = undefined),
  });
}

/** The stack of a call that the app may have made through a thenable. */
export function captureOrigin() {
  const sites = captureSites();
  if (hasAppSite(sites)) return sites;
  awaits.areNeeded = true;
  observeAwaits(true);
  return (awaits.running && promiseSites.get(awaits.running)) ?? sites;
}
