/* Reading the value that a caller gives, and comparing it with what a field made of it. It needs no DOM. */

import {normalizeSpace} from '../base/text.js';
import {dayOf, isOnlyDay, numbersOfDate, showsDay} from './dates.js';
import {isAmong} from './labels.js';

/** @import {DatePattern} from './dates.js' */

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

/**
 * `null` for a word that is neither.
 * @param {string} value
 */
export function asBoolean(value) {
  const word = value.trim().toLowerCase();
  if (['true', 'on', 'yes', '1', 'checked'].includes(word)) return true;
  return ['false', 'off', 'no', '0', 'unchecked', ''].includes(word) ? false : null;
}

/**
 * `NaN` for a value that is empty or no finite number.
 * @param {string} value
 */
export function asNumber(value) {
  return value.trim() && Number.isFinite(Number(value)) ? Number(value) : NaN;
}

/**
 * The amount in a text, if the other of "." and "," only groups its digits. Otherwise nothing. It is given in digits,
 * since a number would round a long one.
 * @param {string} text
 * @param {'.' | ','} decimalMark
 */
function amountIn(text, decimalMark) {
  const found = /(?:(?<!\p{L})[.,])?\d(?:.*\d)?/su.exec(text);
  if (!found) return undefined;
  const [whole, fraction = '', ...rest] = found[0].replace(/[^\d.,-]/g, '').split(decimalMark);
  if (rest.length || !/^(\d*|\d{1,3}([.,]\d{2,3})*[.,]\d{3})$/.test(whole) || /\D/.test(fraction)) return undefined;
  const sign = /[-−]/.test(text.slice(0, found.index)) ? '-' : '';
  return `${sign}${whole.replace(/\D/g, '').replace(/^0+/, '')}.${fraction.replace(/0+$/, '')}`;
}

/**
 * Whether `held` is `wanted` with only separators, case, a currency sign or a dialling code changed.
 * @param {string} held
 * @param {string} wanted
 * @param {() => DatePattern | undefined} findDatePattern
 */
export function isReformatted(held, wanted, findDatePattern) {
  const MAX_DIALLING_CODE = 5;
  const text = wanted.trim();
  if (isOnlyDay(text)) return showsDay(held, dayOf(text), findDatePattern());
  if (dayOf(text)) return isAmong([normalizeSpace(held)], [text]);
  // Without their separators, 1/12/2026 and 11/2/2026 would be alike.
  const [heldDate, wantedDate] = [held, text].map(numbersOfDate);
  if (heldDate && wantedDate) return heldDate.every((number, at) => number === wantedDate[at]);
  // A run of digits with a leading zero is a code, such as a postcode.
  const isAmount = /^-?\p{Sc}?[\d.,]+$/u.test(text) && !/^0\d{3,}$/.test(text);
  const amount = isAmount ? (amountIn(text, '.') ?? amountIn(text, ',')) : undefined;
  if (amount !== undefined && text.split('.').length <= 2) {
    if (amountIn(held, '.') === amount || amountIn(held, ',') === amount) return true;
    // A long run of digits may be a card or phone number or a date, unless it has become another amount.
    if (!/^\d{4,}$/.test(text) || /^\s*[-−]|^[^.,]*[.,]\d\d?\D*$/.test(held)) return false;
  }
  // A number's separators may go. Of other text, only spaces and hyphens may.
  const separators = /\p{L}/u.test(text) ? /[\s-]/g : /[\s\p{P}\p{Sc}+]/gu;
  const [own, asked] = [held, text].map(each => each.toLowerCase().replace(separators, ''));
  if (own === asked || own.replace(/\p{P}/gu, '') === asked) return true;
  return /^\d{7,}$/.test(asked) && own.endsWith(asked) && own.length - asked.length <= MAX_DIALLING_CODE;
}

/**
 * Whether a slider or a spin button shows this value.
 * @param {Element} range
 * @param {string} value
 */
export function showsValue(range, value) {
  const text = normalizeSpace(range.localName === 'input' ? Reflect.get(range, 'value') : range.textContent);
  const number = asNumber(value);
  if (Number.isNaN(number)) return isAmong([normalizeSpace(range.ariaValueText), text], [value]);
  return [range.ariaValueNow ?? '', text].some(each => asNumber(each) === number);
}
