/* The places for a secret that are cheap to read. */

import {unreported} from './new-values.js';
import {fieldWatcher} from './watcher.js';

/** @import {StorageName} from '../storage/web-storage.js' */

/** The new names and values in web storage, fields and meta tags. */
export function newKeptValues() {
  const [MAX_TOTAL, MAX_FIELDS] = [500_000, 200];
  fieldWatcher().scan(document);
  /** @param {StorageName} name */
  const entriesOf = name => {
    try {
      return Object.entries(window[name]);
    } catch {
      // A document without an origin has no storage.
      return [];
    }
  };
  const marked = [...document.querySelectorAll('input[type=hidden][name], meta[name][content]')];
  /** @type {[string, string][]} */
  const inMarkup = marked.map(each => [
    each.getAttribute('name') ?? '',
    each.getAttribute('content') ?? each.getAttribute('value') ?? '',
  ]);
  const fields = document
    .querySelectorAll('input')
    .values()
    .take(MAX_FIELDS)
    .filter(each => each.value.length >= 6 && ['text', 'tel', 'number'].includes(each.type));
  /** @type {[string, string][]} */
  const inFields = [...fields].map(each => [fieldWatcher().namesOf(each), each.value]);
  return unreported(
    [...entriesOf('localStorage'), ...entriesOf('sessionStorage'), ...inMarkup, ...inFields],
    MAX_TOTAL,
  );
}
