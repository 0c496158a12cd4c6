/* Hears what a followed request throws, whoever catches it. */

import {currentRequest} from './context.js';
import {knownError, textOfError, thrownValue} from './errors.js';
import {debuggerHooks, isInspected, post, scriptsById} from './inspector.js';
import {isRecordersThrow} from './recording.js';
import {report} from './reports.js';
import {captureSites, hasAppSite, mayBeAppScript, urlOfSite} from './stacks.js';

/** Each pause takes up to a millisecond. A framework that compiles a route throws hundreds of times by itself. */
const [MAX_PAUSES, MAX_THROWS] = [2000, 100];
/** A package's script is passed over once it has thrown this often to steer itself, or with none of the app's code on the stack. */
const MAX_IDLE_THROWS = 2;
const MAX_SITES_OF_THROW = 60;
/** What is thrown to steer a framework, or by a component that React calls only to learn its line. */
const CONTROL_FLOW = /^(\w*Error: )?(NEXT_[A-Z_]+|Suspense Exception|Dynamic server usage)/;
const CONTROL_CLASSES = ['Promise', 'Response', 'Redirect', 'ReactPromise'];
const PROBES = ['DetermineComponentFrameRoot', 'describeNativeComponentFrame'];

/** @type {Map<string, number>} */
const idleThrows = new Map();

/** @param {'all' | 'uncaught'} state */
export function pauseAtExceptions(state) {
  debuggerHooks.onPause = onException;
  post('Debugger.setPauseOnExceptions', {state: isInspected() ? 'none' : state});
}

/** @param {{reason: string, data: any, callFrames: any[]}} pause */
function onException({reason, data, callFrames}) {
  if (reason !== 'exception' && reason !== 'promiseRejection') return;
  const request = currentRequest();
  if (request && ++request.pauses === MAX_PAUSES) pauseAtExceptions('uncaught');
  const all = captureSites(MAX_SITES_OF_THROW);
  // The frames of this pause lie on top of those that threw.
  const sites = all.slice(all.findLastIndex(site => urlOfSite(site) === 'node:inspector') + 1);
  if (isRecordersThrow(data, sites, callFrames[0])) return;
  const scriptId = callFrames[0]?.location.scriptId;
  if (!hasAppSite(sites) || CONTROL_CLASSES.includes(data.className)) return passOverIfIdle(scriptId);
  const thrown = thrownValue(data);
  const text = textOfError(thrown);
  if (CONTROL_FLOW.test(text)) return passOverIfIdle(scriptId);
  if (callFrames.some(frame => PROBES.includes(frame.functionName))) return;
  const known = knownError(thrown);
  known.sites ??= sites;
  if (!request) return;
  report(request, {thrown: {text, error: known.id}}, sites);
  if (++request.throws === MAX_THROWS) pauseAtExceptions('uncaught');
}

/** @param {string} scriptId */
function passOverIfIdle(scriptId) {
  const count = (idleThrows.get(scriptId) ?? 0) + 1;
  idleThrows.set(scriptId, count);
  const url = scriptsById.get(scriptId)?.url ?? '';
  // The app calls Node's own functions too.
  const mayMatter =
    mayBeAppScript(url) || (url.startsWith('node:') && !/^node:internal\/(modules|webstreams)\//.test(url));
  if (count >= MAX_IDLE_THROWS && !mayMatter) {
    post('Debugger.setBlackboxedRanges', {scriptId, positions: [{lineNumber: 0, columnNumber: 0}]});
  }
}
