/* Which part of an element is its own, and which belongs to the items and controls within it. */

import {hasOtherWords, normalizeSpace} from '../base/text.js';
import {boxesOf} from '../dom/boxes.js';
import {flatChildren, flatDescendants} from '../dom/flat-tree.js';
import {hitAt} from '../dom/hit-test.js';
import {CHOICES, PRESSABLE, TYPED_FIELDS} from '../dom/kinds.js';
import {isElement, matches} from '../dom/members.js';
import {shownTexts} from '../dom/shown-text.js';
import {ancestry, contains, elementOf} from '../dom/tree.js';
import {isShown} from '../dom/visibility.js';

/** @import {Point} from '../base/geometry.js' */

/** Each is a kind of item that can hold others of its kind. */
const NESTING_KINDS = [
  CHOICES,
  'li, [role=listitem]',
  'tr, [role=row]',
  'article, [role=article], [role=comment]',
  'details',
];

/**
 * Whether `inner` is an item of the same kind as `outer`, as those of a submenu are.
 * @param {Element} outer
 * @param {Element} inner
 */
export function isNestedItem(outer, inner) {
  return NESTING_KINDS.some(kind => matches(outer, kind) && matches(inner, kind));
}

/**
 * For an item that shows nested items: the boxes of its own label, or else of its own icons. Nothing for other nodes.
 * @param {Node} node
 */
export function labelBoxes(node) {
  const MAX_NODES = 300;
  if (!(node instanceof Element) || !NESTING_KINDS.some(kind => matches(node, kind))) return [];
  /** @type {[Node[], Node[]]} */
  const [texts, icons] = [[], []];
  let hasNested = false;
  const left = flatChildren(node).reverse();
  for (let count = 0, each; count < MAX_NODES && (each = left.pop()); count++) {
    if (!isElement(each)) {
      if (each.data.trim()) texts.push(each);
    } else if (isNestedItem(node, each)) {
      hasNested ||= isShown(each);
    } else {
      const children = flatChildren(each).slice(0, MAX_NODES);
      if (!children.length) icons.push(each);
      left.push(...children.reverse());
    }
  }
  return hasNested ? [...texts, ...icons].filter(isShown).flatMap(boxesOf) : [];
}

/**
 * The item or control that a press at the point would work in the node's place. A control that is the only one in the
 * node, or that is part of an item or a field, stands for it.
 * @param {Node} node
 * @param {Point} point
 */
export function otherTargetAt(node, point) {
  const own = elementOf(node);
  const path = ancestry(hitAt(node, point));
  const inner = path.slice(0, Math.max(0, path.indexOf(own)));
  const nested = inner.find(each => isNestedItem(own, each));
  if (
    nested ||
    node !== own ||
    matches(own, `${PRESSABLE}, ${TYPED_FIELDS}, label, [draggable=true], ${NESTING_KINDS.join()}`)
  )
    return nested;
  const control = inner.findLast(each => matches(each, PRESSABLE));
  const isOther = (/** @type {Element} */ each) =>
    matches(each, PRESSABLE) && !contains(control, each) && isShown(each);
  return control && flatDescendants(own).take(2000).some(isOther) ? control : undefined;
}

/**
 * What a control says, if that is short. The text of a row or a card may grow and shrink with the pointer.
 * @param {Node} node
 */
export function captionOf(node) {
  const MAX_LENGTH = 100;
  const control = ancestry(node)
    .slice(0, node instanceof Text ? 3 : 1)
    .find(each => matches(each, PRESSABLE));
  if (!control || (control.textContent?.length ?? 0) > 10 * MAX_LENGTH) return '';
  const isInputButton = control instanceof HTMLInputElement && ['button', 'submit'].includes(control.type);
  const caption = normalizeSpace(
    control.ariaLabel ??
      (isInputButton ? control.value : shownTexts(control, each => isNestedItem(control, each)).join(' ')),
  );
  return caption.length > MAX_LENGTH ? '' : caption;
}

/**
 * Says so if the node now has other words in place of some that it had. A count or an added tooltip makes no difference.
 * @param {Node} node
 * @param {string} earlier
 */
export function captionChange(node, earlier) {
  const now = earlier && captionOf(node);
  if (!hasOtherWords(earlier, now)) return undefined;
  return `When the pointer came, ${JSON.stringify(earlier)} became ${JSON.stringify(now)}, so it was not pressed. Look again, and name the element that you mean.`;
}
