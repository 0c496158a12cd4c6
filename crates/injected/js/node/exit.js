/* Tells the runner why the process ends. */

import {currentRequest} from './context.js';
import {headOfError, lastThrow} from './exceptions.js';
import {flushReports, report} from './reports.js';
import {captureSites} from './stacks.js';
import {clipText, guarded} from './wrapping.js';

export function observeExit() {
  /** @type {{stack: string, request: ReturnType<typeof currentRequest>} | undefined} */
  let uncaught;
  process.on('uncaughtExceptionMonitor', error =>
    guarded(() => {
      uncaught = {stack: clipText(error?.stack ?? error, 8000), request: currentRequest()};
      // If the process lives on, the app has dealt with it.
      setImmediate(() => (uncaught = undefined)).unref();
    }),
  );
  process.on('exit', code =>
    guarded(() => {
      const error = uncaught && headOfError(uncaught.stack);
      const thrownAt = error === lastThrow.text ? lastThrow.sites : [];
      const exit = {code, error, stack: uncaught?.stack};
      report(uncaught?.request ?? currentRequest(), {exit}, uncaught ? thrownAt : captureSites());
      flushReports();
    }),
  );
}
