/* Breakpoints that report values and never pause. The runner knows the maps, and says where they go. */

import {ask} from './channel.js';
import {currentRequest} from './context.js';
import {debuggerHooks, describeScript, post, scriptsById} from './inspector.js';
import {report} from './reports.js';
import {captureSites, mayBeAppScript} from './stacks.js';
import {clipText} from './wrapping.js';

/** @typedef {{id: number, fileName: string}} Logpoint */
/** @import {ParsedScript} from './inspector.js' */

const logging = {points: /** @type {Logpoint[]} */ ([]), breakpoints: /** @type {string[]} */ ([])};

/**
 * Replaces them all.
 * @param {Logpoint[]} points
 */
export function setLogpoints(points) {
  if (JSON.stringify(points) === JSON.stringify(logging.points)) return;
  for (const breakpointId of logging.breakpoints.splice(0)) post('Debugger.removeBreakpoint', {breakpointId});
  logging.points = points;
  if (!debuggerHooks.onScript.includes(bindLogpoints)) debuggerHooks.onScript.push(bindLogpoints);
  // `runner/src/logpoints.rs` writes the conditions that call it.
  Reflect.defineProperty(Reflect, Symbol.for('tabscope.log'), {value: logValues, configurable: true});
  const newest = new Map([...scriptsById.values()].sort((a, b) => +a.scriptId - +b.scriptId).map(it => [it.url, it]));
  newest.forEach(bindLogpoints);
}

export function hasLogpoints() {
  return logging.points.length > 0;
}

/** @param {unknown[]} values */
function logValues(...values) {
  const text = require('node:util').formatWithOptions(
    {depth: 3, breakLength: Infinity, customInspect: false},
    ...values,
  );
  report(currentRequest(), {logpoint: {text: clipText(text, 4000)}}, captureSites());
}

/**
 * A new script waits for this, so its first run is logged too.
 * @param {ParsedScript} parsed
 */
function bindLogpoints({scriptId, url, hash, sourceMapURL}) {
  const isNamed = logging.points.some(point => url.includes(point.fileName));
  if (!logging.points.length || !(isNamed || (sourceMapURL && mayBeAppScript(url)))) return;
  /** @type {{id: number, ranges: number[][]}[]} */
  const wanted = ask({ranges: describeScript(hash)}) ?? [];
  for (const {id, ranges} of wanted) {
    const stops = ranges.map(([lineNumber, columnNumber, endLine, endColumn]) => {
      const start = {scriptId, lineNumber, columnNumber};
      const end = {scriptId, lineNumber: endLine, columnNumber: endColumn};
      /** @type {{lineNumber: number, columnNumber: number}[]} */
      const possible = post('Debugger.getPossibleBreakpoints', {start, end})?.locations ?? [start];
      return possible.map(stop => [stop.lineNumber, stop.columnNumber]);
    });
    const chosen = ask({breakpoint: {id, hash, stops}});
    if (!chosen) continue;
    const location = {scriptId, lineNumber: chosen.line, columnNumber: chosen.column};
    const set = post('Debugger.setBreakpoint', {location, condition: chosen.condition});
    if (set) logging.breakpoints.push(set.breakpointId);
    ask({bound: {id, isSet: Boolean(set)}});
  }
}
