/* Which option a value names, and whether a widget shows it. It needs no DOM. */

import {normalizeSpace} from '../base/text.js';

/**
 * @param {string[]} names
 * @param {string[]} wanted
 */
export function isAmong(names, wanted) {
  return names.some(name => wanted.some(each => normalizeSpace(each).toLowerCase() === name.toLowerCase()));
}

/**
 * The options that a value names, by label and else by value. Several are given as a JSON array, or with commas.
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
export function optionsNamed(select, value) {
  const options = [...select.options];
  const find = (/** @type {string} */ name) =>
    options.find(each => normalizeSpace(each.label) === normalizeSpace(name)) ??
    options.find(each => each.value === name);
  if (!select.multiple || find(value)) return [find(value)];
  try {
    return value ? [JSON.parse(value)].flat().map(each => find(String(each))) : [];
  } catch {
    return value.split(',').map(name => find(name.trim()));
  }
}

/**
 * The index of the option with exactly that label, or else of the only one that goes by that name in any case, or -1.
 * @param {string[][]} options The names of each, its whole label first.
 * @param {string} value
 */
export function indexOfOption(options, value) {
  const exact = options.findIndex(([label]) => label === normalizeSpace(value));
  if (exact >= 0) return exact;
  const alike = options.filter(names => isAmong(names, [value]));
  return alike.length === 1 ? options.indexOf(alike[0]) : -1;
}

/**
 * Whether one of a widget's texts is the name, or lists it.
 * @param {string[]} texts
 * @param {string} name
 * @param {boolean} mayHaveMore Whether words around the name are allowed, as in "Germany (+49)".
 */
export function showsName(texts, name, mayHaveMore) {
  const wordsOf = (/** @type {string} */ text) => text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();
  const wanted = name.toLowerCase();
  return texts
    .map(text => text.toLowerCase())
    .some(text => {
      if (text === wanted || text.split(/\s*[,;×]\s*/).includes(wanted)) return true;
      // Without its signs, a short name such as "C++" is too much like others.
      const isTelling = wordsOf(wanted).length > 2;
      return (
        mayHaveMore &&
        (isTelling
          ? ` ${wordsOf(text)} `.includes(` ${wordsOf(wanted)} `)
          : wanted.length > 2 && ` ${text} `.includes(` ${wanted} `))
      );
    });
}
