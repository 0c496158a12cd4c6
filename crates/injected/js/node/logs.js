/* Tells which request writes what to standard output and standard error. */

import {currentContext} from './context.js';
import {isDebugging} from './inspector.js';
import {flushReports, isOverLimit, queue, report} from './reports.js';
import {captureSites} from './stacks.js';
import {clipText, guarded, whenLoaded, wrapMethod, wrapWhileNeeded} from './wrapping.js';

const MAX_LOG_LENGTH = 16_000;

/** The level of the console's method that is writing, whether that write has been reported, and pino's last line. */
const writing = {level: 'Log', isReported: false, lastLine: ''};

export function observeConsole() {
  for (const [method, level] of Object.entries({warn: 'Warning', error: 'Error'})) {
    wrapMethod(console, method, (log, self, args) => {
      const outer = writing.level;
      writing.level = level;
      try {
        return Reflect.apply(log, self, args);
      } finally {
        writing.level = outer;
      }
    });
  }
}

/** pino writes in batches, later or from another thread, so a line is heard when it is made. */
export function observePino() {
  whenLoaded(/\/pino\/lib\/tools\.js$/, tools =>
    wrapMethod(tools, 'asJson', (asJson, self, args) => {
      const line = Reflect.apply(asJson, self, args);
      guarded(() => reportLog(line));
      writing.lastLine = line;
      return line;
    }),
  );
}

export function observeOutput() {
  wrapMethod(process.stderr, 'write', passOnWrite);
  wrapWhileNeeded(process.stdout, 'write', passOnWrite);
  // A write that is not synchronous may be a batch, with the lines of other requests.
  wrapWhileNeeded(require('node:fs'), 'writeSync', (write, self, args) =>
    args[0] === 1 || args[0] === 2 ? passOn(args[1], write, self, args) : Reflect.apply(write, self, args),
  );
}

/** @type {import('./wrapping.js').Wrapper} */
function passOnWrite(write, self, args) {
  return passOn(args[0], write, self, args);
}

/** @param {unknown} chunk */
function reportLog(chunk) {
  const context = currentContext();
  if ((!context && writing.level === 'Log') || isOverLimit(context?.request)) return;
  const written = chunk instanceof Uint8Array ? Buffer.from(chunk.subarray(0, MAX_LOG_LENGTH)) : chunk;
  const text = clipText(written, MAX_LOG_LENGTH);
  if (context && !context.request) return queue(() => [{claimed: text}]);
  report(context?.request, {logged: {level: writing.level, text}}, captureSites());
  // The runner is about to read the line, and cannot tell its level.
  if (!context) flushReports();
}

/**
 * @param {unknown} chunk
 * @param {Function} write
 * @param {unknown} self
 * @param {unknown[]} args
 */
function passOn(chunk, write, self, args) {
  if (writing.isReported || !isDebugging() || chunk === writing.lastLine) return Reflect.apply(write, self, args);
  guarded(() => reportLog(chunk));
  writing.isReported = true;
  try {
    return Reflect.apply(write, self, args);
  } finally {
    writing.isReported = false;
  }
}
