/* What a field holds after it was filled, beside what was asked for. */

import {normalizeSpace} from '../base/text.js';
import {flatChildren, flatDescendants} from '../dom/flat-tree.js';
import {RANGES, TOGGLES} from '../dom/kinds.js';
import {isText} from '../dom/members.js';
import {shownTexts} from '../dom/shown-text.js';
import {waitWhile} from '../dom/timing.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {datePatternOf, daySpellings} from './calendar.js';
import {isChecked, sanitized} from './fields.js';
import {PICKER_FORMATS, isReformatted, showsValue} from './formats.js';
import {optionsNamed} from './labels.js';
import {codeBoxes, segmentsOf} from './parts.js';
import {planToggle} from './plan.js';
import {widgetTexts} from './popups.js';
import {segmentValues} from './segments.js';
import {isHelper, replacementOf, widgetOf} from './widget.js';

/**
 * What the field holds, beside what was asked for; nothing if the page has removed it.
 * @param {HTMLElement} field
 * @param {string} value
 */
export async function readBack(field, value) {
  const read = () => {
    const current = field.isConnected ? field : replacementOf(field);
    return current && compareValue(current, value);
  };

  await waitWhile(() => read()?.alike === false, 3);
  return read();
}

/**
 * @param {HTMLElement} field
 * @param {string} value
 */
function compareValue(field, value) {
  /** @type {(exact: boolean, value: string | null, alike?: boolean) => {exact: boolean, alike: boolean, value: string | null}} */
  const reading = (exact, value, alike = false) => ({exact, alike: exact || alike, value});
  if (field.matches(RANGES))
    return reading(
      showsValue(field, value) || (!value.trim() && field.ariaValueNow === null),
      normalizeSpace(field.ariaValueText ?? field.ariaValueNow ?? field.textContent),
    );
  const segments = segmentsOf(field);
  if (segments.length) {
    const holds = value.trim()
      ? !!segmentValues(segments, value)?.every((part, at) => showsValue(segments[at], part))
      : segments.every(each => each.ariaValueNow === null);
    return reading(holds, segments.map(each => normalizeSpace(each.textContent)).join(' '));
  }
  const code =
    value.length > 1 && Reflect.get(field, 'value') !== value
      ? codeBoxes(field)
          .map(box => box.value)
          .join('')
      : '';
  if (code.length > 1)
    return reading(
      code.toLowerCase() === value.replace(/[\s-]/g, '').toLowerCase(),
      fieldWatcher().isPassword(field) ? null : code,
    );
  if (isHelper(field) && !field.matches('[role=combobox]')) {
    const shown = shownTexts(widgetOf(field));
    const isShownLine = (/** @type {string} */ line) => shown.includes(normalizeSpace(line)) || !line.trim();
    // An editor draws only the lines in view, which after a paste are the last.
    return {
      ...reading(
        value.trim() ? value.split('\n').slice(-5).every(isShownLine) : !shown.length,
        shown.join('\n').slice(-300).toWellFormed(),
      ),
      drawn: true,
    };
  }
  if (field.matches(TOGGLES)) return reading(planToggle(field, value).toggle === 0, String(isChecked(field)));
  if (field instanceof HTMLSelectElement) {
    const [wanted, chosen] = [optionsNamed(field, value), [...field.selectedOptions]];
    return reading(
      chosen.length === wanted.length && chosen.every(each => wanted.includes(each)),
      chosen.map(each => each.label).join(', '),
    );
  }
  const isPlain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const held = isPlain ? field.value : field.innerText;
  // An editor's markup decides how many line breaks its text shows.
  const even = (/** @type {string} */ text) =>
    isPlain
      ? text.replace(/\r\n?/g, '\n')
      : text
          .replace(/\u00a0/g, ' ')
          .replace(/[\r\n]+/g, '\n')
          .trim();
  const wanted = field instanceof HTMLInputElement && PICKER_FORMATS[field.type] ? sanitized(field, value) : value;
  // An editor may draw only part of a long text, or a placeholder when it is empty.
  const isPartlyDrawn =
    !isPlain &&
    ((wanted ? normalizeSpace(held).includes(normalizeSpace(wanted)) : !hasEditableText(field)) ||
      (held.length > 500 && normalizeSpace(wanted).includes(normalizeSpace(held).slice(0, 200))));
  const showsTags = () =>
    !held.trim() && wanted.split(',').every(tag => widgetTexts(field).includes(normalizeSpace(tag)));
  const overlaps =
    !fieldWatcher().isPassword(field) &&
    (isPartlyDrawn || isReformatted(held, wanted, () => datePatternOf(field)) || showsTags());
  if (overlaps && !held.trim() && wanted) return reading(true, wanted);
  return reading(
    even(held) === even(wanted) || held === daySpellings(field, value)[0],
    fieldWatcher().isPassword(field) ? null : held,
    overlaps,
  );
}

/**
 * Rather than only a placeholder.
 * @param {HTMLElement} editor
 */
function hasEditableText(editor) {
  const holdsText = (/** @type {Element} */ each) =>
    flatChildren(each).some(child => isText(child) && /[^\s\u200b\ufeff]/.test(child.data));
  return [editor, ...flatDescendants(editor)].some(
    each => each instanceof HTMLElement && each.isContentEditable && holdsText(each),
  );
}
