/* What a field holds after it was filled, beside what was asked for. */

/**
 * What the field holds, beside what was asked for; nothing if the page has removed it.
 * @param {HTMLElement} field
 * @param {string} value
 */
async function readBack(field, value) {
  const read = () => {
    const current = field.isConnected ? field : replacementOf(field);
    return current && compareValue(current, value);
  };
  // A framework may draw the new state a frame or two later.
  for (let frames = 0; frames < 3 && read()?.alike === false; frames++) await nextFrame();
  return read();
}

/**
 * The field that the page has drawn in place of one that it removed.
 * @param {HTMLElement} field
 */
function replacementOf(field) {
  const marks = ['id', 'name', 'aria-label', 'placeholder'].filter(name => field.hasAttribute(name));
  const isTwin = (/** @type {Element} */ each) => marks.every(name => each.getAttribute(name) === field.getAttribute(name));
  const twins = marks.length ? [...document.getElementsByTagName(field.localName)].filter(isTwin) : [];
  return twins.length === 1 && twins[0] instanceof HTMLElement ? twins[0] : null;
}

/**
 * Whether `held` is `wanted` with only separators, case, a currency sign or a dialling code changed.
 * @param {Element} field
 * @param {string} held
 * @param {string} wanted
 */
function isReformatted(field, held, wanted) {
  const text = wanted.trim();
  if (dayOf(text)) return isSameDay(held, text, datePatternOf(field));
  if (/^-?\p{Sc}?[\d.,]+$/u.test(text) && text.split('.').length <= 2) {
    const readings = (/** @type {string} */ amount) => [amount.replace(/[^\d.-]/g, ''), amount.replace(/[^\d,-]/g, '').replace(',', '.')].filter(Boolean).map(Number);
    if (readings(held).includes(readings(text)[/,\d\d?$/.test(text) ? 1 : 0])) return true;
    // A long run of digits is a card or phone number or a date, not an amount.
    if (!/^\d{4,}$/.test(text) || /^[^.,]*[.,]\d\d$/.test(held)) return false;
  }
  // A number's separators may go. Of other text, only spaces and hyphens may.
  const separators = /\p{L}/u.test(text) ? /[\s-]/g : /[\s\p{P}\p{Sc}+]/gu;
  const [own, asked] = [held, text].map(each => each.toLowerCase().replace(separators, ''));
  return own === asked || own.replace(/\p{P}/gu, '') === asked || (/^\d{7,}$/.test(asked) && own.endsWith(asked));
}

/**
 * @param {HTMLElement} field
 * @param {string} value
 */
function compareValue(field, value) {
  /** @type {(exact: boolean, value: string | null, alike?: boolean) => {exact: boolean, alike: boolean, value: string | null}} */
  const reading = (exact, value, alike = false) => ({exact, alike: exact || alike, value});
  if (field.matches(RANGES)) return reading(showsValue(field, value) || (!value.trim() && field.ariaValueNow === null), squeeze(field.ariaValueText ?? field.ariaValueNow ?? field.textContent));
  const segments = segmentsOf(field);
  if (segments.length) {
    const holds = value.trim() ? !!segmentValues(segments, value)?.every((part, at) => showsValue(segments[at], part)) : segments.every(each => each.ariaValueNow === null);
    return reading(holds, segments.map(each => squeeze(each.textContent)).join(' '));
  }
  const code = value.length > 1 && Reflect.get(field, 'value') !== value ? codeBoxes(field).map(box => box.value).join('') : '';
  if (code.length > 1) return reading(code.toLowerCase() === value.replace(/[\s-]/g, '').toLowerCase(), fieldWatcher().isPassword(field) ? null : code);
  if (isHelper(field) && !field.matches('[role=combobox]')) {
    const shown = shownTexts(widgetOf(field));
    const isShownLine = (/** @type {string} */ line) => shown.includes(squeeze(line)) || !line.trim();
    // An editor draws only the lines in view, which after a paste are the last.
    return {...reading(value.trim() ? value.split('\n').slice(-5).every(isShownLine) : !shown.length, shown.join('\n').slice(-300).toWellFormed()), drawn: true};
  }
  if (field.matches(TOGGLES)) return reading(planToggle(field, value).toggle === 0, String(isChecked(field)));
  if (field instanceof HTMLSelectElement) {
    const [wanted, chosen] = [optionsNamed(field, value), [...field.selectedOptions]];
    return reading(chosen.length === wanted.length && chosen.every(each => wanted.includes(each)), chosen.map(each => each.label).join(', '));
  }
  const isPlain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const held = isPlain ? field.value : field.innerText;
  // An editor's markup decides how many line breaks its text shows.
  const even = (/** @type {string} */ text) => (isPlain ? text.replace(/\r\n?/g, '\n') : text.replace(/\u00a0/g, ' ').replace(/[\r\n]+/g, '\n').trim());
  const wanted = field instanceof HTMLInputElement && PICKER_FORMATS[field.type] ? sanitized(field, value) : value;
  // An editor may draw only part of a long text, or a placeholder when it is empty.
  const isPartlyDrawn = !isPlain && ((wanted ? squeeze(held).includes(squeeze(wanted)) : !hasEditableText(field)) || (held.length > 500 && squeeze(wanted).includes(squeeze(held).slice(0, 200))));
  const showsTags = () => !held.trim() && wanted.split(',').every(tag => widgetTexts(field).includes(squeeze(tag)));
  const overlaps = !fieldWatcher().isPassword(field) && (isPartlyDrawn || isReformatted(field, held, wanted) || showsTags());
  if (overlaps && !held.trim() && wanted) return reading(true, wanted);
  return reading(even(held) === even(wanted) || held === daySpellings(field, value)[0], fieldWatcher().isPassword(field) ? null : held, overlaps);
}

/**
 * Rather than only a placeholder.
 * @param {HTMLElement} editor
 */
function hasEditableText(editor) {
  const holdsText = (/** @type {Element} */ each) => drawnChildren(each).some(child => isText(child) && /[^\s\u200b\ufeff]/.test(child.data));
  return [editor, ...drawnElements(editor)].some(each => each instanceof HTMLElement && each.isContentEditable && holdsText(each));
}
