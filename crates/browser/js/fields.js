/* What kind of field an element is, how it takes a value, and what it holds. */

const FIELDS = 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])';
const TOGGLES = '[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox], [role=menuitemradio], [aria-pressed]';
const CHOOSERS = '[role=combobox], [role=listbox], [role=radiogroup], [aria-haspopup=listbox]';

/**
 * The options that showed before a closed field was touched. They belong to some other list.
 * @type {Set<Element>}
 */
let foreignOptions;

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
  if (element instanceof HTMLElement && element.isContentEditable && !fits(element, 'input, textarea, select')) {
    return line.findLast(each => each instanceof HTMLElement && each.isContentEditable);
  }
  if (!element || fits(element, `${FIELDS}, ${TOGGLES}`)) return element;
  const inside = [element.shadowRoot ?? element].flatMap(root => [...everyElement(root)]).filter(each => fits(each, FIELDS) && isShown(each));
  if (inside.length === 1 && !fits(element, '[role=radiogroup]')) return inside[0];
  const labelled = line.find(each => each instanceof HTMLLabelElement)?.control;
  return fits(element, CHOOSERS) ? element : (labelled ?? line.slice(0, 4).find(each => fits(each, `${TOGGLES}, ${CHOOSERS}`)) ?? element);
}

/** @param {Element} field */
function isChecked(field) {
  return field instanceof HTMLInputElement ? field.checked : (field.ariaChecked ?? field.ariaPressed) === 'true';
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
  const mayOpenList = field.matches(`${CHOOSERS}, [aria-haspopup], [aria-autocomplete], [role=combobox] *`) && field.ariaExpanded !== 'true';
  foreignOptions = new Set();
  if (mayOpenList) foreignOptions = new Set(shownOptions(field));
  if (field.matches('[readonly]:not([role=combobox], [aria-haspopup]), [aria-readonly=true]')) return {refuse: 'It is read-only.'};
  if (field.matches(TOGGLES)) return planToggle(field, value);
  if (field instanceof HTMLSelectElement) {
    const options = optionsNamed(field, value);
    const labels = [...field.options].slice(0, 30).map(each => shorten(squeeze(each.label), 60));
    const more = field.options.length > 30 ? ` and ${field.options.length - 30} more` : '';
    if (options.includes(undefined)) return {refuse: `It has no option ${JSON.stringify(value)}. Options: ${JSON.stringify(labels)}${more}.`};
    return options.some(each => each?.matches(':disabled')) ? {refuse: `The option ${JSON.stringify(value)} is disabled.`} : 'assign';
  }
  if ((field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && !field.readOnly) return planInput(field, value);
  if (field instanceof HTMLElement && (field.isContentEditable || Reflect.get(field, 'editContext'))) return 'rich';
  if (field.matches(`${CHOOSERS}, [aria-haspopup]`)) return {choose: field.matches('[role=listbox], [role=radiogroup], [aria-expanded=true]')};
  return {refuse: `${describeElement(field)} is not a field. Click it, or press keys on it.`};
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
  if (field.maxLength >= 0 && value.length > field.maxLength && field.type !== 'number') {
    return {refuse: `It takes at most ${field.maxLength} characters (maxlength), and the value has ${value.length}.`};
  }
  return {text: field.matches('[role=combobox], [aria-autocomplete=list], [aria-autocomplete=both], [role=combobox] *')};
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

/** @param {Element} field */
function announceChange(field) {
  fieldWatcher().edited.set(field, null);
  field.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
  field.dispatchEvent(new Event('change', {bubbles: true}));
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
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  return /** @type {Document | ShadowRoot} */ (field.getRootNode()).activeElement === field;
}

/** @param {HTMLElement} field */
function leaveField(field) {
  field.blur();
}

function isApple() {
  return navigator.platform.startsWith('Mac');
}

/**
 * Gives whether the editor took the text. The person's clipboard is not touched.
 * @param {Element} field
 * @param {string} value
 */
async function offerPaste(field, value) {
  // Editors learn of a new selection from an event that comes a moment later.
  await nextFrame();
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', value);
  fieldWatcher().edited.set(field, null);
  return !field.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true}));
}

