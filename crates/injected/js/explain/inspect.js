/* The components and the handlers of one element. */

import {classOf} from '../values/describe.js';
import {angular} from './angular.js';
import {preact} from './preact.js';
import {react} from './react.js';
import {svelte} from './svelte.js';
import {ancestry, own, ownLike, shown, tagLabel, unwrap} from './values.js';
import {vapor} from './vapor.js';
import {vue} from './vue.js';

export const ADAPTERS = [react, vue, vapor, angular, preact, svelte];

/**
 * What the element's framework knows of it.
 * @param {Element} element
 * @param {(value: unknown) => number} keep
 */
export function inspectionOf(element, keep) {
  return ADAPTERS.values()
    .map(adapter => ({framework: adapter.name, ...adapter.inspect(element, keep)}))
    .find(each => each.owners);
}

/**
 * Those that jQuery keeps for itself behind one listener.
 * @param {Element[]} around
 * @returns {Handler[]}
 */
function jQueryHandlers(around) {
  const jQuery = own(window, 'jQuery');
  return [...around, document].flatMap(node =>
    Object.values(jQuery?._data?.(node, 'events') ?? {})
      .flat()
      .flatMap((/** @type {any} */ {origType, selector, handler}) => {
        const holder = selector ? around.find(each => jQuery(each).is(selector)) : node;
        return holder instanceof Element ? {type: origType, listener: handler, holder} : [];
      }),
  );
}

/**
 * The answer as JSON, followed by the functions and the nodes that it refers to by their index.
 * @param {Node} node
 */
export function inspectElement(node) {
  const element = node instanceof Element ? node : (node.parentElement ?? document.documentElement);
  /** @type {unknown[]} */
  const kept = [undefined];
  const keep = (/** @type {unknown} */ value) => (kept.includes(value) ? kept.indexOf(value) : kept.push(value) - 1);
  const found = inspectionOf(element, keep);
  const around = ancestry(element);
  const on = (/** @type {Element | Document} */ holder) =>
    holder === element ? null : holder instanceof Element ? tagLabel(holder) : 'the document';
  const handlers = [...(found?.handlers ?? []), ...jQueryHandlers(around)].filter(
    ({listener}) => typeof listener === 'function',
  );
  // React listens to everything on its container.
  const listening = [...around, document].filter(each => !ownLike(each, '_reactListening'));
  kept[0] = JSON.stringify({
    ...found,
    handlers: handlers
      .slice(0, 40)
      .map(({type, listener, holder, variables}) => ({type, variables, function: keep(listener), on: on(holder)})),
    nodes: listening.slice(0, 40).map(each => ({node: keep(each), on: on(each)})),
  });
  return kept;
}

/**
 * @param {string[]} names
 * @param {unknown[]} values
 */
export function showVariables(names, ...values) {
  return values.flatMap((value, at) =>
    typeof unwrap(value) === 'function' ||
    classOf(value) === 'Module' ||
    /Event$/.test(classOf(value)) ||
    own(value, 'nativeEvent')
      ? []
      : shown(names[at], value),
  );
}
