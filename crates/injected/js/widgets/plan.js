/* Picks the way in which a field takes a value. */

import {normalizeSpace, truncate} from '../base/text.js';
import {describeElement} from '../dom/descriptions.js';
import {LIST_OPENERS, RANGES, SUGGESTING, TOGGLES, hasEditContext} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {daySpellings} from './calendar.js';
import {noteSurroundings, showsChoice} from './choice.js';
import {dayOf} from './dates.js';
import {isChecked, sanitized} from './fields.js';
import {PICKER_FORMATS, asBoolean, asNumber} from './formats.js';
import {optionsNamed} from './labels.js';
import {codeBoxes, segmentsOf} from './parts.js';
import {rangeOf} from './ranges.js';
import {keysFor, segmentValues} from './segments.js';
import {hasTags} from './tags.js';
import {isHelper, widgetOf} from './widget.js';

/**
 * @param {Element} field
 * @param {string} value
 */
export function planFill(field, value) {
  noteSurroundings(field, value);
  if (field.matches('textarea[readonly], [aria-readonly=true]:not([role=combobox], input)'))
    return {refuse: 'It is read-only.'};
  if (field.matches(RANGES)) return planRange(field, value);
  const segments = segmentsOf(field);
  if (segments.length) {
    const names = segments
      .map(each => each.ariaLabel ?? each.textContent)
      .map(normalizeSpace)
      .join(', ');
    const parts = value.trim() ? segmentValues(segments, value) : segments.map(() => '');
    return parts
      ? {parts}
      : {
          refuse: `It has these parts: ${truncate(names, 200)}. Give one value for each, in that order${dayOf(value) ? '' : ', or a date like 2026-03-31'}.`,
        };
  }
  if (field.matches(TOGGLES)) return planToggle(field, value);
  if (field instanceof HTMLSelectElement) {
    // So are its options then, and the one that is wanted may be yet to come.
    if (matches(field, ':disabled')) return 'disabled';
    const options = optionsNamed(field, value);
    const labels = [...field.options].slice(0, 30).map(each => truncate(normalizeSpace(each.label), 60));
    const more = field.options.length > 30 ? ` and ${field.options.length - 30} more` : '';
    if (options.includes(undefined))
      return {refuse: `It has no option ${JSON.stringify(value)}. Options: ${JSON.stringify(labels)}${more}.`};
    return options.some(each => each?.matches(':disabled'))
      ? {refuse: `The option ${JSON.stringify(value)} is disabled.`}
      : 'assign';
  }
  if (showsChoice(field, value)) return 'chosen';
  if (takesTags(field) && /^\s*\[\s*(".*"\s*)?\]\s*$/s.test(value)) return {text: {suggests: true, may_clamp: false}};
  if (isHelper(field) && !field.matches('[role=combobox]')) return 'rich';
  if ((field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && !field.readOnly)
    return planInput(field, value);
  if (field instanceof HTMLElement && (field.isContentEditable || hasEditContext(field))) return 'rich';
  if (field.matches(LIST_OPENERS)) return 'choose';
  return {refuse: `${describeElement(field)} is not a field. Click it, or press keys on it.`};
}

/**
 * Whether a list stands for its tags, and is no text to be entered.
 * @param {Element} field
 */
function takesTags(field) {
  return (
    matches(field, ':read-write:not(textarea, [aria-multiline=true])') && (matches(field, SUGGESTING) || hasTags(field))
  );
}

/**
 * @param {Element} range
 * @param {string} value
 */
function planRange(range, value) {
  const {min, max} = rangeOf(range);
  const number = asNumber(value);
  if (isOutOfRange(number, min, max))
    return {refuse: `${value} is out of range. It goes from ${min ?? 'any number'} to ${max ?? 'any number'}.`};
  if (range.matches('[role=spinbutton]')) return {segment: keysFor(range, value)};
  if (Number.isNaN(number))
    return {refuse: `It is a slider, so the value must be a number from ${min ?? 0} to ${max ?? 100}.`};
  return {slide: number};
}

/**
 * @param {number} number
 * @param {number | null} min
 * @param {number | null} max
 */
function isOutOfRange(number, min, max) {
  return number < (min ?? -Infinity) || number > (max ?? Infinity);
}

/**
 * Whether the field may put a number that is typed into it back within its bounds.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {number} number
 */
function mayClamp(field, number) {
  if (Number.isNaN(number)) return false;
  const {min, max} = rangeOf(field);
  if (min !== null || max !== null) return isOutOfRange(number, min, max);
  if (field.matches('[role=spinbutton], [inputmode=decimal]')) return true;
  return field.inputMode === 'numeric' && widgetOf(field).querySelectorAll('button').length === 2;
}

/**
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function isMalformed(input, value) {
  if (input.type === 'color') return !/^#[\da-f]{6}$/i.test(value.trim());
  if (input.type === 'range') return !Number.isFinite(parseFloat(value));
  return !!value && !sanitized(input, value);
}

/**
 * @param {Element} field
 * @param {string} value
 */
export function planToggle(field, value) {
  const isRadio = field.matches('[type=radio], [role=radio], [role=menuitemradio]');
  const names =
    field instanceof HTMLInputElement
      ? [field.value, ...[...(field.labels ?? [])].map(label => label.innerText)]
      : [field.textContent];
  const wanted = (isRadio && value !== 'false' && names.map(normalizeSpace).includes(value)) || asBoolean(value);
  if (wanted === null) return {refuse: 'It is a checkbox, radio or switch, so the value must be "true" or "false".'};
  if (isRadio && !wanted && isChecked(field))
    return {refuse: 'A radio is cleared only by choosing another of its group.'};
  const isMixed = field instanceof HTMLInputElement ? field.indeterminate : field.ariaChecked === 'mixed';
  if (wanted !== isChecked(field)) return {toggle: 1};
  return {toggle: isMixed ? 2 : 0};
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} value
 */
function planInput(field, value) {
  if (fieldWatcher().isPassword(field)) fieldWatcher().report(field, value);
  if (field instanceof HTMLInputElement) {
    if (field.type === 'file') return {refuse: 'It takes files, not text. Upload a file to it.'};
    if (['button', 'submit', 'reset', 'image'].includes(field.type))
      return {refuse: 'It is a button, not a field. Click it.'};
    const format = field.type === 'number' ? '12.5' : PICKER_FORMATS[field.type];
    if (format && isMalformed(field, value))
      return {refuse: `${JSON.stringify(value)} is malformed for a ${field.type} field. Write it like: ${format}.`};
    if (field.type === 'range' && Number(sanitized(field, value)) !== Number(value)) {
      return {refuse: `${value} is out of range or between steps. The nearest value is ${sanitized(field, value)}.`};
    }
    if (PICKER_FORMATS[field.type]) return 'assign';
  }
  const boxes = value.length > 1 ? codeBoxes(field) : [];
  const characters = [...value.replace(/[\s-]/g, '')];
  if (
    boxes.length &&
    (boxes.length === characters.length || (field.maxLength === 1 && characters.length < boxes.length))
  )
    return {code: {characters, filled: boxes.findLastIndex(box => box.value) + 1}};
  if (field.maxLength >= 0 && value.length > field.maxLength && field.type !== 'number') {
    return {refuse: `It takes at most ${field.maxLength} characters (maxlength), and the value has ${value.length}.`};
  }
  const days = daySpellings(field, value);
  if (days.length && field instanceof HTMLInputElement) return {day: days};
  return {text: {suggests: field.matches(SUGGESTING), may_clamp: mayClamp(field, asNumber(value))}};
}
