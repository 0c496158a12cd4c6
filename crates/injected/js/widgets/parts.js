/* Fields that share one value: the boxes of a code, and the segments of a date or a time. */

import {rectOf} from '../dom/boxes.js';
import {flatDescendants} from '../dom/flat-tree.js';
import {FIELDS} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {ancestry} from '../dom/tree.js';
import {isPerceived, isShown} from '../dom/visibility.js';
import {MAX_WIDGET_LEVELS} from './widget.js';

/**
 * The boxes of a code that is entered one character to a box, from this one on.
 * @param {Element} field
 */
export function codeBoxes(field) {
  const MAX_WIDTH = 90;
  const isBox = (/** @type {Element} */ each) =>
    each instanceof HTMLInputElement &&
    ['text', 'tel', 'number', 'password'].includes(each.type) &&
    (each.maxLength === 1 || each.size === 1 || rectOf(each).width <= MAX_WIDTH);
  if (!isBox(field)) return [];
  for (const group of ancestry(field).slice(1, MAX_WIDGET_LEVELS)) {
    const fields = [...flatDescendants(group).take(300)].filter(
      each => matches(each, FIELDS) && !matches(each, '[aria-hidden=true]') && isPerceived(each),
    );
    const isInRow = (/** @type {Element} */ each) => isBox(each) && Math.abs(rectOf(each).top - rectOf(field).top) < 4;
    if (fields.length >= 3)
      return fields.every(isInRow) && fields.includes(field) && isOneCode(/** @type {HTMLInputElement[]} */ (fields))
        ? /** @type {HTMLInputElement[]} */ (fields.slice(fields.indexOf(field)))
        : [];
  }
  return [];
}

/**
 * Rather than small fields of their own, such as a width, a height and a depth.
 * @param {HTMLInputElement[]} boxes
 */
function isOneCode(boxes) {
  if (boxes.every(box => box.maxLength === 1 || box.autocomplete === 'one-time-code')) return true;
  const labels = boxes.map(box =>
    (box.ariaLabel ?? box.labels?.[0]?.textContent ?? box.placeholder).replace(/\d/g, ''),
  );
  return (
    boxes.length >= 4 &&
    new Set(labels).size === 1 &&
    boxes.every(
      box =>
        box.maxLength <= 1 &&
        box.type !== 'number' &&
        box.value.length <= 1 &&
        rectOf(box).width <= rectOf(box).height * 1.5,
    )
  );
}

/**
 * The parts of a date or a time that is entered part by part.
 * @param {Element} group
 */
export function segmentsOf(group) {
  const segments = [...flatDescendants(group).take(300)].filter(
    each => matches(each, '[role=spinbutton]') && isShown(each),
  );
  return segments.length > 1 && rectOf(group).height < 120 ? segments : [];
}

/**
 * The fields that share a value with this one.
 * @param {Element} field
 * @param {number} index
 */
export function partAt(field, index) {
  const boxes = codeBoxes(field);
  return (boxes.length ? boxes : segmentsOf(field))[index];
}
