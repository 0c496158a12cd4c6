/* For a comparison of pictures: what moves by itself. */

import {areaOf, boundsOf, inflate, sharedArea, union} from '../base/geometry.js';
import {rectOf} from '../dom/boxes.js';
import {selectorOf} from '../dom/descriptions.js';
import {REPLACED_TAGS} from '../dom/kinds.js';
import {attributeOf, matches, tagOf} from '../dom/members.js';
import {HAS_SCRIPTS, nextFrame} from '../dom/timing.js';
import {ancestry, deepElements, flatParent, openRoots} from '../dom/tree.js';
import {readScene, textLinesOf} from '../layout/scene.js';

/** @import {Bounds, Rect} from '../base/geometry.js' */
/** @import {LayoutBox} from '../layout/scene.js' */

/** @type {{counts: Map<Element, number>, observer: MutationObserver} | undefined} */
let restyling;

/** Lets the animations that end soon do so, and begins to count how often scripts restyle each element. */
export async function awaitStillness() {
  const deadline = performance.now() + 1000;
  /** @param {Animation} animation */
  const endsSoon = ({playState, effect, currentTime, playbackRate}) =>
    playState === 'running' &&
    (Number(effect?.getComputedTiming().endTime) - Number(currentTime)) / playbackRate < deadline - performance.now();
  while (HAS_SCRIPTS && performance.now() < deadline && document.getAnimations().some(endsSoon)) await nextFrame();
  endRestyleCount();
  if (!HAS_SCRIPTS) return;
  /** @type {Map<Element, number>} */
  const counts = new Map();
  const observer = new MutationObserver(records =>
    new Set(records.map(it => it.target)).forEach(
      it => it instanceof Element && counts.set(it, (counts.get(it) ?? 0) + 1),
    ),
  );
  observer.observe(document, {
    subtree: true,
    attributeFilter: ['style', 'transform', 'd', 'cx', 'cy', 'x', 'y', 'points', 'stroke-dashoffset'],
  });
  restyling = {counts, observer};
}

export function endRestyleCount() {
  restyling?.observer.disconnect();
  restyling = undefined;
}

/**
 * The box that the element passes through in one round of an animation.
 * @param {Animation} animation
 * @param {Element} element
 */
function sweptBox(animation, element) {
  const SAMPLES = 16;
  const {startTime, effect} = animation;
  const {duration, delay} = effect?.getComputedTiming() ?? {};
  /** @type {Rect[]} */
  const boxes = [rectOf(element)];
  for (let at = 0; startTime !== null && animation.timeline === document.timeline && at <= SAMPLES; at++) {
    animation.currentTime = Number(delay) + Number(duration) * Math.min(at / SAMPLES, 0.9999);
    boxes.push(rectOf(element));
  }
  if (boxes.length > 1) animation.startTime = startTime;
  return boxes.reduce(union);
}

/** What is animated, what may be, and where a caret can stand. */
export function findRestless() {
  const [MAX_ELEMENTS, MARGIN] = [100, 3];
  const elements = [...deepElements(document)];
  const running = openRoots()
    .flatMap(root => root.getAnimations())
    .filter(it => it.playState === 'running' && it.timeline === document.timeline);
  /** @type {(element: Element, box?: Rect) => {element: string, bounds: Bounds}} */
  const entry = (element, box = rectOf(element)) => ({
    element: `<${selectorOf(element)}>`,
    bounds: boundsOf(inflate(box, MARGIN)),
  });
  const animated = running
    .slice(0, MAX_ELEMENTS)
    .flatMap(it =>
      it.effect instanceof KeyframeEffect && it.effect.target
        ? entry(it.effect.target, sweptBox(it, it.effect.target))
        : [],
    );
  const scripted = [...(restyling?.counts ?? [])]
    .filter(([, count]) => count > 1)
    .slice(0, MAX_ELEMENTS)
    .map(([element]) => {
      // Nothing tells where a script will move it next, so its parent stands for that, unless that is much of the page.
      const around = rectOf(flatParent(element) ?? element);
      return areaOf(around) > 0 && areaOf(around) < (innerWidth * innerHeight) / 4
        ? [entry(element), entry(element, around)]
        : [entry(element)];
    });
  const plays = (/** @type {Element} */ it) =>
    it instanceof HTMLVideoElement
      ? !it.paused
      : matches(it, 'marquee, progress:indeterminate, svg:has(animate, animateTransform, animateMotion)');
  const mayPlay = (/** @type {Element} */ it) =>
    tagOf(it) === 'canvas' ||
    (it instanceof HTMLImageElement &&
      /\.(gif|webp|apng|avif|svg)\b|^data:image\/(gif|webp|apng|svg)/.test(it.currentSrc.slice(0, 2000)));
  const candidates = elements.filter(
    it => REPLACED_TAGS.has(tagOf(it)) || tagOf(it) === 'marquee' || attributeOf(it, 'contenteditable') !== null,
  );
  const fields = candidates
    .filter(it => matches(it, ':read-write'))
    .map(it => ({bounds: boundsOf(rectOf(it)), caretHeight: parseFloat(getComputedStyle(it).fontSize) * 0.95}));
  const scenery = [
    ...running.flatMap(sceneryOf),
    ...candidates.filter(it => mayPlay(it) || (it instanceof HTMLVideoElement && !it.paused)),
  ];
  const movers = new Set([
    ...running
      .filter(it => !sceneryOf(it).length)
      .flatMap(it => (it.effect instanceof KeyframeEffect ? (it.effect.target ?? []) : [])),
    ...(restyling?.counts.keys() ?? []),
  ]);
  return {
    moving: [...animated, ...scripted.flat(), ...candidates.filter(plays).map(it => entry(it))],
    mayMove: candidates.filter(mayPlay).map(it => entry(it)),
    fields,
    texts: textsOver(scenery.slice(0, MAX_ELEMENTS), movers),
  };
}

/**
 * The animation's element, if only its ornament or its background moves, and its content stands still.
 * @param {Animation} animation
 */
function sceneryOf({effect}) {
  if (!(effect instanceof KeyframeEffect) || !effect.target) return [];
  const isAround = (/** @type {string} */ key) =>
    /^(background|border.*Color|outline|boxShadow|offset$|computedOffset|easing|composite)/.test(key);
  return effect.pseudoElement || effect.getKeyframes().flatMap(Object.keys).every(isAround) ? [effect.target] : [];
}

/**
 * @param {Element[]} scenery
 * @param {Set<Element>} movers
 */
function textsOver(scenery, movers) {
  const boxes = scenery.map(rectOf);
  const isOver = (/** @type {LayoutBox} */ part) =>
    part.isSeen &&
    part.texts.length > 0 &&
    boxes.some(box => sharedArea(box, part.box) > 0) &&
    !ancestry(part.element).some(it => movers.has(it));
  return boxes.length ? readScene().filter(isOver).slice(0, 1000).flatMap(textLinesOf).map(boundsOf) : [];
}
