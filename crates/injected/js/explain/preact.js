/* Preact, through the tree of virtual nodes that each container keeps. Its builds shorten their names alike. */

import {MAX_SHOWN_FIELDS, ancestry, own, shown, shownData} from './values.js';

const MAX_PREACT_NODES = 50_000;

/**
 * The virtual node that was rendered into an element.
 * @param {Element} element
 */
function preactRoot(element) {
  const root = own(element, '__k');
  return Array.isArray(own(root, '__k')) && own(root, 'props') ? root : undefined;
}

/** Each element of Preact's, with its virtual node and those of the components around it, from the inside out. */
function preactElements() {
  /** @type {Map<unknown, {node: any, above: any[]}>} */
  const found = new Map();
  const roots = [...document.querySelectorAll('*')].flatMap(each => preactRoot(each)?.__k ?? []);
  const left = roots.map(node => ({node, above: /** @type {any[]} */ ([])}));
  for (let next, count = 0; count < MAX_PREACT_NODES && (next = left.pop()); count++) {
    const {node, above} = next;
    if (typeof node?.type === 'string') found.set(node.__e, next);
    const inner = typeof node?.type === 'function' ? [node, ...above.slice(0, 29)] : above;
    for (const child of node?.__k ?? []) left.push({node: child, above: inner});
  }
  return found;
}

/** @type {Adapter} */
export const preact = {
  name: 'Preact',

  inspect(element, keep) {
    const [all, around] = [preactElements(), ancestry(element)];
    const first = around.map(each => all.get(each)).find(Boolean);
    if (!first) return undefined;
    const handlers = around.flatMap(holder =>
      Object.entries(all.get(holder)?.node.props ?? {}).flatMap(([key, listener]) =>
        key.startsWith('on')
          ? {
              type: key
                .slice(2)
                .replace(/Capture$/, '')
                .toLowerCase(),
              listener,
              holder,
            }
          : [],
      ),
    );
    const owners = first.above.map(({type, props, __c: component}) => {
      // The hook of a state holds its value and its setter, beside its component.
      const hooks = /** @type {any[]} */ (component?.__H?.__ ?? []);
      const states = hooks.filter(hook => hook.__c === component && typeof hook.__?.[1] === 'function');
      const values = states.slice(0, MAX_SHOWN_FIELDS).map((hook, state) => ({...shown('', hook.__[0]), state}));
      return {
        name: String(type.displayName || type.name || 'Anonymous'),
        site: {function: keep(type)},
        props: shownData(props),
        state: [...shownData(component?.state), ...values],
        states: states.length,
      };
    });
    return {
      owners,
      handlers,
      lacks: 'With Preact, the lines are those of definitions, and the components are parents, not owners.',
    };
  },

  isUnheard: elements => elements.some(preactRoot),
};
