/* Which elements scroll, and keeping their positions. */

import {isScrolling} from './styles.js';
import {ancestry} from './tree.js';
import {pageScroller} from './viewport.js';

/**
 * Along the axes whose delta is not 0, or along either if both are.
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 */
export function canScroll(element, x, y) {
  const style = getComputedStyle(element);
  const allows = (/** @type {string} */ overflow) => element === pageScroller() || isScrolling(overflow);
  const across = element.scrollWidth > element.clientWidth + 1 && allows(style.overflowX);
  const down = element.scrollHeight > element.clientHeight + 1 && allows(style.overflowY);
  return (across && (x !== 0 || y === 0)) || (down && (y !== 0 || x === 0));
}

/**
 * Gives a function that puts the scroll positions of these elements back.
 * @param {Element[]} elements
 */
export function keepScroll(elements) {
  const canMove = (/** @type {Element} */ each) =>
    each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth;
  const frames = window !== top && frameElement ? ancestry(frameElement) : [];
  const places = [...elements, ...frames]
    .filter(canMove)
    .map(element => ({element, left: element.scrollLeft, top: element.scrollTop}));
  return () =>
    places.forEach(
      ({element, left, top}) =>
        (element.scrollLeft !== left || element.scrollTop !== top) &&
        element.scrollTo({left, top, behavior: 'instant'}),
    );
}
