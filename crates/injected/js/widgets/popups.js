/* The lists and calendars that a field opens. */

import {rectOf} from '../dom/boxes.js';
import {deepElementAt} from '../dom/hit-test.js';
import {INLINE_LISTS} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {shownTexts} from '../dom/shown-text.js';
import {isOutOfFlow} from '../dom/styles.js';
import {ancestry, outermostOf, treeOf} from '../dom/tree.js';
import {isPerceived} from '../dom/visibility.js';
import {widgetOf} from './widget.js';

/**
 * What showed before a closed field was touched, and so belongs to something else.
 * @type {WeakSet<Element>}
 */
export let unrelated = new WeakSet();

/**
 * The boxes around an element that float apart from the field, from the inside out.
 * @param {Element} field
 * @param {Element} element
 */
export function floatingAround(field, element) {
  const own = ancestry(field);
  return ancestry(element)
    .slice(1)
    .filter(each => !own.includes(each) && isOutOfFlow(getComputedStyle(each).position));
}

/** @param {Element} field */
export function isOpen(field) {
  return (
    matches(field, INLINE_LISTS) ||
    ancestry(field)
      .slice(0, 3)
      .some(each => each.ariaExpanded === 'true')
  );
}

/**
 * What lies just below and above the field, and the boxes around that.
 * @param {Element} field
 */
export function elementsBeside(field) {
  const {left, right, top, bottom} = rectOf(field);
  const points = [left + 12, (left + right) / 2].flatMap(x =>
    [bottom + 28, bottom + 60, top - 28, top - 60].map(y => ({x, y})),
  );
  return points.flatMap(({x, y}) => ancestry(deepElementAt(x, y)));
}

/**
 * The lists that the field names, and the boxes that have come up beside it.
 * @param {Element} field
 */
export function popupsOf(field) {
  if (matches(field, INLINE_LISTS)) return [field];
  const own = ancestry(field);
  const floats = (/** @type {Element} */ each) => isOutOfFlow(getComputedStyle(each).position) && !own.includes(each);
  const root = treeOf(field);
  const ids = own
    .slice(0, 3)
    .flatMap(each =>
      each === field || matches(each, '[role=combobox]')
        ? `${each.getAttribute('aria-controls') ?? ''} ${each.getAttribute('aria-owns') ?? ''}`.split(/\s+/)
        : [],
    );
  // A list may be only a copy for screen readers, within the popup that people see.
  const named = ids
    .flatMap(id => root.getElementById(id) ?? document.getElementById(id) ?? [])
    .flatMap(list =>
      isPerceived(list) ? list : (ancestry(list).find(each => floats(each) && isPerceived(each)) ?? []),
    );
  if (named.length) return [...new Set(named)];
  const isBackdrop = (/** @type {Element} */ each) =>
    rectOf(each).width >= innerWidth - 20 && rectOf(each).height >= innerHeight - 20;
  const beside = [...new Set(elementsBeside(field))].filter(
    each => !unrelated.has(each) && floats(each) && !isBackdrop(each),
  );
  return outermostOf(beside);
}

/**
 * What the widget shows besides its popups.
 * @param {Element} field
 */
export function widgetTexts(field) {
  const [widget, own] = [widgetOf(field), ancestry(field)];
  const [frame, popups] = [rectOf(widget), popupsOf(field)];
  return shownTexts(widget, each => {
    const {display, opacity} = getComputedStyle(each);
    if (own.includes(each) || display === 'contents') return false;
    const {top, bottom, height} = rectOf(each);
    const liesApart = height > 0 && (top >= frame.bottom - 1 || bottom <= frame.top + 1 || height > frame.height * 1.5);
    return (
      liesApart ||
      opacity === '0' ||
      matches(each, 'select, [aria-live]') ||
      (popups.includes(each) && matches(each, '[role=listbox]')) ||
      (!!each.textContent && !isPerceived(each))
    );
  });
}

/** @param {Element[]} elements What shows before the field is touched. */
export function setUnrelated(elements) {
  unrelated = new WeakSet(elements);
}
