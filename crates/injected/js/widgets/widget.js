/* A field as a person sees it: the box around it that draws its value. */

import {rectOf} from '../dom/boxes.js';
import {flatDescendants} from '../dom/flat-tree.js';
import {CONTROLS, TYPED_FIELDS, hasEditContext} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {ancestry, isPageRoot} from '../dom/tree.js';
import {isPerceived, isRendered, isShown} from '../dom/visibility.js';

export const MAX_WIDGET_LEVELS = 5;

/**
 * The field that the page has drawn in place of one that it removed.
 * @param {HTMLElement} field
 */
export function replacementOf(field) {
  const marks = ['id', 'name', 'aria-label', 'placeholder'].filter(name => field.hasAttribute(name));
  const isTwin = (/** @type {Element} */ each) =>
    marks.every(name => each.getAttribute(name) === field.getAttribute(name));
  const twins = marks.length ? [...document.getElementsByTagName(field.localName)].filter(isTwin) : [];
  return twins.length === 1 && twins[0] instanceof HTMLElement ? twins[0] : null;
}

/**
 * Whether it only takes the keys for an editor, a terminal or the like that draws the text itself.
 * @param {Element} field
 */
export function isHelper(field) {
  if (hasEditContext(field)) return true;
  if (!matches(field, 'textarea, [role=textbox]:not(input)') || !isRendered(field)) return false;
  const {width, height} = rectOf(field);
  return width <= 2 || height <= 2 || getComputedStyle(field).opacity === '0' || !isPerceived(field);
}

/**
 * The outermost box that holds this field alone and is no larger than one widget. For a helper, the first box around it
 * that shows.
 * @param {Element} field
 */
export function widgetOf(field) {
  const MAX_HEIGHT = 90;
  const around = ancestry(field)
    .slice(1)
    .filter(each => !isPageRoot(each));
  const hasSize = (/** @type {Element} */ each) => rectOf(each).width > 20 && rectOf(each).height > 10;
  if (isHelper(field))
    return (
      (hasSize(field) && isPerceived(field) && !matches(field, 'textarea') ? field : around.find(hasSize)) ?? field
    );
  const isOther = (/** @type {Element} */ each) =>
    each !== field &&
    matches(each, TYPED_FIELDS) &&
    !around.includes(each) &&
    !matches(each, '[aria-hidden=true], [hidden]') &&
    isShown(each);
  let widget = field;
  for (const each of around.filter(each => getComputedStyle(each).display !== 'contents').slice(0, MAX_WIDGET_LEVELS)) {
    if (
      rectOf(each).height > Math.max(MAX_HEIGHT, rectOf(field).height * 1.5) ||
      flatDescendants(each).take(300).some(isOther)
    )
      break;
    widget = each;
  }
  return widget;
}

/**
 * Whether `hit` is a part of the field's own widget, such as its thumb, its placeholder or the text drawn over it.
 * @param {Element} field
 * @param {Element} hit
 */
export function isOwnPart(field, hit) {
  if (!matches(field, TYPED_FIELDS)) return false;
  const [path, own] = [ancestry(hit), ancestry(field)];
  const between = path.slice(
    0,
    path.findIndex(each => own.includes(each)),
  );
  return (
    path.includes(widgetOf(field)) &&
    !between.some(each => matches(each, CONTROLS) || getComputedStyle(each).position === 'fixed')
  );
}
