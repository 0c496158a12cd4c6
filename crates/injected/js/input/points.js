/* The points at which an element can be hit, and how to bring one into view. */

import {containsPoint, gridPoints, hasArea, intersection} from '../base/geometry.js';
import {boundingBox, boxesOf, rectOf} from '../dom/boxes.js';
import {scrollportOf} from '../dom/clipping.js';
import {hitAt} from '../dom/hit-test.js';
import {CONTROLS, PRESSABLE} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {canScroll} from '../dom/scrolling.js';
import {ancestry, contains, elementOf} from '../dom/tree.js';
import {layoutViewport} from '../dom/viewport.js';
import {isOwnPart} from '../widgets/widget.js';
import {isNestedItem, labelBoxes, otherTargetAt} from './own-part.js';
import {scrollerOf, scrollsAt} from './scrollers.js';

/** @import {Point} from '../base/geometry.js' */

/** @typedef {'press' | 'tap' | 'point' | 'hover' | 'type' | 'wheel'} Purpose */
/** @typedef {{x: number | null, y: number | null}} Offset */

/**
 * 2 if a press at the point goes to the node, 1 if it goes to another control or item within it, else 0.
 * @param {Node} node
 * @param {Point} point
 */
export function hitQuality(node, point) {
  const own = elementOf(node);
  const hit = hitAt(node, point);
  const path = hit ? ancestry(hit) : [];
  const slotted = (/** @type {Element} */ each) =>
    [...own.querySelectorAll('slot')].some(slot => slot.assignedNodes().includes(each));
  const at = path.findIndex(
    each => each === own || (each instanceof HTMLLabelElement && each.control === own) || slotted(each),
  );
  if (at >= 0) return path.slice(0, at).some(each => matches(each, PRESSABLE) || isNestedItem(own, each)) ? 1 : 2;
  if (hit && node === own && isOwnPart(own, hit)) return 1;
  // Text that lets the pointer through belongs to the control around it.
  return node instanceof Text && hit?.matches(CONTROLS) && contains(hit, node) ? 2 : 0;
}

/**
 * Points on the node's own part, as far as that is in view, the middle first.
 * @param {Node} node
 */
export function pointsOn(node) {
  const [MAX_BOXES, SHARES] = [8, [0.5, 0.2, 0.8, 0.04, 0.96]];
  const view = scrollportOf(node);
  const shown = ownBoxes(node)
    .slice(0, MAX_BOXES)
    .map(box => intersection(box, view));
  return shown.filter(hasArea).flatMap(box => gridPoints(box, SHARES));
}

/** @param {Node} node */
function ownBoxes(node) {
  if (node === document.documentElement || node === document.scrollingElement) return [layoutViewport()];
  const label = labelBoxes(node);
  return label.length ? label : boxesOf(node);
}

/**
 * @param {Node} node
 * @param {[number, number][]} path
 */
export function pointsWithin(node, path) {
  const {left, top} = boundingBox(node);
  return path.map(([x, y]) => ({x: left + x, y: top + y}));
}

/**
 * The point at an offset, whether or not it is in view. One on the far edge is moved just inside.
 * @param {Node} node
 * @param {Offset} offset
 */
function pointAt(node, {x, y}) {
  const [box, [middle]] = [boundingBox(node), pointsOn(node)];
  const along = (
    /** @type {number | null} */ wanted,
    /** @type {number} */ start,
    /** @type {number} */ size,
    /** @type {number | undefined} */ other,
  ) => (wanted === null ? (other ?? start + size / 2) : Math.max(Math.ceil(start), start + Math.min(wanted, size - 1)));
  return {x: along(x, box.left, box.width, middle?.x), y: along(y, box.top, box.height, middle?.y)};
}

/**
 * The point at the offset, or else one that is clear, if that is in view.
 * @param {Node} node
 * @param {Offset} offset
 */
export function visiblePoint(node, offset) {
  if (offset.x === null && offset.y === null) return pointsOn(node)[0] ?? null;
  const point = pointAt(node, offset);
  return containsPoint(scrollportOf(node), point) ? point : null;
}

/**
 * @param {Node} node
 * @param {Offset} offset
 */
export function bringPointIntoView(node, offset) {
  if (!pointsOn(node).length) scrollToNode(node, 'center');
  for (const each of ancestry(node).filter(each => each !== node)) {
    if (visiblePoint(node, offset)) return;
    const [point, box] = [pointAt(node, offset), each === document.documentElement ? layoutViewport() : rectOf(each)];
    const beyond = (/** @type {number} */ at, /** @type {number} */ start, /** @type {number} */ size) =>
      at < start || at >= start + size - 20 ? at - start - size / 2 : 0;
    if (each === document.documentElement || canScroll(each, 0, 0)) {
      (each === document.documentElement ? window : each).scrollBy({
        left: beyond(point.x, box.left, box.width),
        top: beyond(point.y, box.top, box.height),
        behavior: 'instant',
      });
    }
  }
}

/**
 * @param {Node} node
 * @param {Purpose} purpose
 * @param {Offset} [offset]
 */
export function bestPoint(node, purpose, offset = {x: null, y: null}) {
  const isFree = offset.x === null && offset.y === null;
  const points = isFree ? pointsOn(node) : [visiblePoint(node, offset)].filter(point => point !== null);
  const mayGoWithin = !isFree || (purpose !== 'press' && purpose !== 'tap');
  const isBest =
    purpose === 'wheel'
      ? (/** @type {Point} */ point) => scrollsAt(node, point)
      : (/** @type {Point} */ point) => hitQuality(node, point) === 2;
  // A place to drop on may be only an outline, which lets the pointer through.
  const isThrough = (/** @type {Point} */ point) =>
    purpose === 'point' &&
    ancestry(node)
      .slice(1, 3)
      .some(each => each === hitAt(node, point));
  return (
    points.find(isBest) ??
    points.find(point => hitQuality(node, point) > 0 && (mayGoWithin || !otherTargetAt(node, point))) ??
    points.find(isThrough)
  );
}

/**
 * Scrolls every container around the node, in other frames too.
 * @param {Node} node
 * @param {ScrollLogicalPosition} place
 */
export function scrollToNode(node, place) {
  ancestry(node)
    .find(each => each.getClientRects().length)
    ?.scrollIntoView({block: place, inline: place === 'nearest' ? place : 'center', behavior: 'instant'});
  const [box] = boxesOf(node);
  if (node instanceof Text && box && (box.bottom < 0 || box.top > innerHeight)) {
    scrollerOf(node, 0, 1).scrollBy({top: box.top - innerHeight / 2, behavior: 'instant'});
  }
}
