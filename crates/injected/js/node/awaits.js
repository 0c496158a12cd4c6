/*
 * A query builder is a thenable, which V8 starts in a job of its own with none of the app's frames under it. So where
 * one is in use, each promise keeps the stack that made it, and the job's promise tells which line awaits the query.
 */

import {currentRequest} from './context.js';
import {captureSites, hasAppSite} from './stacks.js';

/** @typedef {{sites: NodeJS.CallSite[], maker: Origin | undefined, depth: number}} Origin */

/** Others are found out by their first query. */
const QUERY_BUILDERS = /drizzle-orm|[/\\]knex[/\\]|objection/;
const SITES_OF_PROMISE = 8;
/** Through how many jobs of a library's own the app's line is looked for. */
const MAX_ORIGIN_DEPTH = 12;

const awaits = {
  areNeeded: false,
  /** A followed request is open. */
  areWanted: false,
  /** @type {Function | undefined} */
  stop: undefined,
  /** @type {Origin | undefined} */
  running: undefined,
};
/** @type {WeakMap<Promise<unknown>, Origin>} */
const promiseOrigins = new WeakMap();

/** @param {{url: string}} script */
export function noticeQueryBuilder({url}) {
  if (!awaits.areNeeded && QUERY_BUILDERS.test(url)) needAwaits();
}

function needAwaits() {
  awaits.areNeeded = true;
  observeAwaits(awaits.areWanted);
}

/** @param {boolean} isOn */
export function observeAwaits(isOn) {
  awaits.areWanted = isOn;
  if (!isOn) {
    awaits.stop?.();
    awaits.stop = awaits.running = undefined;
  } else if (awaits.areNeeded) {
    awaits.stop ??= require('node:v8').promiseHooks.createHook({
      init: notePromise,
      before: promise => void (awaits.running = promiseOrigins.get(promise)),
      after: () => void (awaits.running = undefined),
    });
  }
}

/** @param {Promise<unknown>} promise */
function notePromise(promise) {
  if (!currentRequest()) return;
  const sites = captureSites(SITES_OF_PROMISE);
  const maker =
    awaits.running && awaits.running.depth < MAX_ORIGIN_DEPTH && !hasAppSite(sites) ? awaits.running : undefined;
  promiseOrigins.set(promise, {sites, maker, depth: maker ? maker.depth + 1 : 0});
}

/**
 * The stack of a call that the app may have made through a thenable, or through a library's chain of promises.
 * @param {boolean} isQuery The next one is then worth the cost of noting promises.
 */
export function captureOrigin(isQuery) {
  const sites = captureSites();
  if (hasAppSite(sites)) return sites;
  if (isQuery) needAwaits();
  let origin = awaits.running;
  while (origin?.maker) origin = origin.maker;
  return origin?.sites ?? sites;
}
