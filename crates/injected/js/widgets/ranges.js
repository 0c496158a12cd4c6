/* Sliders and spin buttons. */

import {matches} from '../dom/members.js';
import {waitWhile} from '../dom/timing.js';

/** @param {Element} range */
export function rangeOf(range) {
  const [now, min, max] = [range.ariaValueNow, range.ariaValueMin, range.ariaValueMax].map(text =>
    text ? Number(text) : null,
  );
  return {now, min, max, isVertical: range.ariaOrientation === 'vertical', isSlider: matches(range, '[role=slider]')};
}

/**
 * Once a framework has had its turn to draw it.
 * @param {Element} range
 * @param {number | null} before
 */
export async function valueAfterKey(range, before) {
  await waitWhile(() => rangeOf(range).now === before, 3);
  return rangeOf(range).now;
}
