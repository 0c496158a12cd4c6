/* Where a node is drawn, in the coordinates of the viewport. */

import {areaOf, boundsOf, imageMapRect, translate} from '../base/geometry.js';

/**
 * The boxes in which a node is drawn.
 * @param {Node} node
 */
export function boxesOf(node) {
  if (node instanceof HTMLAreaElement) return areaBoxes(node).filter(areaOf);
  const own = node instanceof Element ? [...node.getClientRects()].filter(areaOf) : [];
  return own.length ? own : [...rangeOver(node).getClientRects()].filter(areaOf);
}

/**
 * The box around a part of an image map, on the image that uses the map.
 * @param {HTMLAreaElement} area
 */
function areaBoxes(area) {
  const useMap = `#${area.closest('map')?.name}`;
  const image = [...document.images].find(each => each.useMap === useMap && each.getClientRects().length);
  if (!image) return [];
  if (area.shape === 'default') return [rectOf(image)];
  return [new DOMRect(...boundsOf(translate(imageMapRect(area.shape, area.coords), rectOf(image))))];
}

/** @param {Element} element */
export function rectOf(element) {
  return Element.prototype.getBoundingClientRect.call(element);
}

/**
 * The box from whose top left a caller measures. For a node without a box of its own, that around its contents.
 * @param {Node} node
 */
export function boundingBox(node) {
  return node instanceof Element && node.getClientRects().length ? rectOf(node) : rectOfContents(node);
}

/** @param {Node} node */
export function rectOfContents(node) {
  return rangeOver(node).getBoundingClientRect();
}

/** @param {Node} node */
function rangeOver(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range;
}

/** @param {Element} element */
export function shorterSideOf(element) {
  const {width, height} = rectOf(element);
  return Math.min(width, height);
}

/** @param {Node} node */
export function placeOf(node) {
  const {x, y, width, height} = boundingBox(node);
  return width || height ? [x, y, width, height] : null;
}

/**
 * Where an element draws what it holds, and how much it is scaled.
 * @param {Element} element
 */
export function interior(element) {
  const box = rectOf(element);
  const scale = element instanceof HTMLElement && element.offsetWidth ? box.width / element.offsetWidth : 1;
  const [left, top] = [box.left + element.clientLeft * scale, box.top + element.clientTop * scale];
  return {left, top, right: left + element.clientWidth * scale, bottom: top + element.clientHeight * scale, scale};
}
