/* Follows a browser's requests: gives each an id and a context, and names the id in its response. */

import {observeAwaits} from './awaits.js';
import {UNFOLLOWED, applyIn, isCarryingContexts, stopCarryingContexts} from './context.js';
import {observeBundledMysql, observeNodeSqlite} from './databases.js';
import {reportEnvironment} from './environment.js';
import {pauseAtExceptions} from './exceptions.js';
import {reportHandler} from './handlers.js';
import {disableDebugger, enableDebugger} from './inspector.js';
import {hasLogpoints} from './logpoints.js';
import {observeOutput} from './logs.js';
import {observeOutgoing} from './outgoing.js';
import {leftOutOf, report} from './reports.js';
import {adjustClock, clipText, guarded, timeNow, wrapHotMethods, wrapMethod} from './wrapping.js';

/** @import {IncomingMessage, ServerResponse} from 'node:http' */
/** @import {Context, Followed} from './context.js' */

const ID_HEADER = 'x-tabscope-request';
/** Work that a request has started is still told apart for this long after the last response. */
const LINGER_MS = 3000;
/** A development server answers thousands of these for one page. */
const STATIC_DESTINATIONS = ['script', 'style', 'font', 'worker', 'sharedworker', 'serviceworker'];
const MAX_OTHER_REQUESTS = 20;
const later = setTimeout;

const following = {
  isOn: false,
  isListening: false,
  /** How many followed requests are open, and how many of other programs have come since the last one. */
  open: 0,
  others: 0,
  lastId: 0,
  timer: /** @type {NodeJS.Timeout | undefined} */ (undefined),
};
const idPrefix = Math.random().toString(36).slice(2, 10);
/** @type {Set<import('node:net').Server>} */
const httpServers = new Set();

/** @param {import('node:net').Server} server */
export function addServer(server) {
  httpServers.add(server);
  server.once('close', () => httpServers.delete(server));
  if (following.isOn) observeServer(server);
}

/** @param {boolean} isOn */
export function setFollowing(isOn) {
  if (following.isOn === isOn) return;
  following.isOn = isOn;
  setListening(isOn);
  if (!isOn) return;
  httpServers.forEach(observeServer);
  observeOutput();
  observeBundledMysql();
}

/**
 * The debugger takes a while to start, so it stays on between a page's requests.
 * @param {boolean} isOn
 */
export function setListening(isOn) {
  following.others = 0;
  if (following.isListening === isOn) return;
  following.isListening = isOn;
  observeOutgoing(isOn);
  if (!isOn) return disableDebugger();
  enableDebugger();
  pauseAtExceptions('uncaught');
}

/** @param {import('node:net').Server} server */
function observeServer(server) {
  wrapMethod(server, 'emit', (emit, self, args) => {
    if (args[0] !== 'request' || !following.isOn) return Reflect.apply(emit, self, args);
    const context = guarded(() => contextFor(args[1], args[2]));
    return applyIn(context, emit, self, args);
  });
}

/**
 * A request of another program counts while a browser's is open, as the server may be calling itself.
 * @param {IncomingMessage} incoming
 */
function isWorthFollowing({headers}) {
  const destination = headers['sec-fetch-dest'];
  if (destination) return !STATIC_DESTINATIONS.includes(String(destination));
  return following.open > 0 || Boolean(headers['user-agent']?.startsWith('Mozilla/'));
}

/**
 * @param {IncomingMessage} incoming
 * @param {ServerResponse} response
 * @returns {Context | undefined}
 */
function contextFor(incoming, response) {
  if (!isWorthFollowing(incoming)) return incoming.headers['sec-fetch-dest'] ? undefined : contextForOther();
  setListening(true);
  /** @type {Followed} */
  const request = {id: `${idPrefix}-${++following.lastId}`, events: 0, pauses: 0, throws: 0};
  const context = {request};
  adjustClock();
  observeNodeSqlite();
  const {method = '', url = '', socket} = incoming;
  report(request, {began: {method, path: clipText(url, 2000), port: socket.localPort}});
  const release = holdFollowing();
  nameInResponse(request, response, release);
  wrapMethod(response, 'end', (end, self, args) => {
    if (request.answeredAt === undefined) guarded(() => reportHandler(request, incoming));
    request.answeredAt ??= timeNow();
    return Reflect.apply(end, self, args);
  });
  // Their events come from the connection, which knows of no request or of an earlier one.
  for (const stream of [incoming, response]) {
    wrapMethod(stream, 'emit', (emit, self, args) => {
      if (self === response && args[0] === 'close') guarded(() => onClosed(request, response, release));
      return isCarryingContexts() ? applyIn(context, emit, self, args) : Reflect.apply(emit, self, args);
    });
  }
  return context;
}

/** The debugger slows a framework that evaluates much code, so it goes off for a load test or the like. */
function contextForOther() {
  if (isCarryingContexts()) return UNFOLLOWED;
  if (++following.others === MAX_OTHER_REQUESTS && !hasLogpoints()) setListening(false);
  return undefined;
}

/**
 * @param {Followed} request
 * @param {ServerResponse} response
 * @param {() => void} release
 */
function nameInResponse(request, response, release) {
  if (!('_storeHeader' in response)) return void (/** @type {any} */ (response).setHeader(ID_HEADER, request.id));
  // The line goes in as the head is written, so the app finds no header that it did not set.
  wrapMethod(response, '_storeHeader', (store, self, [firstLine, ...rest]) => {
    const stored = Reflect.apply(store, self, [`${firstLine}${ID_HEADER}: ${request.id}\r\n`, ...rest]);
    // A stream of events never ends.
    if (/^content-type: *text\/event-stream/im.test(self._header)) release();
    return stored;
  });
}

/**
 * @param {Followed} request
 * @param {ServerResponse} response
 * @param {() => void} release
 */
function onClosed(request, response, release) {
  const status = response.headersSent ? response.statusCode : undefined;
  report(request, {ended: {status, leftOut: leftOutOf(request)}}, [], request.answeredAt);
  reportEnvironment();
  release();
}

/** Switches on what slows the whole process. Gives the function that lets go of it. */
function holdFollowing() {
  let isHeld = true;
  if (following.open++ === 0) {
    clearTimeout(following.timer);
    wrapHotMethods(true);
    observeAwaits(true);
  }
  // An open request may have switched it off, by throwing too often.
  pauseAtExceptions('all');
  return () => {
    if (!isHeld) return;
    isHeld = false;
    if (--following.open > 0) return;
    pauseAtExceptions('uncaught');
    observeAwaits(false);
    following.timer = later(() => (stopCarryingContexts(), wrapHotMethods(false)), LINGER_MS).unref();
  };
}
