/* Reading the value that a caller gives, and comparing it with what a field made of it. It needs no DOM. */

import {normalizeSpace} from '../base/text.js';

/**
 * The forms in which the browser's pickers take a value.
 * @type {Record<string, string>}
 */
export const PICKER_FORMATS = {
  date: '2026-03-31',
  time: '13:30',
  month: '2026-03',
  week: '2026-W14',
  'datetime-local': '2026-03-31T13:30',
  color: '#0066cc',
  range: 'a number',
};

/** @param {string} value */
export function asBoolean(value) {
  const word = value.trim().toLowerCase();
  return (
    ['true', 'on', 'yes', '1', 'checked'].includes(word) ||
    (['false', 'off', 'no', '0', 'unchecked', ''].includes(word) ? false : null)
  );
}

/**
 * @param {string[]} names
 * @param {string[]} wanted
 */
export function isAmong(names, wanted) {
  return names.some(name => wanted.some(each => normalizeSpace(each).toLowerCase() === name.toLowerCase()));
}
