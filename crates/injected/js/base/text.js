/* Helpers for text. They need no DOM. */

/** @param {string | null | undefined} text */
export function normalizeSpace(text) {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

/**
 * The ellipsis lets the start of a secret be known for what it is.
 * @param {string} text
 * @param {number} limit
 */
export function truncate(text, limit) {
  return (text.length > limit ? `${text.slice(0, limit)}…` : text).toWellFormed();
}

/**
 * Whether it has a letter or a digit, and is more than an icon or a separator.
 * @param {string} text
 */
export function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text);
}

/**
 * Whether `after` has other words in place of some that `before` had. Numbers and added words make no difference.
 * @param {string} before
 * @param {string} after
 */
export function hasOtherWords(before, after) {
  const [had, has] = [before, after].map(text => new Set(text.toLowerCase().match(/\p{L}+/gu)));
  return !had.isSubsetOf(has) && !has.isSubsetOf(had);
}

/**
 * Whether the text has the phrase, and not as a part of a longer number: "Row 15" is not what "Row 1" asks for.
 * @param {string} text
 * @param {string} phrase
 */
export function hasPhrase(text, phrase) {
  const before = /^\d/.test(phrase) ? '(?<!\\d)' : '';
  const after = /\d$/.test(phrase) ? '(?!\\d)' : '';
  return new RegExp(before + phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + after).test(text);
}
