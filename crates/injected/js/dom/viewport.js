/* The size and the position of the viewport. */

import {nextFrame} from './timing.js';

/** @import {Rect} from '../base/geometry.js' */

export function frameSize() {
  return {x: innerWidth, y: innerHeight};
}

/** Input is placed relative to the visual viewport, and boxes relative to the layout viewport. */
export function pinchOffset() {
  return {x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0};
}

export function viewMetrics() {
  const root = pageScroller();
  const zoom = visualViewport?.scale ?? 1;
  const [width, height] =
    zoom === 1 || !visualViewport ? [innerWidth, innerHeight] : [visualViewport.width, visualViewport.height];
  const [pageWidth, pageHeight] = [Math.max(root?.scrollWidth ?? 0, width), Math.max(root?.scrollHeight ?? 0, height)];
  return {x: scrollX, y: scrollY, width, height, pageWidth, pageHeight, ratio: devicePixelRatio, zoom};
}

/**
 * The part of the layout viewport that shows, which is smaller on a page that is zoomed by pinching.
 * @returns {Rect}
 */
export function visibleViewport() {
  const {offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight} = visualViewport ?? {};
  return {left: offsetLeft, top: offsetTop, right: offsetLeft + width, bottom: offsetTop + height};
}

export function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * @param {number} width
 * @param {number} height
 */
export async function reachesSize(width, height) {
  const deadline = performance.now() + 700;
  while ((innerWidth !== width || innerHeight !== height) && performance.now() < deadline) await nextFrame();
  return innerWidth === width && innerHeight === height;
}

export function scrollToTop() {
  scrollTo({top: 0, left: 0, behavior: 'instant'});
}

/** What boxes are measured against. */
export function layoutViewport() {
  return new DOMRect(0, 0, innerWidth, innerHeight);
}

export function windowSize() {
  return [innerWidth, innerHeight];
}

/** The width that the page is laid out in, without a scrollbar. */
export function layoutWidth() {
  return document.documentElement?.clientWidth ?? 0;
}
