/* Under `--recordCalls`: has the app's code rewritten as it is loaded, and gives that code its recorder. */

import {ask} from './channel.js';
import {currentRequest} from './context.js';
import {post} from './inspector.js';
import {offerLoadHook, rewriteImportedModules} from './recording-imports.js';
import {rewriteEvaluatedModules, rewriteRequiredModules} from './recording-scripts.js';
import {beforeFlush, queue} from './reports.js';
import {urlOfSite} from './stacks.js';
import {guarded, timeNow} from './wrapping.js';

/** As in `source/src/insertions.rs`. */
const RECORDER_GLOBAL = '$t$';
const RECORDER_URL = 'tabscope:calls';
const afterTurn = setImmediate;

export function recordCalls() {
  if (!require('node:worker_threads').isMainThread) return offerLoadHook();
  const define = (/** @type {PropertyDescriptor} */ property) =>
    Reflect.defineProperty(globalThis, RECORDER_GLOBAL, {...property, configurable: true});
  const settle = (/** @type {unknown} */ value) => (define({value, writable: true}), value);
  // Most processes of a command run none of the app's code. Where this gives nothing, that code puts a stand-in here.
  define({get: () => settle(guarded(makeRecorder)), set: settle});
  rewriteRequiredModules();
  rewriteEvaluatedModules();
  rewriteImportedModules();
}

/**
 * Whether a pause is at an exception that the app would not have had: one that the recorder catches as it copies a value,
 * or one that a rewritten async function has caught to note it.
 * @param {{className?: string}} thrown
 * @param {NodeJS.CallSite[]} sites
 * @param {{scopeChain: {type: string, object: {objectId: string}}[]} | undefined} frame The innermost.
 */
export function isRecordersThrow(thrown, sites, frame) {
  // The stack may overflow anywhere.
  if (sites.some(site => urlOfSite(site) === RECORDER_URL)) return thrown.className !== 'RangeError';
  const scope = frame?.scopeChain[0];
  if (scope?.type !== 'catch') return false;
  return post('Runtime.getProperties', {objectId: scope.object.objectId})?.result[0]?.name === `${RECORDER_GLOBAL}e`;
}

function makeRecorder() {
  const code = ask({recorder: {}});
  /** @type {import('../calls/server.js').RecorderHost} */
  const host = {
    currentRequest,
    send: (request, notes) => {
      const time = timeNow();
      queue(() => [{notes: {request: request.id, time, notes}}]);
    },
    afterTurn: work => void afterTurn(() => guarded(work)),
    beforeSending: work => void beforeFlush.push(work),
    isProxy: require('node:util').types.isProxy,
  };
  return require('node:vm').runInThisContext(code, {filename: RECORDER_URL})(host);
}
