/* Tells which of the app's functions or files a framework chose for a request. */

import {startOfFunction} from './inspector.js';
import {queue} from './reports.js';
import {mayBeAppScript, unsentScript} from './stacks.js';
import {clipText, timeNow} from './wrapping.js';

/** @type {WeakMap<Function, ReturnType<typeof startOfFunction>>} */
const handlerStarts = new WeakMap();

/**
 * For any other framework, the runner takes the outermost of the app's frames.
 * @param {import('./context.js').Followed} request
 * @param {any} incoming
 */
export function reportHandler(request, incoming) {
  const ofExpress = incoming.route?.stack?.at?.(-1)?.handle;
  const route = incoming.route?.path ?? incoming[Symbol.for('NextInternalRequestMeta')]?.match?.definition?.page;
  if (typeof route !== 'string') return;
  const time = timeNow();
  queue(() => {
    if (typeof ofExpress === 'function' && !handlerStarts.has(ofExpress)) {
      handlerStarts.set(ofExpress, startOfFunction(ofExpress));
    }
    const start = handlerStarts.get(ofExpress);
    const frames = start && mayBeAppScript(start.url) ? [start] : [];
    const event = {routed: {route: clipText((incoming.baseUrl ?? '') + route, 200)}};
    return [...frames.flatMap(frame => unsentScript(frame.hash)), {event: {request: request.id, time, event, frames}}];
  });
}
