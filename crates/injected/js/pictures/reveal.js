/* Shows the content that a page keeps transparent, shrunk or turned away until it is scrolled to. */

import {rectOf} from '../dom/boxes.js';
import {attributeOf, matches} from '../dom/members.js';
import {isOutOfFlow} from '../dom/styles.js';
import {HAS_SCRIPTS, nextFrame, twoFrames} from '../dom/timing.js';
import {ancestry} from '../dom/tree.js';
import {isVeiled} from '../dom/visibility.js';

/**
 * The kinds of element that stayed hidden when they were scrolled to, such as a row's buttons that wait for a hover.
 * @type {Set<string>}
 */
const neverRevealed = new Set();

/**
 * The outermost elements that are hidden out of view, though they have content and take room in the flow.
 * @param {Element[]} elements
 */
export function veiledBlocks(elements) {
  const [MIN_WIDTH, MIN_HEIGHT, PICTURES] = [40, 10, 'img, svg, video, canvas, iframe'];
  return elements.filter(each => {
    if (!isVeiled(each) || neverRevealed.has(selectorKind(each)) || ancestry(each).slice(1).some(isVeiled))
      return false;
    const {top, bottom} = rectOf(each);
    const {width, height} =
      each instanceof HTMLElement ? {width: each.offsetWidth, height: each.offsetHeight} : rectOf(each);
    // A page mostly waits until a good part of the element is in view.
    const isAway = top > innerHeight * 0.7 || bottom < 0;
    const hasContent = each.textContent?.trim() || matches(each, PICTURES) || each.querySelector(PICTURES);
    return (
      isAway &&
      width >= MIN_WIDTH &&
      height >= MIN_HEIGHT &&
      hasContent &&
      !isOutOfFlow(getComputedStyle(each).position)
    );
  });
}

/** @param {Element} element */
function selectorKind(element) {
  return `${element.localName}.${attributeOf(element, 'class')}`;
}

/**
 * Scrolls to each block that may be waiting for that. Gives those that began to show, and how many there was no time for.
 * @param {Element[]} blocks
 * @param {() => boolean} isCancelled
 */
export async function revealBlocks(blocks, isCancelled) {
  const [MAX_TIME, MAX_DELAY, MAX_MISSES] = [6000, 350, 3];
  const deadline = performance.now() + MAX_TIME;
  const stirs = (/** @type {Element} */ each) =>
    !isVeiled(each) || each.getAnimations().some(({playState}) => playState === 'running');
  let [left, misses] = [HAS_SCRIPTS ? blocks : [], 0];
  /** @type {Element[]} */
  const revealed = [];
  while (left.length && misses < MAX_MISSES && performance.now() < deadline && !isCancelled()) {
    const [block] = left;
    block.scrollIntoView({block: rectOf(block).height > innerHeight / 2 ? 'start' : 'center', behavior: 'instant'});
    const patience = performance.now() + MAX_DELAY;
    do await nextFrame();
    while (!stirs(block) && performance.now() < patience);
    if (!stirs(block)) {
      neverRevealed.add(selectorKind(block));
      misses++;
    }
    const stirring = new Set(left.filter(stirs));
    revealed.push(...stirring);
    left = left.filter(each => !stirring.has(each) && !neverRevealed.has(selectorKind(each)));
  }
  return {revealed, unreached: misses < MAX_MISSES ? left.length : 0};
}

/**
 * Once the page is back where it was: waits for the blocks to fade in, and holds those that the page hides again.
 * @param {Element[]} revealed
 * @param {(element: Element, style: Keyframe) => void} hold
 */
export async function keepRevealed(revealed, hold) {
  const deadline = performance.now() + 1500;
  const opacities = () => revealed.map(each => getComputedStyle(each).opacity).join();
  const isFading = () =>
    revealed.some(each =>
      each
        .getAnimations()
        .some(
          ({playState, timeline, effect}) =>
            playState === 'running' &&
            timeline === document.timeline &&
            effect?.getComputedTiming().endTime !== Infinity,
        ),
    );
  for (
    let earlier = '';
    revealed.length && (earlier !== (earlier = opacities()) || isFading()) && performance.now() < deadline;
  )
    await twoFrames();
  const isFaint = (/** @type {Element} */ each) => isVeiled(each) || Number(getComputedStyle(each).opacity) < 0.3;
  for (const element of revealed.filter(isFaint))
    hold(element, {opacity: 1, visibility: 'visible', transform: 'none', translate: 'none', scale: 'none'});
}
