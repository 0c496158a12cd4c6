/* Hears the requests that a followed request sends. */

import {applyIn, currentContext} from './context.js';
import {report} from './reports.js';
import {captureSites} from './stacks.js';
import {clipText, guarded, timeNow, wrapMethod} from './wrapping.js';

/**
 * @typedef {object} Outgoing
 * @property {import('./context.js').Followed} request
 * @property {{number: number, method: string, url: string, status?: number, ids?: string}} sent
 * @property {number} start
 */

/** @type {WeakMap<object, Outgoing>} */
const outgoingRequests = new WeakMap();
let lastOutgoing = 0;

/** `fetch` sends its request after a few awaits, when the caller's frames have gone. */
export function observeFetch() {
  wrapMethod(globalThis, 'fetch', (original, self, args) => {
    const context = currentContext();
    return applyIn(context?.request ? {...context, sites: captureSites()} : context, original, self, args);
  });
}

/**
 * @param {object} key
 * @param {string} method
 * @param {string} url
 */
function beginOutgoing(key, method, url) {
  const {request, sites} = currentContext() ?? {};
  if (!request || outgoingRequests.has(key)) return;
  const sent = {number: ++lastOutgoing, method, url: clipText(url, 2000)};
  outgoingRequests.set(key, {request, sent, start: timeNow()});
  report(request, {sent: {...sent}}, sites ?? captureSites());
}

/**
 * @param {object} key
 * @param {number} status
 * @param {unknown[]} rawHeaders Names and values in turn.
 */
function noteAnswer(key, status, rawHeaders) {
  const outgoing = outgoingRequests.get(key);
  if (!outgoing) return;
  const ids = rawHeaders.filter((_, at) => at % 2 && String(rawHeaders[at - 1]).toLowerCase() === 'x-tabscope-request');
  Object.assign(outgoing.sent, {status, ids: ids.join(',')});
  // The app may never read the body.
  endOutgoing(key);
}

/**
 * @param {object} key
 * @param {any} [error]
 */
function endOutgoing(key, error) {
  const outgoing = outgoingRequests.get(key);
  if (!outgoing) return;
  const failure = error && clipText(error.message || error.code, 300);
  report(outgoing.request, {sent: {...outgoing.sent, ms: timeNow() - outgoing.start, error: failure}});
}

/** @param {{request: import('node:http').ClientRequest}} message */
function onHttpRequest({request}) {
  const host = request.getHeader('host') ?? request.host;
  beginOutgoing(
    request,
    request.method,
    request.path.startsWith('/') ? `${request.protocol}//${host}${request.path}` : request.path,
  );
}

/** @type {Record<string, (message: any) => void>} */
const OUTGOING_CHANNELS = {
  'undici:request:create': ({request}) => beginOutgoing(request, request.method, `${request.origin}${request.path}`),
  'undici:request:headers': ({request, response}) => noteAnswer(request, response.statusCode, response.headers),
  'undici:request:trailers': ({request}) => endOutgoing(request),
  'undici:request:error': ({request, error}) => endOutgoing(request, error),
  'http.client.request.start': onHttpRequest,
  'http.client.response.finish': ({request, response}) => noteAnswer(request, response.statusCode, response.rawHeaders),
  'http.client.request.error': ({request, error}) => endOutgoing(request, error),
};

/** @type {[import('node:diagnostics_channel').Channel, (message: unknown) => void][]} */
const outgoingSubscriptions = [];

/** @param {boolean} isOn */
export function observeOutgoing(isOn) {
  // The channel tells of a request only once it has a socket, when the caller's frames have gone.
  wrapMethod(isOn && require('node:http').Agent.prototype, 'addRequest', (add, agent, args) => {
    guarded(() => onHttpRequest({request: args[0]}));
    return Reflect.apply(add, agent, args);
  });
  for (const [channel, listener] of outgoingSubscriptions.splice(0)) channel.unsubscribe(listener);
  for (const [name, hear] of isOn ? Object.entries(OUTGOING_CHANNELS) : []) {
    const channel = require('node:diagnostics_channel').channel(name);
    const listener = (/** @type {unknown} */ message) => guarded(() => hear(message));
    channel.subscribe(listener);
    outgoingSubscriptions.push([channel, listener]);
  }
}
