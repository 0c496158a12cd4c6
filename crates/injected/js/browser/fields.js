/* What kind of field an element is, and how it takes a value. */

const FIELDS = 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])';
const TOGGLES = '[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox], [role=menuitemradio], [aria-pressed]';
const CHOOSERS = '[role=combobox], [role=listbox], [role=radiogroup], [aria-haspopup=listbox]';

const LIST_OPENERS = `${CHOOSERS}, [aria-haspopup]:not([aria-haspopup=false]), [aria-autocomplete]:not([aria-autocomplete=none]), [role=combobox] *, input[readonly]`;
const SUGGESTING = '[role=combobox], [aria-autocomplete=list], [aria-autocomplete=both], [role=combobox] *';
const RANGES = '[role=slider]:not(input), [role=spinbutton]:not(input)';

/**
 * The forms in which the browser's pickers take a value.
 * @type {Record<string, string>}
 */
const PICKER_FORMATS = {
  date: '2026-03-31',
  time: '13:30',
  month: '2026-03',
  week: '2026-W14',
  'datetime-local': '2026-03-31T13:30',
  color: '#0066cc',
  range: 'a number',
};

/**
 * The field that a node is, labels, lies in, or alone holds.
 * @param {Node} node
 */
function fieldOf(node) {
  const line = lineage(node);
  const [element] = line;
  const range = line.slice(0, 2).find(each => fits(each, RANGES) && !each.querySelector('input'));
  if (range || (element && segmentsOf(element).length)) return range ?? element;
  if (element instanceof HTMLElement && element.isContentEditable && !fits(element, 'input, textarea, select')) {
    return line.findLast(each => each instanceof HTMLElement && each.isContentEditable);
  }
  if (!element || fits(element, `${FIELDS}, ${TOGGLES}`)) return element;
  if (Reflect.get(element, 'editContext')) return element;
  const isOwn = (/** @type {Element} */ each) => fits(each, `${FIELDS}, ${RANGES}, [role=combobox]`) || !!Reflect.get(each, 'editContext');
  const inside = [...drawnElements(element).take(2000)].filter(each => isOwn(each) && !fits(each, '[aria-hidden=true], [hidden]') && each.checkVisibility({visibilityProperty: true}));
  const innermost = inside.filter(each => !inside.some(other => other !== each && fits(other, FIELDS) && !fits(each, FIELDS) && lineage(other).includes(each)));
  if (innermost.length === 1 && !fits(element, '[role=radiogroup], [role=listbox]')) return innermost[0];
  if (innermost.length > 1 && codeBoxes(innermost[0]).length === innermost.length) return innermost[0];
  const labelled = line.find(each => each instanceof HTMLLabelElement)?.control;
  return fits(element, CHOOSERS) ? element : (labelled ?? line.slice(0, 4).find(each => fits(each, `${TOGGLES}, ${CHOOSERS}`)) ?? element);
}

/** @param {Element} field */
function isChecked(field) {
  const isNative = field instanceof HTMLInputElement && !(field.role === 'switch' && field.ariaChecked);
  return isNative ? field.checked : (field.ariaChecked ?? field.ariaPressed) === 'true';
}

/** @param {string} value */
function asBoolean(value) {
  const word = value.trim().toLowerCase();
  return ['true', 'on', 'yes', '1', 'checked'].includes(word) || (['false', 'off', 'no', '0', 'unchecked', ''].includes(word) ? false : null);
}

/**
 * The options that a value names, by label and else by value. Several are given as a JSON array.
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
function optionsNamed(select, value) {
  /** @param {string} name */
  const find = name => [...select.options].find(each => squeeze(each.label) === squeeze(name)) ?? [...select.options].find(each => each.value === name);
  if (!select.multiple || find(value)) return [find(value)];
  try {
    return value ? [JSON.parse(value)].flat().map(each => find(String(each))) : [];
  } catch {
    return value.split(',').map(find);
  }
}

