/* Svelte, whose development build notes on each element where it was written. */

import {ancestry, own, ownLike, shown} from './values.js';

/** @type {Adapter} */
export const svelte = {
  name: 'Svelte',

  inspect(element) {
    const around = ancestry(element);
    const meta = around.map(each => own(each, '__svelte_meta')).find(Boolean);
    if (!meta && !own(window, '__svelte')) return undefined;
    const handlers = around.flatMap(holder => {
      const named = Object.keys(holder)
        .filter(key => /^__[a-z]{4,}$/.test(key))
        .map(key => [key.slice(2), own(holder, key)]);
      return [...named, ...Object.entries(ownLike(holder, 'Symbol(events)') ?? {})].map(([type, value]) => {
        // A handler that was hoisted out of its component is given its variables after the event.
        const [listener, ...values] = [value].flat();
        const names = /\(([^)]*)\)/.exec(String(listener))?.[1].split(',').slice(-values.length) ?? [];
        return {
          type,
          listener,
          holder,
          variables: values.map((each, at) => shown(names[at]?.trim().replace('$$', '') ?? '', each)),
        };
      });
    });
    const places = meta ? [meta.loc] : [];
    for (let block = meta?.parent; block && places.length < 30; block = block.parent)
      if (block.type === 'component') places.push(block);
    const owners = places.map(({file, line}) => ({
      name: file.match(/([^/]+)\.\w+$/)?.[1] ?? file,
      site: {file, line},
      props: [],
      state: [],
    }));
    return {
      owners,
      handlers,
      lacks: meta
        ? 'Svelte shows props and state only as the variables that a handler uses.'
        : 'This is a production build, which keeps no components.',
    };
  },
};
