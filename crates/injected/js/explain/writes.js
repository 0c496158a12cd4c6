/* Keeps a document's mutations with their stacks, to tell later how an element came to be. */

/** @import {Probes} from './probes.js' */

const MAX_KEPT_WRITES = 20_000;

/**
 * An observer has only the stack of the first mutation in its batch, so the common ways to write are wrapped.
 * @param {Probes} probes
 * @returns {() => {record: MutationRecord, error?: Error}[]} Gives the writes so far.
 */
export function recordWrites(probes) {
  /** @type {{record: MutationRecord, error?: Error}[]} */
  const writes = [];
  /** @type {Error | undefined} */
  let current;
  const keep = (/** @type {MutationRecord[]} */ records) => {
    for (const record of records) if (writes.length < MAX_KEPT_WRITES) writes.push({record, error: current});
  };
  const observer = new MutationObserver(keep);
  observer.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
  probes.atEnd(() => observer.disconnect());
  /** @param {Function} native */
  const wrapped = native =>
    /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
      const outer = current;
      keep(observer.takeRecords());
      current = writes.length < MAX_KEPT_WRITES ? new Error() : undefined;
      try {
        return Reflect.apply(native, this, args);
      } finally {
        keep(observer.takeRecords());
        current = outer;
      }
    };
  /** @type {[object, string][]} */
  const ways = [
    [Node.prototype, 'appendChild insertBefore replaceChild textContent'],
    [Element.prototype, 'append prepend before after replaceWith replaceChildren innerHTML outerHTML'],
    [Element.prototype, 'insertAdjacentElement insertAdjacentHTML setAttribute className'],
    [CharacterData.prototype, 'before after replaceWith'],
    [HTMLElement.prototype, 'innerText'],
  ];
  for (const [prototype, keys] of ways) {
    for (const key of keys.split(' ')) {
      const before = Object.getOwnPropertyDescriptor(prototype, key);
      if (!before?.configurable) continue;
      Object.defineProperty(prototype, key, before.set ? {set: wrapped(before.set)} : {value: wrapped(before.value)});
      probes.atEnd(() => Object.defineProperty(prototype, key, before));
    }
  }
  return () => (keep(observer.takeRecords()), writes);
}
