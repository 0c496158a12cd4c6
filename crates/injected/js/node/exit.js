/* Tells the runner why the process ends. */

import {blockOnChannel} from './channel.js';
import {currentRequest} from './context.js';
import {knownError, textOfError} from './errors.js';
import {flushReports, report} from './reports.js';
import {captureSites} from './stacks.js';
import {clipText, guarded} from './wrapping.js';

export function observeExit() {
  /** @type {{error: any, request: ReturnType<typeof currentRequest>} | undefined} */
  let uncaught;
  process.on('uncaughtExceptionMonitor', error =>
    guarded(() => {
      uncaught = {error, request: currentRequest()};
      // If the process lives on, the app has dealt with it.
      setImmediate(() => (uncaught = undefined)).unref();
    }),
  );
  process.on('exit', code =>
    guarded(() => {
      const error = uncaught?.error;
      const exit = uncaught ? {code, error: textOfError(error), stack: clipText(error?.stack, 8000)} : {code};
      blockOnChannel();
      report(uncaught?.request ?? currentRequest(), {exit}, uncaught ? knownError(error).sites : captureSites());
      flushReports();
    }),
  );
}
