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
