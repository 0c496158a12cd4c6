/* The notes that are yet to be sent, as one flat list. `calls/src/stream.rs` reads it. */

import {bareList, findText, uncurried} from './natives.js';

/** An entry begins with its site times 8, plus one of these. */
export const ENTRY = {value: 0, call: 1, root: 2, left: 3, iteration: 4, write: 5, count: 6, phase: 7};

/** What a value begins with. */
export const TAG = {
  undefined: 0,
  null: 1,
  true: 2,
  false: 3,
  number: 4,
  string: 5,
  longString: 6,
  verbatim: 7,
  function: 8,
  list: 9,
  object: 10,
  unread: 11,
  element: 12,
  event: 13,
  error: 14,
};

export const stream = {
  slots: bareList(),
  /** The slots from here on are free. */
  length: 0,
  /** About how many slots the texts in it are worth. */
  textSize: 0,
  /** Counts what must not be taken back: something new was noted, or the slots were sent. */
  novelties: 0,
};

/** @param {number | string} slot */
export function put(slot) {
  stream.slots[stream.length++] = slot;
}

/** @param {string} text */
export function putText(text) {
  stream.textSize += text.length >> 2;
  put(text);
}

const {stringify} = JSON;
const wellFormed = uncurried(String.prototype.toWellFormed);

/** Gives the slots as JSON, and empties them. */
export function takeSlots() {
  const {slots, length} = stream;
  stream.slots = bareList();
  stream.length = stream.textSize = 0;
  stream.novelties++;
  slots.length = length;
  const json = stringify(slots);
  if (findText(json, '\\ud') < 0) return json;
  // Half a surrogate pair is no text to Rust.
  for (let at = 0; at < length; at++) if (typeof slots[at] === 'string') slots[at] = wellFormed(slots[at]);
  return stringify(slots);
}