/** @param {Element} field */
function shownOptions(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const ids = `${field.getAttribute('aria-controls') ?? ''} ${field.getAttribute('aria-owns') ?? ''}`.split(/\s+/);
  const named = ids.map(id => root.getElementById(id)).filter(list => list !== null);
  const lists = field.matches('[role=listbox], [role=radiogroup]') ? [field] : named.length ? named : [document];
  const kinds = field.matches('[role=radiogroup]') ? '[role=radio], [type=radio]' : '[role=option], [role=treeitem], [role=menuitemradio]';
    const options = lists.flatMap(list => [...everyElement(list)]).filter(each => fits(each, kinds) && (each instanceof HTMLInputElement || isShown(each)));
  return lists[0] === document ? options.filter(each => !foreignOptions.has(each)) : options;
}

/** @param {Element} option */
function optionLabel(option) {
  const source = (option instanceof HTMLInputElement && option.labels?.[0]) || option;
  return squeeze(option.ariaLabel ?? (source instanceof HTMLElement ? source.innerText : source.textContent));
}

/**
 * @param {Element} field
 * @param {string} value
 */
function findOption(field, value) {
  return shownOptions(field).find(option => optionLabel(option) === squeeze(value));
}

/** @param {Element} field */
function listOptions(field) {
  return shownOptions(field).slice(0, 15).map(option => shorten(optionLabel(option), 60));
}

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
 * @param {string} held
 * @param {string} wanted
 */
function isReformatted(held, wanted) {
  const core = (/** @type {string} */ text) => text.toLowerCase().replace(/[\s\p{P}\p{Sc}+]/gu, '');
  if (/^-?\d+(\.\d+)?$/.test(wanted.trim())) {
    const amounts = [held.replace(/[^\d.-]/g, ''), held.replace(/[^\d,-]/g, '').replace(',', '.')];
    if (amounts.some(amount => amount && Number(amount) === Number(wanted))) return true;
    // A long run of digits is a card or phone number or a date, not an amount.
    return /^\d{4,}$/.test(wanted) && !/^[^.,]*[.,]\d\d$/.test(held) && (core(held) === wanted || (wanted.length >= 7 && core(held).endsWith(wanted)));
  }
  return core(held) === core(wanted) || (core(wanted).length >= 7 && core(held).endsWith(core(wanted)));
}

/**
 * @param {HTMLElement} field
 * @param {string} value
 */
function compareValue(field, value) {
  /** @type {(exact: boolean, value: string | null, alike?: boolean) => {exact: boolean, alike: boolean, value: string | null}} */
  const reading = (exact, value, alike = false) => ({exact, alike: exact || alike, value});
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
  const isPartlyDrawn = !isPlain && (!wanted || squeeze(held).includes(squeeze(wanted)) || (held.length > 500 && squeeze(wanted).includes(squeeze(held).slice(0, 200))));
  const overlaps = isPartlyDrawn || isReformatted(held, wanted);
  return reading(even(held) === even(wanted), fieldWatcher().isPassword(field) ? null : held, overlaps);
}

/** @param {Element} field */
function differsFromMarkup(field) {
  if (field instanceof HTMLSelectElement) return field.matches(':user-valid, :user-invalid');
  if (field instanceof HTMLInputElement && field.matches(TOGGLES)) return field.checked !== field.defaultChecked;
  const isTyped = (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.matches(':read-write');
  return isTyped && !!field.value && (field.value !== field.defaultValue || field.matches(':user-valid, :user-invalid'));
}

/** A description of the first field whose content a reload would lose. */
function editedField() {
  const {edited} = fieldWatcher();
  /** @param {Element} field */
  const isEdited = field => {
    const [before, now] = [edited.get(field), Reflect.get(field, 'value') ?? field.textContent];
    if (before !== undefined) return field.matches(TOGGLES) || (!!now && now !== before);
    // The watcher misses what a script enters, and what was entered before it came.
    return navigator.userActivation.hasBeenActive && isShown(field) && differsFromMarkup(field);
  };
  const field = everyElement(document).find(each => (edited.has(each) || fits(each, FIELDS)) && isEdited(each));
  return field ? describeField(field) : null;
}

/**
 * Such as `<input#email> "Email"`, without what it holds.
 * @param {Element} field
 */
function describeField(field) {
  const label = field.ariaLabel ?? Reflect.get(field, 'labels')?.[0]?.innerText ?? field.getAttribute('placeholder') ?? field.getAttribute('name');
  return `<${selectorOf(field)}>${label ? ` ${JSON.stringify(shorten(squeeze(label), 60))}` : ''}`;
}

/** @param {Node} node */
function fileInputOf(node) {
  const field = fieldOf(node);
  return field?.matches('input[type=file]') ? field : null;
}

/**
 * Nothing if it is disabled.
 * @param {HTMLInputElement} input
 */
function takesSeveralFiles(input) {
  return input.matches(':disabled') ? null : input.multiple;
}
