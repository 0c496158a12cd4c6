/* Finds a field, and reads and writes the value of a native one. */

import {normalizeSpace} from '../base/text.js';
import {flatDescendants} from '../dom/flat-tree.js';
import {CHOOSERS, FIELDS, INLINE_LISTS, RANGES, TOGGLES, hasEditContext} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {nextFrame, twoFrames} from '../dom/timing.js';
import {ancestry, contains, treeOf} from '../dom/tree.js';
import {isCssVisible} from '../dom/visibility.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {optionsNamed} from './labels.js';
import {codeBoxes, segmentsOf} from './parts.js';
import {isHelper, widgetOf} from './widget.js';

/**
 * The field that a node is, labels, lies in, or alone holds.
 * @param {Node} node
 */
export function fieldOf(node) {
  const line = ancestry(node);
  const [element] = line;
  const range = line.slice(0, 2).find(each => matches(each, RANGES) && !each.querySelector('input'));
  if (range || (element && segmentsOf(element).length)) return range ?? element;
  if (element instanceof HTMLElement && element.isContentEditable && !matches(element, 'input, textarea, select')) {
    return line.findLast(each => each instanceof HTMLElement && each.isContentEditable);
  }
  if (!element || matches(element, `${FIELDS}, ${TOGGLES}`)) return element;
  if (hasEditContext(element)) return element;
  const isOwn = (/** @type {Element} */ each) =>
    matches(each, `${FIELDS}, ${RANGES}, [role=combobox]`) || hasEditContext(each);
  const inside = [...flatDescendants(element).take(2000)].filter(
    each => isOwn(each) && !matches(each, '[aria-hidden=true], [hidden]') && isCssVisible(each),
  );
  const innermost = inside.filter(
    each =>
      !inside.some(
        other => other !== each && matches(other, FIELDS) && !matches(each, FIELDS) && contains(each, other),
      ),
  );
  if (innermost.length === 1 && !matches(element, INLINE_LISTS)) return innermost[0];
  if (innermost.length > 1 && codeBoxes(innermost[0]).length === innermost.length) return innermost[0];
  const labelled = line.find(each => each instanceof HTMLLabelElement)?.control;
  return matches(element, CHOOSERS)
    ? element
    : (labelled ?? line.slice(0, 4).find(each => matches(each, `${TOGGLES}, ${CHOOSERS}`)) ?? element);
}

/** @param {Element} field */
export function isChecked(field) {
  const isNative = field instanceof HTMLInputElement && !(field.role === 'switch' && field.ariaChecked);
  return isNative ? field.checked : (field.ariaChecked ?? field.ariaPressed) === 'true';
}

/**
 * What an input of this kind would hold if it were given the value.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
export function sanitized(input, value) {
  const twin = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step'])
    if (input.hasAttribute(name)) twin.setAttribute(name, input.getAttribute(name) ?? '');
  twin.value = value.trim();
  return twin.value;
}

/** @param {Element} field */
export function isPlainlyReadOnly(field) {
  return field.matches('[readonly]:not([role=combobox], [aria-haspopup])');
}

/**
 * A terminal draws on a canvas or in rows that cannot be edited, and takes Control+A as a character.
 * @param {Element} field
 */
export function canSelectAll(field) {
  return !/terminal|console|shell/i.test(field.ariaLabel ?? '') || !isHelper(field);
}

/**
 * @param {HTMLTextAreaElement} field
 * @param {string} text
 */
export function assignText(field, text) {
  field.value = text;
  announceChange(field);
}

/**
 * In this world the assignment passes by the setter with which React tells its own writes from a person's.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 */
export function assignValue(field, value) {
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
 * What the select holds, as a value to fill in.
 * @param {HTMLSelectElement} select
 */
export function chosenLabels(select) {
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
export function labelOfOption(option) {
  return normalizeSpace(option.label);
}

/** @param {Node} node */
export function closedSelectOf(node) {
  const select = node instanceof HTMLOptionElement ? node.closest('select') : null;
  return select && !select.multiple && select.size <= 1 ? select : null;
}

/**
 * Gives the reason if it cannot be chosen.
 * @param {HTMLOptionElement} option
 */
export function chooseOption(option) {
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
export function focusAndSelect(field) {
  field.focus({preventScroll: true});
  if (field instanceof HTMLInputElement || (field instanceof HTMLTextAreaElement && !isHelper(field))) field.select();
  else if (field.isContentEditable && field.ariaMultiLine === 'false') getSelection()?.selectAllChildren(field);
  return treeOf(field).activeElement === field;
}

/** @param {HTMLElement} field */
export function leaveField(field) {
  field.blur();
}

/**
 * Has the field commit its value, and keeps the focus.
 * @param {HTMLElement} field
 */
export async function leaveAndReturn(field) {
  field.blur();
  await nextFrame();
  field.focus({preventScroll: true});
}

export function isApple() {
  return navigator.platform.startsWith('Mac');
}

/**
 * Gives whether the editor took the text. The person's clipboard is not touched.
 * @param {Element} field
 * @param {string} value
 * @param {boolean} isLong
 */
export async function offerPaste(field, value, isLong) {
  // Editors learn of a new selection from an event that comes a moment later.
  await nextFrame();
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', value);
  fieldWatcher().edited.set(field, null);
  const before = isHelper(field) && widgetOf(field).textContent;
  if (
    !field.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true}))
  )
    return true;
  // A terminal takes a paste without cancelling it.
  if (before !== false) return !canSelectAll(field) || twoFrames().then(() => widgetOf(field).textContent !== before);
  const line = (/** @type {string} */ text) =>
    `<div style="white-space:pre-wrap">${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') || '<br>'}</div>`;
  return isLong && document.execCommand('insertHTML', false, value.split(/\r?\n/).map(line).join(''));
}
