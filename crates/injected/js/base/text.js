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
