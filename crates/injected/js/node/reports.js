/* Gathers what followed requests do, and sends it to the runner in batches. */

import {send} from './channel.js';
import {framesOf} from './stacks.js';
import {guarded, timeNow} from './wrapping.js';

/** @import {Followed} from './context.js' */

/** A request that reports more has the rest counted. */
const MAX_EVENTS = 5000;
const MAX_QUEUED = 500;
/** The runner asks for what is queued whenever a reply needs it. */
const FLUSH_DELAY_MS = 20;
const soon = setTimeout;

/** @type {(() => object[])[]} */
let queued = [];
/** @type {(() => void)[]} */
export const beforeFlush = [];

/**
 * The messages are made when they are sent, which is mostly after the request has been answered.
 * @param {() => object[]} make
 */
export function queue(make) {
  if (queued.push(make) === 1) soon(() => guarded(flushReports), FLUSH_DELAY_MS).unref();
  else if (queued.length >= MAX_QUEUED) flushReports();
}

export function flushReports() {
  for (const hook of beforeFlush) guarded(hook);
  const batch = queued;
  queued = [];
  send(...batch.flatMap(make => guarded(make) ?? []));
}

/**
 * @param {Followed | undefined} request
 * @param {object} event A variant of `runner/src/node.rs`'s `RawEvent`.
 * @param {NodeJS.CallSite[]} [sites] The stack that led to it.
 * @param {number} [time]
 */
export function report(request, event, sites = [], time = timeNow()) {
  const isEssential = 'ended' in event || 'thrown' in event || 'exit' in event;
  if (request && ++request.events > MAX_EVENTS && !isEssential) return;
  queue(() => {
    const {scripts, frames} = framesOf(sites, 'thrown' in event);
    return [...scripts, {event: {request: request?.id, time, event, frames}}];
  });
}

/**
 * Counts an event that is not worth making, as it would be left out.
 * @param {Followed | undefined} request
 */
export function isOverLimit(request) {
  return Boolean(request && request.events >= MAX_EVENTS && ++request.events);
}

/** @param {Followed} request */
export function leftOutOf(request) {
  return Math.max(0, request.events - MAX_EVENTS);
}
