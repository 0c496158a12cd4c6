/* The queries of Playwright, and how they match text. It needs no DOM. */

import {normalizeSpace} from '../base/text.js';

/**
 * One call such as `getByRole`. Without `exact`, a text matches in any case and as part of a longer one.
 * @typedef {{by: string, text: string, role?: string, exact?: boolean, hasText?: string, nth?: number}} Query
 */

export const MAX_NAME_LENGTH = 80;

/** @param {string | null | undefined} text */
export function normalText(text) {
  return normalizeSpace(text?.replace(/[\u200b\u00ad]/g, ''));
}

/**
 * @param {string} text
 * @param {string} part
 */
export function hasPart(text, part) {
  return text.toLowerCase().includes(part.toLowerCase());
}

/**
 * The start of a long text, up to the end of a word.
 * @param {string} text
 */
export function startOf(text) {
  return (text.length > MAX_NAME_LENGTH ? text.slice(0, MAX_NAME_LENGTH).replace(/ \S*$/, '') : text).toWellFormed();
}

/**
 * The queries that find a text, the most readable first.
 * @param {string} by
 * @param {string} text
 * @param {boolean} isWhole Whether it is sure to be all of the element's text.
 * @param {string} [role]
 * @returns {Query[]}
 */
export function queriesFor(by, text, isWhole = true, role = undefined) {
  if (!text) return [];
  const part = {by, role, text: startOf(text)};
  if (!isWhole || part.text !== text) return [part];
  const whole = {by, role, text, exact: true};
  // A text with a number in it must not match a longer number.
  return /\d/.test(text) ? [whole] : [part, whole];
}
