/* The ancestors that clip or scroll a node. */

import {clipTo, intersection} from '../base/geometry.js';
import {interior, rectOf} from './boxes.js';
import {matches, memberOf} from './members.js';
import {holdsPosition, isOutOfFlow, isScrolling, limitsOverflow} from './styles.js';
import {elementOf, flatParent} from './tree.js';
import {layoutViewport, visibleViewport} from './viewport.js';

/** @import {Rect} from '../base/geometry.js' */

/** @typedef {{element: Element, style: CSSStyleDeclaration}} Container */

/** The element whose `overflow` counts for the viewport, and not for its own box. */
export function viewportStyleSource() {
  const root = document.documentElement;
  return document.body && getComputedStyle(root).overflow === 'visible' ? document.body : root;
}

/**
 * Whether the element's own box cuts off or scrolls its content.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function clipsContent(element, style) {
  if (!limitsOverflow(style) || element === document.documentElement) return false;
  return element !== document.body || element !== viewportStyleSource();
}

/**
 * Whether it is drawn above the page, where no ancestor clips it.
 * @param {Element} element
 * @param {string} position
 */
export function isInTopLayer(element, position) {
  return isOutOfFlow(position) && matches(element, ':modal, :popover-open');
}

/**
 * The ancestors whose overflow applies to the node, the nearest first. A positioned box escapes some.
 * @param {Node} node
 * @returns {Generator<Container>}
 */
export function* containersOf(node) {
  let position = 'static';
  for (let /** @type {Element | null} */ element = elementOf(node); element; element = flatParent(element)) {
    const style = getComputedStyle(element);
    const own = style.position;
    if (holdsPosition(style, position)) {
      if (element !== node) yield {element, style};
      position = isOutOfFlow(own) && style.display !== 'contents' ? own : 'static';
    }
    if (isInTopLayer(element, own)) return;
  }
}

/**
 * The containers that cut off or scroll the node, but for the viewport.
 * @param {Node} node
 */
export function clippingAncestors(node) {
  return containersOf(node).filter(({element, style}) => clipsContent(element, style));
}

/**
 * The part of the screen in which the node can show.
 * @param {Node} node
 */
export function clipRectOf(node) {
  let rect = visibleViewport();
  for (const {element, style} of clippingAncestors(node)) {
    rect = clipTo(rect, interior(element), style.overflowX !== 'visible', style.overflowY !== 'visible');
  }
  return rect;
}

/**
 * The part of the viewport that the boxes which scroll the node leave to it. Boxes that only cut it off do not count:
 * scrolling is no help there, and a hit test names them.
 * @param {Node} node
 */
export function scrollportOf(node) {
  /** @type {Rect} */
  let rect = layoutViewport();
  for (const {element, style} of clippingAncestors(node)) {
    if (isScrolling(style.overflowX) || isScrolling(style.overflowY)) rect = intersection(rect, rectOf(element));
  }
  return rect;
}

/**
 * The smallest of its inner sizes along the axes that it clips.
 * @param {Element} element
 * @param {boolean} clipsX
 * @param {boolean} clipsY
 */
export function clippedSize(element, clipsX, clipsY) {
  return Math.min(
    clipsX ? memberOf(element, 'clientWidth') : Infinity,
    clipsY ? memberOf(element, 'clientHeight') : Infinity,
  );
}
