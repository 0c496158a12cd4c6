/* Tells which request writes what to standard output and standard error. */

import {currentContext} from './context.js';
import {isOverLimit, queue, report} from './reports.js';
import {captureSites} from './stacks.js';
import {clipText, guarded, wrapMethod, wrapWhileNeeded} from './wrapping.js';

const MAX_LOG_LENGTH = 16_000;

/** The level of the console's method that is writing, and whether a write has been reported that is still under way. */
const writing = {level: 'Log', isReported: false};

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

export function observeOutput() {
  for (const stream of [process.stdout, process.stderr]) {
    wrapWhileNeeded(stream, 'write', (write, self, args) => passOn(args[0], write, self, args));
  }
  // Fast loggers, such as pino, write to the descriptors.
  for (const method of ['write', 'writeSync']) {
    wrapWhileNeeded(require('node:fs'), method, (write, self, args) =>
      args[0] === 1 || args[0] === 2 ? passOn(args[1], write, self, args) : Reflect.apply(write, self, args),
    );
  }
}

/**
 * @param {unknown} chunk
 * @param {Function} write
 * @param {unknown} self
 * @param {unknown[]} args
 */
function passOn(chunk, write, self, args) {
  const context = currentContext();
  if (!context || writing.isReported || isOverLimit(context.request)) return Reflect.apply(write, self, args);
  guarded(() => {
    const text = clipText(
      chunk instanceof Uint8Array ? Buffer.from(chunk.subarray(0, MAX_LOG_LENGTH)) : chunk,
      MAX_LOG_LENGTH,
    );
    if (context.request) report(context.request, {logged: {level: writing.level, text}}, captureSites());
    else queue(() => [{claimed: text}]);
  });
  writing.isReported = true;
  try {
    return Reflect.apply(write, self, args);
  } finally {
    writing.isReported = false;
  }
}
