/* Tells which of the app's functions answers a request, and the route that its framework chose. */

import {report} from './reports.js';
import {captureSites} from './stacks.js';
import {clipText} from './wrapping.js';

/**
 * Express leaves the last route that matched on a request that has gone on to others, and forgets its router's path.
 * @param {any} incoming
 */
function routeOfExpress({route, baseUrl = '', originalUrl = ''}) {
  if (typeof route?.path !== 'string') return undefined;
  const depthOf = (/** @type {string} */ path) => path.split('/').filter(Boolean).length;
  const whole = baseUrl + route.path;
  return depthOf(whole) === depthOf(originalUrl.split('?')[0]) ? whole : undefined;
}

/**
 * To be called as the response ends, so that the stack has the code that ends it.
 * @param {import('./context.js').Followed} request
 * @param {any} incoming
 */
export function reportHandler(request, incoming) {
  const route = routeOfExpress(incoming) ?? incoming[Symbol.for('NextInternalRequestMeta')]?.match?.definition?.page;
  report(request, {routed: {route: typeof route === 'string' ? clipText(route, 200) : undefined}}, captureSites());
}
