/* Sliders and spin buttons. */

import {normalizeSpace} from '../base/text.js';
import {matches} from '../dom/members.js';
import {waitWhile} from '../dom/timing.js';

/**
 * Whether a slider or a spin button shows this value.
 * @param {Element} range
 * @param {string} value
 */
export function showsValue(range, value) {
  const texts = [range.ariaValueText, range instanceof HTMLInputElement ? range.value : range.textContent].map(text =>
    normalizeSpace(text).toLowerCase(),
  );
  const isNumber = value.trim() !== '' && Number.isFinite(Number(value));
  return isNumber
    ? [range.ariaValueNow, texts[1]].some(each => each && Number(each) === Number(value))
    : texts.includes(normalizeSpace(value).toLowerCase());
}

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
