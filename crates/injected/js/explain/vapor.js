/* Vue's Vapor mode, which has no virtual nodes, and so nothing that leads from an element to its component. */

import {ancestry, own} from './values.js';

/**
 * Whether an element holds an app that is, or may have components that are, in Vapor mode.
 * @param {Element} element
 */
export function holdsVapor(element) {
  const app = own(element, '__vue_app__');
  return !!(app?.vapor || app?._context?.vapor);
}

/** @type {Adapter} */
export const vapor = {
  name: "Vue's Vapor mode",

  inspect(element) {
    const around = ancestry(element);
    if (!around.some(holdsVapor)) return undefined;
    // These are delegated to the document.
    const handlers = around.flatMap(holder =>
      Object.keys(holder)
        .filter(key => key.startsWith('$evt'))
        .flatMap(key =>
          [own(holder, key)].flat().map(listener => ({type: key.slice('$evt'.length), listener, holder})),
        ),
    );
    return {
      owners: [],
      handlers,
      lacks: "Vue's Vapor mode does not show which component rendered an element, nor its props and state.",
    };
  },

  isUnheard: elements => elements.some(holdsVapor),
};
