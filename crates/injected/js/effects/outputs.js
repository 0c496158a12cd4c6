/* What an action does beside the DOM, as far as this world can see it: web storage, copied text and playing media. */

import {truncate} from '../base/text.js';
import {selectorOf} from '../dom/descriptions.js';
import {focusedElement} from '../dom/tree.js';
import {keysOf} from '../storage/web-storage.js';

/** @typedef {{store: string, written: string[], removed: string[]}} StorageChange */

/** By the name of each storage. A sandboxed frame has none. */
function readWebStorage() {
  const MAX_KEYS = 5000;
  return /** @type {const} */ (['localStorage', 'sessionStorage']).flatMap(store => {
    try {
      const storage = window[store];
      const keys = keysOf(storage, MAX_KEYS);
      return {store, storage, entries: new Map(keys.map(key => [key, storage.getItem(key)]))};
    } catch {
      return [];
    }
  });
}

/**
 * @param {ReturnType<typeof readWebStorage>} earlier
 * @returns {StorageChange[]}
 */
function storageChangesSince(earlier) {
  const names = (/** @type {string[]} */ keys) => keys.sort().map(key => truncate(key, 100));
  return readWebStorage().flatMap(({store, storage, entries}) => {
    const before = earlier.find(each => each.store === store)?.entries ?? entries;
    const written = names([...entries.keys()].filter(key => before.get(key) !== entries.get(key)));
    const removed = names([...before.keys()].filter(key => !entries.has(key) && storage.getItem(key) === null));
    return written.length + removed.length ? {store, written, removed} : [];
  });
}

/**
 * Gives a function that tells how the storage differs from now, and what else has happened since it was last called.
 * @param {AddEventListenerOptions} options
 */
export function watchOutputs(options) {
  const stored = readWebStorage();
  /** @type {{event: Event, hasSelection: boolean}[]} */
  const copies = [];
  /** @type {[string, boolean][]} Each element with whether it plays. */
  const media = [];
  const hasSelection = () =>
    !!String(getSelection()) ||
    Reflect.get(focusedElement() ?? {}, 'selectionStart') !== Reflect.get(focusedElement() ?? {}, 'selectionEnd');
  for (const type of ['copy', 'cut'])
    addEventListener(type, event => event.isTrusted && copies.push({event, hasSelection: hasSelection()}), options);
  for (const type of ['play', 'pause'])
    addEventListener(
      type,
      ({target}) => target instanceof HTMLMediaElement && media.push([`<${selectorOf(target)}>`, !target.paused]),
      options,
    );
  return () => ({
    storage: storageChangesSince(stored),
    // A page that cancels the event has put its own data on the clipboard.
    hasCopied: copies.splice(0).some(({event, hasSelection}) => hasSelection || event.defaultPrevented),
    media: media.splice(0).slice(-5),
  });
}