/**
 * What an input of this kind would hold if it were given the value.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function sanitized(input, value) {
  const twin = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step']) if (input.hasAttribute(name)) twin.setAttribute(name, input.getAttribute(name) ?? '');
  twin.value = value.trim();
  return twin.value;
}

/**
 * @param {Element} field
 * @param {string} value
 */
function planFill(field, value) {
  noteSurroundings(field, value);
  if (field.matches('textarea[readonly], [aria-readonly=true]:not([role=combobox], input)')) return {refuse: 'It is read-only.'};
  if (field.matches(RANGES)) return planRange(field, value);
  const segments = segmentsOf(field);
  if (segments.length) {
    const names = segments.map(each => each.ariaLabel ?? each.textContent).map(squeeze).join(', ');
    const parts = value.trim() ? segmentValues(segments, value) : segments.map(() => '');
    return parts ? {parts} : {refuse: `It has these parts: ${shorten(names, 200)}. Give one value for each, in that order${dayOf(value) ? '' : ', or a date like 2026-03-31'}.`};
  }
  if (field.matches(TOGGLES)) return planToggle(field, value);
  if (field instanceof HTMLSelectElement) {
    // So are its options then, and the one that is wanted may be yet to come.
    if (fits(field, ':disabled')) return 'disabled';
    const options = optionsNamed(field, value);
    const labels = [...field.options].slice(0, 30).map(each => shorten(squeeze(each.label), 60));
    const more = field.options.length > 30 ? ` and ${field.options.length - 30} more` : '';
    if (options.includes(undefined)) return {refuse: `It has no option ${JSON.stringify(value)}. Options: ${JSON.stringify(labels)}${more}.`};
    return options.some(each => each?.matches(':disabled')) ? {refuse: `The option ${JSON.stringify(value)} is disabled.`} : 'assign';
  }
  if (showsChoice(field, value)) return 'chosen';
  if (takesTags(field) && /^\s*\[\s*(".*"\s*)?\]\s*$/s.test(value)) return {text: {suggests: true, may_clamp: false}};
  if (isHelper(field) && !field.matches('[role=combobox]')) return 'rich';
  if ((field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && !field.readOnly) return planInput(field, value);
  if (field instanceof HTMLElement && (field.isContentEditable || Reflect.get(field, 'editContext'))) return 'rich';
  if (field.matches(LIST_OPENERS)) return 'choose';
  return {refuse: `${describeElement(field)} is not a field. Click it, or press keys on it.`};
}

/**
 * Whether a list stands for its tags, and is no text to be entered.
 * @param {Element} field
 */
function takesTags(field) {
  return fits(field, ':read-write:not(textarea, [aria-multiline=true])') && (fits(field, SUGGESTING) || hasTags(field));
}

/**
 * @param {Element} range
 * @param {string} value
 */
function planRange(range, value) {
  const [number, {min, max}] = [value.trim() ? Number(value) : NaN, rangeOf(range)];
  if (number < (min ?? -Infinity) || number > (max ?? Infinity)) return {refuse: `${value} is out of range. It goes from ${min ?? 'any number'} to ${max ?? 'any number'}.`};
  if (range.matches('[role=spinbutton]')) return {segment: keysFor(range, value)};
  return Number.isFinite(number) ? {slide: number} : {refuse: `It is a slider, so the value must be a number from ${min ?? 0} to ${max ?? 100}.`};
}

/** @param {Element} field */
function isPlainlyReadOnly(field) {
  return field.matches('[readonly]:not([role=combobox], [aria-haspopup])');
}

/**
 * A terminal draws on a canvas or in rows that cannot be edited, and takes Control+A as a character.
 * @param {Element} field
 */
function canSelectAll(field) {
  return !/terminal|console|shell/i.test(field.ariaLabel ?? '') || !isHelper(field);
}

/**
 * @param {HTMLTextAreaElement} field
 * @param {string} text
 */
function assignText(field, text) {
  field.value = text;
  announceChange(field);
}

/**
 * @param {Element} field
 * @param {string} value
 */
function planToggle(field, value) {
  const isRadio = field.matches('[type=radio], [role=radio], [role=menuitemradio]');
  const names = field instanceof HTMLInputElement ? [field.value, ...[...(field.labels ?? [])].map(label => label.innerText)] : [field.textContent];
  const wanted = (isRadio && value !== 'false' && names.map(squeeze).includes(value)) || asBoolean(value);
  if (wanted === null) return {refuse: 'It is a checkbox, radio or switch, so the value must be "true" or "false".'};
  if (isRadio && !wanted && isChecked(field)) return {refuse: 'A radio is cleared only by choosing another of its group.'};
  const isMixed = field instanceof HTMLInputElement ? field.indeterminate : field.ariaChecked === 'mixed';
  return {toggle: wanted !== isChecked(field) ? 1 : isMixed ? 2 : 0};
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} value
 */
function planInput(field, value) {
  if (fieldWatcher().isPassword(field)) fieldWatcher().report(field, value);
  if (field instanceof HTMLInputElement) {
    if (field.type === 'file') return {refuse: 'It takes files, not text. Upload a file to it.'};
    if (['button', 'submit', 'reset', 'image'].includes(field.type)) return {refuse: 'It is a button, not a field. Click it.'};
    const format = field.type === 'number' ? '12.5' : PICKER_FORMATS[field.type];
    const isMalformed = field.type === 'color' ? !/^#[\da-f]{6}$/i.test(value.trim()) : field.type === 'range' ? !Number.isFinite(parseFloat(value)) : value && !sanitized(field, value);
    if (format && isMalformed) return {refuse: `${JSON.stringify(value)} is malformed for a ${field.type} field. Write it like: ${format}.`};
    if (field.type === 'range' && Number(sanitized(field, value)) !== Number(value)) {
      return {refuse: `${value} is out of range or between steps. The nearest value is ${sanitized(field, value)}.`};
    }
    if (PICKER_FORMATS[field.type]) return 'assign';
  }
  const boxes = value.length > 1 ? codeBoxes(field) : [];
  const characters = [...value.replace(/[\s-]/g, '')];
  if (boxes.length && (boxes.length === characters.length || (field.maxLength === 1 && characters.length < boxes.length))) return {code: {characters, filled: boxes.findLastIndex(box => box.value) + 1}};
  if (field.maxLength >= 0 && value.length > field.maxLength && field.type !== 'number') {
    return {refuse: `It takes at most ${field.maxLength} characters (maxlength), and the value has ${value.length}.`};
  }
  const days = daySpellings(field, value);
  if (days.length && field instanceof HTMLInputElement) return {day: days};
  const {min, max} = rangeOf(field);
  const statesBounds = min !== null || max !== null;
  const mayClamp = statesBounds ? Number(value) < (min ?? -Infinity) || Number(value) > (max ?? Infinity) : field.matches('[role=spinbutton], [inputmode=decimal]') || (field.inputMode === 'numeric' && widgetOf(field).querySelectorAll('button').length === 2);
  const suggests = field.matches(SUGGESTING);
  return {text: {suggests, may_clamp: value.trim() !== '' && Number.isFinite(Number(value)) && mayClamp}};
}

/**
 * In this world the assignment passes by the setter with which React tells its own writes from a person's.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 */
function assignValue(field, value) {
  field.focus();
  if (field instanceof HTMLSelectElement) {
    const chosen = optionsNamed(field, value);
    for (const option of field.options) option.selected = chosen.includes(option);
  } else {
    field.value = value.trim();
  }
  announceChange(field);
}

/**
 * The widget that stands in for a hidden select, if it does not show what that select now holds.
 * @param {Element} select
 */
async function staleStandIn(select) {
  if (!(select instanceof HTMLSelectElement) || select.tabIndex >= 0) return undefined;
  const beside = select.nextElementSibling ? [select.nextElementSibling, ...drawnElements(select.nextElementSibling).take(300)] : [];
  const widget = [...lineage(select).slice(1, 4), ...beside].find(each => fits(each, '[role=combobox]'));
  if (!widget) return undefined;
  const labels = [...select.selectedOptions].map(labelOfOption).filter(Boolean);
  const isStale = () => !labels.every(label => [Reflect.get(widget, 'value'), ...widgetTexts(widget)].some(text => text?.includes(label))) || (select.multiple && surplusOf(widget, labels).length + bareTagsOf(widget).filter(text => !labels.includes(text)).length > 0);
  for (let frames = 0; frames < 6 && isStale(); frames++) await nextFrame();
  return isStale() ? widget : undefined;
}

/**
 * What the select holds, as a value to fill in.
 * @param {HTMLSelectElement} select
 */
function chosenLabels(select) {
  const labels = [...select.selectedOptions].map(labelOfOption);
  return select.multiple ? JSON.stringify(labels) : (labels[0] ?? '');
}

/** @param {Element} field */
function announceChange(field) {
  fieldWatcher().edited.set(field, null);
  field.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
  field.dispatchEvent(new Event('change', {bubbles: true}));
}

/** @param {HTMLOptionElement} option */
function labelOfOption(option) {
  return squeeze(option.label);
}

/** @param {Node} node */
function closedSelectOf(node) {
  const select = node instanceof HTMLOptionElement ? node.closest('select') : null;
  return select && !select.multiple && select.size <= 1 ? select : null;
}

/**
 * Gives the reason if it cannot be chosen.
 * @param {HTMLOptionElement} option
 */
function chooseOption(option) {
  const select = closedSelectOf(option);
  if (!select || option.matches(':disabled')) return 'It is disabled.';
  // Closes the list, if a click has opened it.
  if (select.matches(':open')) select.blur();
  select.focus();
  if (option.selected) return null;
  option.selected = true;
  announceChange(select);
  return option.selected ? null : 'The page put its earlier choice back.';
}

/**
 * Gives whether it has the focus.
 * @param {HTMLElement} field
 */
function focusAndSelect(field) {
  field.focus({preventScroll: true});
  if (field instanceof HTMLInputElement || (field instanceof HTMLTextAreaElement && !isHelper(field))) field.select();
  else if (field.isContentEditable && field.ariaMultiLine === 'false') getSelection()?.selectAllChildren(field);
  return /** @type {Document | ShadowRoot} */ (field.getRootNode()).activeElement === field;
}

/** @param {HTMLElement} field */
function leaveField(field) {
  field.blur();
}

/**
 * Has the field commit its value, and keeps the focus.
 * @param {HTMLElement} field
 */
async function leaveAndReturn(field) {
  field.blur();
  await nextFrame();
  field.focus({preventScroll: true});
}

function isApple() {
  return navigator.platform.startsWith('Mac');
}

/**
 * Gives whether the editor took the text. The person's clipboard is not touched.
 * @param {Element} field
 * @param {string} value
 * @param {boolean} isLong
 */
async function offerPaste(field, value, isLong) {
  // Editors learn of a new selection from an event that comes a moment later.
  await nextFrame();
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', value);
  fieldWatcher().edited.set(field, null);
  const before = isHelper(field) && widgetOf(field).textContent;
  if (!field.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true}))) return true;
  // A terminal takes a paste without cancelling it.
  if (before !== false) return !canSelectAll(field) || nextFrame().then(nextFrame).then(() => widgetOf(field).textContent !== before);
  const line = (/** @type {string} */ text) => `<div style="white-space:pre-wrap">${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') || '<br>'}</div>`;
  return isLong && document.execCommand('insertHTML', false, value.split(/\r?\n/).map(line).join(''));
}
