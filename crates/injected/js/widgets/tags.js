/* The choices that a field with several values has besides those that are wanted. */

import {hasWords, truncate} from '../base/text.js';
import {rectOf} from '../dom/boxes.js';
import {flatDescendants} from '../dom/flat-tree.js';
import {INLINE_LISTS, PRESSABLE} from '../dom/kinds.js';
import {attributeOf, matches} from '../dom/members.js';
import {shownTexts} from '../dom/shown-text.js';
import {nextFrame} from '../dom/timing.js';
import {ancestry, contains} from '../dom/tree.js';
import {isPerceived, isShown} from '../dom/visibility.js';
import {isAmong} from './labels.js';
import {isOneOfChosen, optionNames, shownOptions} from './options.js';
import {popupsOf} from './popups.js';
import {widgetOf} from './widget.js';

/** @param {Element} field */
export function showsWholeList(field) {
  return matches(field, '[role=listbox][aria-multiselectable=true]');
}

/**
 * The tags that the widget shows, each with its text and the control that removes it.
 * @param {Element} field
 */
export function tagsOf(field) {
  const [own, popups] = [ancestry(field), popupsOf(field)];
  const removes = (/** @type {Element} */ each) =>
    ['aria-label', 'title', 'class', 'data-testid', 'part'].some(name =>
      /remove|delete|close|dismiss|deselect/i.test(attributeOf(each, name) ?? ''),
    );
  const removers = [...flatDescendants(widgetOf(field)).take(1000)].filter(
    each => removes(each) && isShown(each) && !ancestry(each).some(around => popups.includes(around)),
  );
  return removers
    .filter(each => !removers.some(other => other !== each && contains(each, other)))
    .flatMap(remover => {
      const wordsIn = (/** @type {Element} */ box) =>
        shownTexts(box, each => each === remover).filter(text => hasWords(text));
      const tag = ancestry(remover)
        .slice(1)
        .find(each => own.includes(each) || wordsIn(each).length);
      // One that is beside the field, and in no tag, clears all.
      return tag && !own.includes(tag) && isInFrameOf(field, tag) && !hasOtherControl(tag, remover)
        ? [{names: [wordsIn(tag).join(' '), ...wordsIn(tag)], control: remover}]
        : [];
    });
}

/**
 * Whether no border and no table cell parts the element from the field. What lies beyond is another part of a row.
 * @param {Element} field
 * @param {Element} element
 */
function isInFrameOf(field, element) {
  const [own, other] = [ancestry(field), ancestry(element)];
  const parts = (/** @type {Element} */ each) =>
    matches(each, 'td, th, [role=cell], [role=gridcell]') ||
    parseFloat(getComputedStyle(each).borderBottomWidth) > 0 ||
    getComputedStyle(each).boxShadow !== 'none';
  return !own.some(each => !other.includes(each) && parts(each));
}

/**
 * @param {Element} box
 * @param {Element} control
 */
function hasOtherControl(box, control) {
  return flatDescendants(box)
    .take(100)
    .some(each => matches(each, PRESSABLE) && !contains(control, each) && !contains(each, control));
}

/**
 * The texts of the tags that stand before a field to type in, and have no control to remove them.
 * @param {Element} field
 */
export function bareTagsOf(field) {
  if (!matches(field, 'input:read-write, [contenteditable]') || tagsOf(field).length) return [];
  const widget = widgetOf(field);
  const wrapper = ancestry(field)
    .slice(0, 3)
    .find(each => each !== widget && contains(widget, each) && each.previousElementSibling);
  const siblings = [...(wrapper?.parentElement?.children ?? [])];
  const isTag = (/** @type {Element} */ each) =>
    !matches(each, 'label, legend, select, [aria-live], [aria-hidden=true], [class*=placeholder i]') &&
    isPerceived(each) &&
    rectOf(each).top >= rectOf(widget).top;
  const tags = siblings.slice(0, wrapper ? siblings.indexOf(wrapper) : 0).filter(isTag);
  return tags.map(each => shownTexts(each).join(' ')).filter(text => hasWords(text) && !/^\+\s*\d+/.test(text));
}

/**
 * @param {Element} field
 * @param {string[]} wanted
 */
export async function bareSurplus(field, wanted) {
  await nextFrame();
  return field.isConnected
    ? bareTagsOf(field)
        .filter(text => !isAmong([text], wanted))
        .map(text => truncate(text, 60))
    : [];
}

/**
 * Whether a tag has this label. Its option may then be left out, or a click on it may drop it.
 * @param {Element} field
 * @param {string} label
 */
export function isTagged(field, label) {
  return isAmong([...tagsOf(field).flatMap(({names}) => names), ...bareTagsOf(field)], [label]);
}

/** @param {Element} field */
export function hasTags(field) {
  return tagsOf(field).length > 0;
}

/**
 * What is chosen and has none of the `wanted` names, each with the element on which a click drops it.
 * @param {Element} field
 * @param {string[]} wanted
 */
export function surplusOf(field, wanted) {
  const isMarked = (/** @type {Element} */ option) =>
    option.ariaChecked === 'true' ||
    isOneOfChosen(field, option) ||
    (matches(field, '[role=listbox]') && option.ariaSelected === 'true');
  const options = shownOptions(field)
    .filter(isMarked)
    .map(control => ({names: optionNames(control), control}));
  const tags = matches(field, INLINE_LISTS) ? [] : tagsOf(field);
  return [...options, ...tags].filter(({names}) => !isAmong(names, wanted));
}

/**
 * @param {Element} field
 * @param {string[]} wanted
 */
export async function surplusLabels(field, wanted) {
  await nextFrame();
  return field.isConnected ? [...new Set(surplusOf(field, wanted).map(({names}) => truncate(names[0] ?? '', 60)))] : [];
}

/**
 * @param {Element} field
 * @param {string[]} wanted
 */
export function firstSurplus(field, wanted) {
  return surplusOf(field, wanted)[0]?.control;
}
