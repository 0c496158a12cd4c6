/* Scrolling with the wheel, and until a text shows. */

import {hasPhrase, normalizeSpace, truncate} from '../base/text.js';
import {shorterSideOf} from '../dom/boxes.js';
import {flatDescendants} from '../dom/flat-tree.js';
import {matches} from '../dom/members.js';
import {canScroll} from '../dom/scrolling.js';
import {shownTexts} from '../dom/shown-text.js';
import {nextFrame} from '../dom/timing.js';
import {ancestry} from '../dom/tree.js';
import {pageScroller} from '../dom/viewport.js';
import {isPerceived} from '../dom/visibility.js';
import {bestPoint, pointsOn, scrollToNode} from './points.js';
import {scrolledFrom} from './scrollers.js';

/**
 * Whether the node is a surface, such as a map or an editor, that may do something of its own with the wheel.
 * @param {Node} node
 * @param {Element} scroller
 */
export function takesWheelItself(node, scroller) {
  const isSurface =
    node instanceof Element &&
    shorterSideOf(node) >= 60 &&
    !flatDescendants(node)
      .take(2000)
      .some(each => canScroll(each, 0, 0));
  return (
    isSurface &&
    (node === scroller
      ? !canScroll(scroller, 0, 0)
      : pointsOn(node).length > 0 || (scroller === pageScroller() && matches(node, 'canvas, [role=application]')))
  );
}

/**
 * The text around a match that is drawn in the container, if there is one.
 * @param {Element} scroller
 * @param {string} text
 */
export async function lookForText(scroller, text) {
  await nextFrame();
  const wanted = normalizeSpace(text);
  const textOf = (/** @type {Element} */ each) => normalizeSpace(each.textContent);
  const holders = [scroller, ...flatDescendants(scroller)].filter(each => textOf(each).includes(wanted));
  const innermost = holders.filter((each, at) => !holders[at + 1] || !ancestry(holders[at + 1]).includes(each));
  const found = (scrolledFrom.found = innermost.find(
    each => isPerceived(each) && hasPhrase(shownTexts(each).join(' '), wanted),
  ));
  const sight = `${scroller.scrollLeft} ${scroller.scrollTop} ${textOf(scroller).slice(-2000)}`;
  const hasChanged = scrolledFrom.sight !== sight;
  scrolledFrom.sight = sight;
  return {context: found ? truncate(shownTexts(found).join(' '), 100_000) : null, hasChanged};
}

export function revealFoundText() {
  if (scrolledFrom.found && !bestPoint(scrolledFrom.found, 'hover')) scrollToNode(scrolledFrom.found, 'center');
}
