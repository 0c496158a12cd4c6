/* Lays the whole page out for a picture or a reading, and puts it back. Animations hold the styles, so the DOM is not touched. */

import {rectOf} from '../dom/boxes.js';
import {matches} from '../dom/members.js';
import {isScrolling} from '../dom/styles.js';
import {HAS_SCRIPTS, nextFrame, twoFrames} from '../dom/timing.js';
import {ancestry, deepElements} from '../dom/tree.js';
import {pageScroller} from '../dom/viewport.js';
import {isRendered} from '../dom/visibility.js';
import {keepRevealed, revealBlocks, veiledBlocks} from './reveal.js';

/** @type {{animations: Animation[], scrolls: [Element, number, number][]} | undefined} */
let unfolded;

/**
 * Begins a change that `foldPage` undoes.
 * @param {Element[]} views Those whose scroll positions are to be put back.
 */
function beginUnfolding(views) {
  const own = (unfolded = {
    animations: /** @type {Animation[]} */ ([]),
    scrolls: views.map(each => /** @type {[Element, number, number]} */ ([each, each.scrollLeft, each.scrollTop])),
  });
  const hold = (/** @type {Element} */ element, /** @type {Keyframe} */ style) =>
    unfolded === own && own.animations.push(element.animate([style, style], {fill: 'both'}));
  return {hold, isCancelled: () => unfolded !== own, scrollBack: () => unfolded === own && restoreScrolls()};
}

/** Has the text show that waits to be scrolled to. Gives how many blocks there was no time for. */
export async function unfoldText() {
  foldPage();
  const blocks = veiledBlocks([...deepElements(document)]);
  const {hold, isCancelled, scrollBack} = beginUnfolding(
    [...new Set(blocks.flatMap(ancestry))].filter(each => each.scrollHeight > each.clientHeight),
  );
  const {revealed, unreached} = await revealBlocks(blocks, isCancelled);
  scrollBack();
  await keepRevealed(revealed, hold);
  return {images: 0, scrollers: 0, blocks: unreached};
}

/**
 * Opens the element that scrolls in place of the page, and brings on the images and blocks that wait to be scrolled to.
 * Gives what the picture will still lack.
 */
export async function unfoldPage() {
  const MAX_SCROLLERS = 3;
  foldPage();
  const root = pageScroller();
  const elements = [...deepElements(document)];
  const viewOf = (/** @type {Element} */ each) =>
    (each instanceof HTMLIFrameElement && each.contentDocument?.scrollingElement) || each;
  const lacks = (/** @type {Element} */ each) => viewOf(each).scrollHeight - viewOf(each).clientHeight;
  const scrolls = (/** @type {Element} */ each) =>
    each !== root &&
    lacks(each) > 2 &&
    each.clientHeight > 0 &&
    (viewOf(each) !== each || isScrolling(getComputedStyle(each).overflowY));
  const scrollers = elements.filter(each => scrolls(each) && !matches(each, 'textarea, select'));
  const {hold, isCancelled, scrollBack} = beginUnfolding([root, ...scrollers].map(viewOf));
  for (const element of elements)
    if (getComputedStyle(element).contentVisibility === 'auto') hold(element, {contentVisibility: 'visible'});

  const isPageStill = root.scrollHeight <= innerHeight + 2;
  const area = (/** @type {Element} */ each) => each.clientWidth * each.clientHeight;
  // A dialog is mostly centred, and would grow out of the top of the page.
  const inFlow = scrollers.filter(
    each => !ancestry(each).some(around => matches(around, 'dialog, [role=dialog], [role=alertdialog]')),
  );
  const main = inFlow
    .sort((a, b) => area(b) - area(a))
    .filter((each, at) => (isPageStill && at === 0) || area(each) >= (innerWidth * innerHeight) / 4);
  for (const scroller of main.slice(0, MAX_SCROLLERS)) {
    const more = lacks(scroller);
    const heights = ancestry(scroller).map(
      each => /** @type {const} */ ([each, parseFloat(getComputedStyle(each).height)]),
    );
    for (const [element, height] of heights)
      if (more > 0 && height >= 0)
        hold(element, {minHeight: `${Math.max(height, element === root ? innerHeight : 0) + more}px`});
  }
  if (main.length) await twoFrames();
  const {revealed, unreached} = await revealBlocks(veiledBlocks(elements), isCancelled);
  const images = await loadImages(
    elements.filter(each => each instanceof HTMLImageElement),
    isCancelled,
  );
  scrollBack();
  await keepRevealed(revealed, hold);
  return {
    images,
    scrollers: scrollers.filter(each => scrolls(each) && viewOf(each) === each).length,
    blocks: unreached,
  };
}

/**
 * Scrolls past each image that has not loaded. Gives how many are still loading when the time is up.
 * @param {HTMLImageElement[]} images
 * @param {() => boolean} isCancelled
 */
async function loadImages(images, isCancelled) {
  const deadline = performance.now() + 4000;
  const awaitsScript = (/** @type {HTMLImageElement} */ image) =>
    image.naturalWidth <= 1 && (!image.currentSrc || image.currentSrc.startsWith('data:') || !!image.dataset.src);
  const waiting = images.filter(image => (!image.complete || awaitsScript(image)) && isRendered(image));
  const tops = waiting.map(image => rectOf(image).top + scrollY).sort((a, b) => a - b);
  let reached = -Infinity;
  for (const top of tops) {
    if (top < reached || performance.now() > deadline || isCancelled()) continue;
    scrollTo({top, behavior: 'instant'});
    reached = top + innerHeight;
    await twoFrames();
  }
  // One that lies to the side, as in a carousel, is not in the picture and may never load.
  const isLoading = (/** @type {HTMLImageElement} */ image) =>
    !image.complete && rectOf(image).left < document.documentElement.scrollWidth;
  while (HAS_SCRIPTS && waiting.some(isLoading) && performance.now() < deadline && !isCancelled()) await nextFrame();
  return waiting.filter(isLoading).length;
}

function restoreScrolls() {
  unfolded?.scrolls.forEach(([element, left, top]) => element.scrollTo({left, top, behavior: 'instant'}));
}

export function foldPage() {
  unfolded?.animations.forEach(animation => animation.cancel());
  restoreScrolls();
  unfolded = undefined;
}
