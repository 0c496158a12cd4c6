/*
 * Whether a node can be seen, in four layers that each ask more than the one before: rendered, CSS-visible, shown and
 * perceived. None counts opacity, since a popup fades in and a styled control lies transparent over its face.
 */

import {boxesOf} from './boxes.js';
import {clippedSize, clippingAncestors, clipsContent} from './clipping.js';
import {isTransparent} from './styles.js';
import {elementOf, flatParent} from './tree.js';

/** @import {Container} from './clipping.js' */

/**
 * Whether it is laid out: no `display`, `content-visibility` or closed `<details>` takes it out of the page.
 * @param {Element} element
 * @returns {boolean}
 */
export function isRendered(element) {
  if (Element.prototype.checkVisibility.call(element)) return true;
  const parent = flatParent(element);
  return !!parent && getComputedStyle(element).display === 'contents' && isRendered(parent);
}

/**
 * Whether it is rendered, and no `visibility` hides it.
 * @param {Element} element
 */
export function isCssVisible(element) {
  return isRendered(element) && getComputedStyle(element).visibility === 'visible';
}

/**
 * Whether it is CSS-visible and has a box with an area. Such a node can be pointed at.
 * @param {Node} node
 */
export function isShown(node) {
  // A part of an image map is drawn by the image.
  if (node instanceof HTMLAreaElement) return boxesOf(node).length > 0;
  const element = elementOf(node);
  return !!element && isCssVisible(element) && boxesOf(node).length > 0;
}

/**
 * Whether it is shown, and not only to screen readers: no box clips it to a speck, and it is not pushed off the page.
 * @param {Element} element
 */
export function isPerceived(element) {
  if (!isShown(element)) return false;
  const own = {element, style: getComputedStyle(element)};
  if ((clipsContent(element, own.style) && isCollapsed(own)) || clippingAncestors(element).some(isCollapsed))
    return false;
  return boxesOf(element).some(box => box.right + scrollX > 0);
}

/** @param {Container} container */
function isCollapsed({element, style}) {
  return clippedSize(element, style.overflowX !== 'visible', style.overflowY !== 'visible') <= 1;
}

/**
 * Whether its own style keeps it unseen in its place, in one of the ways from which pages let content fade or turn in.
 * @param {Element} element
 */
export function isVeiled(element) {
  const style = getComputedStyle(element);
  if (isTransparent(style) || style.visibility === 'hidden' || style.scale === '0') return true;
  if (style.transform === 'none') return false;
  const {a, b, c, d, m33} = new DOMMatrix(style.transform);
  return Math.abs(a * d - b * c) < 0.001 || (m33 < 0 && style.backfaceVisibility === 'hidden');
}
