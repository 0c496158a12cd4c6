/* Which container scrolls, and where it stands. */

import {selectorOf} from '../dom/descriptions.js';
import {hitAt} from '../dom/hit-test.js';
import {canScroll} from '../dom/scrolling.js';
import {HAS_SCRIPTS, nextFrame} from '../dom/timing.js';
import {ancestry, deepElements} from '../dom/tree.js';
import {pageScroller} from '../dom/viewport.js';
import {isShown} from '../dom/visibility.js';

/** @import {Point} from '../base/geometry.js' */

/** @type {Point & {wheel?: WheelEvent, sight?: string, found?: Element}} */
export let scrolledFrom;

/**
 * The container that scrolls a node. For a page that does not scroll as a whole, its largest one.
 * @param {Node} node
 * @param {number} x
 * @param {number} y
 */
export function scrollerOf(node, x, y) {
  const area = (/** @type {Element} */ each) => each.clientWidth * each.clientHeight;
  const largestIn = (/** @type {Element} */ root) =>
    [...deepElements(root)].filter(each => canScroll(each, x, y) && isShown(each)).sort((a, b) => area(b) - area(a))[0];
  const line = ancestry(node);
  const around = line.find(each => each !== pageScroller() && canScroll(each, x, y));
  const page = canScroll(pageScroller(), x, y) ? pageScroller() : undefined;
  const moves = x !== 0 || y !== 0;
  const found =
    node instanceof Document
      ? (page ?? largestIn(line[0]))
      : (around ?? (moves ? largestIn(line[0]) : undefined) ?? page);
  const scroller = found ?? (moves && node instanceof Element ? node : pageScroller());
  markScroll(scroller);
  return scroller;
}

/**
 * Whether the wheel at a point turns this container, and none inside it.
 * @param {Node} scroller
 * @param {Point} point
 */
export function scrollsAt(scroller, point) {
  const hit = hitAt(scroller, point);
  const takesWheel = (/** @type {Element} */ each) =>
    each === scroller || each instanceof HTMLIFrameElement || canScroll(each, 0, 0);
  return !!hit && ancestry(hit).find(takesWheel) === scroller;
}

/** @param {Element} scroller */
export function screenful(scroller) {
  return Math.round(Math.min(scroller.clientHeight, innerHeight) * 0.9);
}

/** @param {Element} scroller */
export function markScroll(scroller) {
  /** @type {typeof scrolledFrom} */
  const mark = (scrolledFrom = {x: scroller.scrollLeft, y: scroller.scrollTop});
  if (HAS_SCRIPTS)
    addEventListener('wheel', event => (mark.wheel = event), {
      capture: true,
      passive: true,
      once: true,
      signal: AbortSignal.timeout(5000),
    });
}

/**
 * Waits until the scrolling is over.
 * @param {Element} scroller
 * @param {number} [deltaX]
 * @param {number} [deltaY]
 */
export async function scrollPosition(scroller, deltaX = 0, deltaY = 0) {
  const read = () => {
    const [x, y] = [scroller.scrollLeft, scroller.scrollTop];
    const [maxX, maxY] = [scroller.scrollWidth - scroller.clientWidth, scroller.scrollHeight - scroller.clientHeight];
    return {x: Math.round(x), y: Math.round(y), maxX, maxY, moved: x !== scrolledFrom.x || y !== scrolledFrom.y};
  };
  let now = read();
  const hasRoom =
    (deltaY > 0 ? now.y < now.maxY : deltaY < 0 && now.y > 0) ||
    (deltaX > 0 ? now.x < now.maxX : deltaX < 0 && now.x > 0);
  for (
    let frames = 0, still = 0;
    frames < 120 && still < (hasRoom && !now.moved && !scrolledFrom.wheel?.defaultPrevented ? 20 : 3);
    frames++
  ) {
    await nextFrame();
    const before = now;
    now = read();
    still = before.x === now.x && before.y === now.y ? still + 1 : 0;
  }
  return {
    ...now,
    wasHandled: !!scrolledFrom.wheel?.defaultPrevented,
    container: scroller === pageScroller() ? 'the page' : `<${selectorOf(scroller)}>`,
  };
}
