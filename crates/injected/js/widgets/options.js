/* The options that a field offers, with or without roles. */

import {hasWords, normalizeSpace, truncate} from '../base/text.js';
import {rectOf} from '../dom/boxes.js';
import {flatChildren, flatDescendants} from '../dom/flat-tree.js';
import {FIELDS, LIST_OPENERS, OPTIONS} from '../dom/kinds.js';
import {attributeOf, isElement, matches} from '../dom/members.js';
import {shownTexts} from '../dom/shown-text.js';
import {nextFrame} from '../dom/timing.js';
import {ancestry, deepElements} from '../dom/tree.js';
import {isPerceived, isShown} from '../dom/visibility.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {indexOfOption} from './labels.js';
import {isOpen, popupsOf, unrelated} from './popups.js';
import {widgetOf} from './widget.js';

/** @param {Element} field */
export function shownOptions(field) {
  const popups = popupsOf(field);
  const kinds = matches(field, '[role=radiogroup]') ? '[role=radio], [type=radio]' : OPTIONS;
  const isOption = (/** @type {Element} */ each) =>
    matches(each, kinds) && (each instanceof HTMLInputElement || isPerceived(each));
  const withRole = popups.flatMap(popup => [...flatDescendants(popup)].filter(isOption));
  if (withRole.length) return withRole;
  const elsewhere = matches(field, LIST_OPENERS)
    ? [...deepElements(document)].filter(each => !unrelated.has(each) && isOption(each))
    : [];
  return elsewhere.length && !(isOpen(field) && popups.length) ? elsewhere : popups.flatMap(plainOptions);
}

/**
 * The items of a list without roles: each outermost box that is one line high, or else holds text of its own.
 * @param {Element} box
 * @returns {Element[]}
 */
function plainOptions(box) {
  const children = flatChildren(box).filter(child =>
    isElement(child) ? shownTexts(child).length && isPerceived(child) : child.data.trim(),
  );
  const isBlock = (/** @type {Element | Text} */ child) =>
    isElement(child) && getComputedStyle(child).display !== 'inline';
  if (!children.length || matches(box, FIELDS)) return [];
  return children.every(isBlock) ? children.flatMap(child => plainOptions(/** @type {Element} */ (child))) : [box];
}

/**
 * Its whole label first, and then the other names that it goes by.
 * @param {Element} option
 */
export function optionNames(option) {
  const lines = shownTexts((option instanceof HTMLInputElement && option.labels?.[0]) || option);
  const worded = lines.filter(line => hasWords(line));
  return [
    option.ariaLabel,
    lines.join(' '),
    worded.join(' '),
    worded[0],
    attributeOf(option, 'value'),
    attributeOf(option, 'data-value'),
  ]
    .map(normalizeSpace)
    .filter(Boolean);
}

/**
 * The option that the value names, among those that show.
 * @param {Element} field
 * @param {string} value
 * @returns {Element | undefined}
 */
export function findOption(field, value) {
  const options = shownOptions(field);
  return options[indexOfOption(options.map(optionNames), value)];
}

/**
 * What is offered, and whether more is on its way.
 * @param {Element} field
 */
export function surveyOptions(field) {
  const [popups, options] = [popupsOf(field), shownOptions(field)];
  const within = [widgetOf(field), ...popups].flatMap(each => [each, ...flatDescendants(each).take(500)]);
  const isLoading =
    within.some(each => matches(each, '[aria-busy=true], [role=progressbar]') && isShown(each)) ||
    (options.length <= 1 && popups.some(each => /\b(loading|searching)\b/i.test(each.textContent ?? '')));
  return {
    hasPopup: popups.length + options.length > 0,
    isLoading,
    labels: options.slice(0, 15).map(option => truncate(optionNames(option)[0] ?? '', 60)),
    count: options.length,
  };
}

/**
 * Scrolls through a list that draws only some of its options, until it shows the one wanted.
 * @param {Element} field
 * @param {string} value
 */
export async function seekOption(field, value) {
  const deadline = performance.now() + 12_000;
  const options = shownOptions(field);
  const [first] = options;
  const own = ancestry(field);
  const list =
    first &&
    ancestry(first).find(
      each =>
        (each === field || !own.includes(each)) &&
        each.scrollHeight > each.clientHeight + 8 &&
        getComputedStyle(each).overflowY !== 'visible',
    );
  if (!list) return undefined;
  const [start, wanted] = [list.scrollTop, normalizeSpace(value).toLowerCase()];
  // A list that has drawn all of its options can only get more at its end.
  const isWhole = rectOf(options[options.length - 1]).bottom - rectOf(first).top > 0.9 * list.scrollHeight;
  for (
    let top = isWhole ? list.scrollHeight - list.clientHeight : 0;
    top < list.scrollHeight && performance.now() < deadline;
    top += Math.max(list.clientHeight, 50)
  ) {
    list.scrollTo({top, behavior: 'instant'});
    await nextFrame();
    const option =
      normalizeSpace(list.textContent).toLowerCase().includes(wanted) || list.querySelector('slot')
        ? findOption(field, value)
        : undefined;
    if (option) return option;
  }
  list.scrollTo({top: start, behavior: 'instant'});
  return undefined;
}

/**
 * Whether it is marked in a list that takes several values. The option under the cursor may be marked for that alone.
 * @param {Element} field
 * @param {Element} option
 */
export function isOneOfChosen(field, option) {
  const isActive =
    !!option.id &&
    ancestry(field)
      .slice(0, 4)
      .some(each => attributeOf(each, 'aria-activedescendant') === option.id);
  return (
    option.ariaSelected === 'true' && !isActive && ancestry(option).some(each => each.ariaMultiSelectable === 'true')
  );
}

/** @param {Element} field */
export function hasSuggestions(field) {
  const invites = (/** @type {Element} */ item) =>
    matches(item, OPTIONS) || getComputedStyle(item).cursor === 'pointer';
  const isList = (/** @type {Element} */ popup) =>
    !matches(popup, '[role=tooltip], [role=alert], [role=status]') &&
    (matches(popup, '[role=listbox]') ||
      flatDescendants(popup).take(100).some(invites) ||
      !!findOption(field, Reflect.get(field, 'value')));
  return (
    field instanceof HTMLInputElement &&
    field.isConnected &&
    !fieldWatcher().isPassword(field) &&
    popupsOf(field).some(isList)
  );
}

/** @param {Element} field */
export async function isStillOpen(field) {
  await nextFrame();
  return (
    field.isConnected &&
    field.ariaExpanded === 'true' &&
    shownOptions(field).some(option => ancestry(option).some(each => each.ariaMultiSelectable === 'true'))
  );
}
