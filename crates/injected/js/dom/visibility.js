/* Whether a node can be seen. */

import {boxesOf} from './boxes.js';
import {ancestry, elementOf} from './tree.js';

/** @param {Node} node */
export function isShown(node) {
  if (node instanceof HTMLAreaElement) return boxesOf(node).length > 0;
  const element = elementOf(node);
  const boxed = ancestry(node).find(each => getComputedStyle(each).display !== 'contents');
  return (
    !!element &&
    !!boxed?.checkVisibility() &&
    getComputedStyle(element).visibility === 'visible' &&
    boxesOf(node).length > 0
  );
}

/**
 * Whether a person can see it: it is rendered, and no box around it is transparent or clips it away.
 * @param {Element} element
 */
export function isPerceived(element) {
  const clipsAway = (/** @type {Element} */ each) => {
    const {overflow, display, position} = getComputedStyle(each);
    const isBox =
      !['inline', 'contents'].includes(display) && each !== document.body && each !== document.documentElement;
    return position === 'fixed' && each.clientWidth > 1 && each.clientHeight > 1
      ? 'stop'
      : overflow !== 'visible' && isBox && (each.clientWidth <= 1 || each.clientHeight <= 1);
  };
  return (
    isShown(element) &&
    ancestry(element).values().map(clipsAway).find(Boolean) !== true &&
    boxesOf(element).some(box => box.right + scrollX > 0)
  );
}
