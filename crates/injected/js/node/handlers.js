/* Tells which of the app's functions or files a framework chose for a request. */

import {post, scriptsById} from './inspector.js';
import {queue} from './reports.js';
import {mayBeAppScript, unsentScript} from './stacks.js';
import {clipText, timeNow} from './wrapping.js';

/** A longer function does more than to call the one that it wraps. */
const MAX_WRAPPER_LENGTH = 300;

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

/** @param {string | undefined} objectId */
function propertiesOf(objectId) {
  /** @type {{result?: any[], internalProperties?: any[]}} */
  const {result = [], internalProperties = []} = post('Runtime.getProperties', {objectId, ownProperties: true}) ?? {};
  return [...result, ...internalProperties];
}

/**
 * What a short function wraps, as in `asyncHandler(create)`: the only variable that it closes over.
 * @param {any} remote
 */
function wrappedBy(remote) {
  if (remote.description.length > MAX_WRAPPER_LENGTH) return undefined;
  const scopes = propertiesOf(remote.objectId).find(it => it.name === '[[Scopes]]');
  const innermost = propertiesOf(scopes?.value.objectId)[0]?.value;
  const variables = innermost?.description.startsWith('Closure (')
    ? propertiesOf(innermost.objectId).filter(it => it.isOwn)
    : [];
  return variables.length === 1 && variables[0].value?.type === 'function' ? variables[0].value : undefined;
}

/**
 * The frame at which a function begins.
 * @param {Function} callee
 */
function startOfFunction(callee) {
  const key = Symbol.for('tabscope.function');
  Reflect.set(Reflect, key, callee);
  const expression = "Reflect[Symbol.for('tabscope.function')]";
  const remote = post('Runtime.evaluate', {expression, objectGroup: 'tabscope'})?.result;
  Reflect.deleteProperty(Reflect, key);
  const properties = remote ? propertiesOf((wrappedBy(remote) ?? remote).objectId) : [];
  post('Runtime.releaseObjectGroup', {objectGroup: 'tabscope'});
  const valueOf = (/** @type {string} */ name) => properties.find(it => it.name === name)?.value?.value;
  const start = valueOf('[[FunctionLocation]]');
  const script = scriptsById.get(start?.scriptId);
  if (!script) return undefined;
  const {hash, url} = script;
  return {
    hash,
    url,
    line: start.lineNumber + 1,
    column: start.columnNumber + 1,
    function: String(valueOf('name') ?? ''),
  };
}
