/*
 * A query builder is a thenable, which V8 starts in a job of its own with none of the app's frames under it. If its driver
 * gives a promise, the stack at the query's end leads to the app. Otherwise each promise must keep the stack that made
 * it, which is slow, and the job's promise tells which line awaits the query.
 */

import {currentRequest} from './context.js';
import {captureSites} from './stacks.js';

const SITES_OF_PROMISE = 4;

const awaits = {
  areNeeded: false,
  /** A followed request is open. */
  areWanted: false,
  /** @type {Function | undefined} */
  stop: undefined,
  /** @type {Promise<unknown> | undefined} */
  running: undefined,
};
/** @type {WeakMap<Promise<unknown>, NodeJS.CallSite[]>} */
const promiseSites = new WeakMap();

/** For a process whose queries do not show where they come from. */
export function needAwaits() {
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
      init: promise => void (currentRequest() && promiseSites.set(promise, captureSites(SITES_OF_PROMISE))),
      before: promise => void (awaits.running = promise),
      after: () => void (awaits.running = undefined),
    });
  }
}

/** The stack that made the promise whose job is running. */
export function sitesOfJob() {
  return awaits.running && promiseSites.get(awaits.running);
}
