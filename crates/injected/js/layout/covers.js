/* Controls that lie under something, or on each other. Boxes give the suspects, and a hit test the verdict. */

import {areaOf, centerOf, clamp, intersection, sharedArea, translate} from '../base/geometry.js';
import {rectOf, rectOfContents} from '../dom/boxes.js';
import {selectorOf} from '../dom/descriptions.js';
import {REPLACED_TAGS, TARGETS} from '../dom/kinds.js';
import {matches, tagOf} from '../dom/members.js';
import {keepScroll} from '../dom/scrolling.js';
import {isOutOfFlow, isScrolling} from '../dom/styles.js';
import {ancestry, contains, treeOf} from '../dom/tree.js';
import {stackingTrap} from './causes.js';
import {isPopup} from './layers.js';
import {holdsPart, overlapsSeriously, partsUpFrom, remainderOf, sharedEdges} from './overlap.js';
import {MAX_EXPLAINED, isFilled, textLinesOf} from './scene.js';

/** @import {Rect} from '../base/geometry.js' */
/** @import {Cause} from './causes.js' */
/** @import {Clipper, Fault, LayoutBox} from './scene.js' */

/** @typedef {{part: LayoutBox, ink: Rect, shown: Rect, scroller: Clipper | null, isControl: boolean, isClear: boolean, isPinned: boolean, isScrolled?: boolean}} Shape */

const BAND_HEIGHT = 64;
const MAX_HIT_TESTS = 60;

/**
 * What a person sees of it, in one box for each line. The padding of a plain link is not seen.
 * @param {LayoutBox} part
 * @param {LayoutBox[]} scene
 * @returns {Shape[]}
 */
function shapesOf(part, scene) {
  const {element, style, box, position, parent} = part;
  const isGhost = part.isFaded && position === 'fixed' && style.visibility === 'visible' && !matches(element, TARGETS);
  if (!(part.isSeen || isGhost) || !parent || box.width < 3 || box.height < 3) return [];
  const isControl = matches(element, TARGETS);
  const hasFace =
    (!isGhost && isFilled(part)) ||
    (isControl && (REPLACED_TAGS.has(tagOf(element)) || parseFloat(style.borderTopWidth) > 0));
  const isClear = isGhost || (!hasFace && !isControl && !part.texts.length);
  const isEmpty = () =>
    part.last - part.order < 20 &&
    scene.slice(part.order + 1, part.last + 1).every(it => !it.isSeen || !areaOf(it.box));
  if (isClear && !isGhost && !(isOutOfFlow(position) && isEmpty())) return [];
  const content = () =>
    isControl && part.last > part.order ? [intersection(box, rectOfContents(element))] : textLinesOf(part);
  const boxes =
    style.display === 'inline' && !REPLACED_TAGS.has(tagOf(element))
      ? [...element.getClientRects()]
      : hasFace || isClear
        ? [box]
        : content();
  let scroller = part.around;
  while (scroller && !isScrolling(scroller.x) && !isScrolling(scroller.y)) scroller = scroller.outer;
  let outermost = part.around;
  while (outermost?.outer) outermost = outermost.outer;
  const isPinned = !outermost || outermost === scene[0].withinFixed;
  const clipper = hasFace || isClear ? part.around : part.within;
  return boxes
    .slice(0, 50)
    .map(each => ({
      part,
      ink: remainderOf(each, clipper, true),
      shown: remainderOf(each, clipper, false),
      scroller,
      isControl,
      isClear,
      isPinned,
    }))
    .filter(it => areaOf(it.ink) > 9);
}

/**
 * Pairs of a control and another shape that meet. Only shapes in the same band of the page are compared.
 * @param {LayoutBox[]} scene
 * @returns {Generator<[Shape, Shape]>}
 */
function* overlappingPairs(scene) {
  /** @type {Map<number, Shape[]>} */
  const bands = new Map();
  const own = scene.flatMap(part => shapesOf(part, scene));
  // What is pinned covers the page for good only where that is scrolled to one of its ends.
  const {scrollTop, scrollHeight, clientHeight} = document.scrollingElement ?? scene[0].element;

  const ends = [-scrollTop, scrollHeight - clientHeight - scrollTop].flatMap(y =>
    own
      .filter(it => it.isPinned)
      .map(it => ({...it, ink: translate(it.ink, {x: 0, y}), shown: translate(it.shown, {x: 0, y}), isScrolled: true})),
  );
  const shapes = [...own, ...ends];
  /** @type {(shape: Shape, other: Shape) => boolean} */
  const canMeet = (shape, other) =>
    (shape.isPinned ? !other.isScrolled : !other.isPinned || !!other.isScrolled) &&
    !holdsPart(other.part, shape.part) &&
    !holdsPart(shape.part, other.part);
  const bandOf = (/** @type {number} */ y) => Math.floor(clamp(y, -2e6, 2e6) / BAND_HEIGHT);
  for (const shape of shapes) {
    for (let band = bandOf(shape.ink.top); band <= bandOf(shape.ink.bottom); band++)
      if (!bands.get(band)?.push(shape)) bands.set(band, [shape]);
  }
  for (const shape of own.filter(it => it.isControl)) {
    const near = new Set(
      [shape.ink.top, (shape.ink.top + shape.ink.bottom) / 2, shape.ink.bottom].flatMap(
        y => bands.get(bandOf(y)) ?? [],
      ),
    );
    for (const other of near) if (canMeet(shape, other) && isSerious(shape, other)) yield [shape, other];
  }
}

/**
 * @param {Shape} shape
 * @param {Shape} other
 */
function isSerious(shape, other) {
  return overlapsSeriously(shape, other, () => tagOf(other.part.element) !== 'button' && !isFilled(other.part));
}

/**
 * @param {LayoutBox[]} scene
 * @param {Shape} shape
 * @param {Shape} other
 * @param {(layer: LayoutBox) => boolean} floats
 */
function isMeantToCover(scene, shape, other, floats) {
  const [own, covering] = [
    [shape, other],
    [other, shape],
  ].map(([a, b]) => partsUpFrom(a.part, it => holdsPart(it, b.part)));
  const isLabel = ancestry(other.part.element).some(
    element => element instanceof HTMLLabelElement && (element.control === shape.part.element || !element.control),
  );
  const isRound = (/** @type {Shape} */ {part}) =>
    scene
      .slice(part.order, part.order + 2)
      .some(
        it => it.style.borderTopLeftRadius === '50%' || parseFloat(it.style.borderTopLeftRadius) >= it.box.width / 2,
      );
  const isSamePlace = (/** @type {LayoutBox} */ a, /** @type {LayoutBox} */ b) =>
    sharedArea(a.box, b.box) > 0.9 * Math.max(areaOf(a.box), areaOf(b.box));
  // Pages of a stack, such as tabs or slides, share their place.
  const isStacked = own.slice(1).some(a => covering.some(b => b.last > b.order && isSamePlace(a, b)));
  // A widget draws its value over its own field.
  const isFace =
    !other.isControl &&
    matches(shape.part.element, 'input, select, textarea') &&
    own.length <= 3 &&
    (!isFilled(other.part) || !isFilled(shape.part));
  const isIdle =
    other.isClear &&
    (other.part.style.cursor !== 'auto' ||
      covering.some(it => matches(it.element, TARGETS)) ||
      matches(shape.part.element, ':disabled, [aria-disabled=true]'));
  const isTransient = covering.some(it => it.element.getAnimations().length > 0);
  return (
    covering.some(floats) ||
    isLabel ||
    isStacked ||
    isFace ||
    isIdle ||
    isTransient ||
    (isRound(shape) && isRound(other))
  );
}

/**
 * Whether the other lies on top wherever the control is scrolled to. The caller puts the scroll positions back.
 * @param {Shape} shape
 * @param {Shape} other
 */
function staysCovered({part, ink}, other) {
  const middle = centerOf(intersection(ink, other.ink));
  const [x, y] = [middle.x - part.box.left, middle.y - part.box.top];
  /** @type {ScrollLogicalPosition[][]} */
  const places = [
    ['center', 'center'],
    ['start', 'center'],
    ['end', 'center'],
    ['center', 'start'],
    ['center', 'end'],
  ];
  const verdicts = places.map(([block, inline]) => {
    part.element.scrollIntoView({block, inline, behavior: 'instant'});
    const {left, top} = rectOf(part.element);
    const stack = treeOf(part.element).elementsFromPoint(left + x, top + y);
    const [own, cover] = [part, other.part].map(it =>
      stack.findIndex(each => each === it.element || (each.shadowRoot && contains(each, it.element))),
    );
    // Behind a backdrop nothing counts.
    return own < 0
      ? 'unknown'
      : cover >= 0 && cover < own && !stack.slice(0, cover).some(each => matches(each, ':modal'))
        ? 'covered'
        : 'clear';
  });
  return verdicts.includes('covered') && !verdicts.includes('clear');
}

/**
 * @param {LayoutBox[]} scene
 * @returns {Fault[]}
 */
export function findCovered(scene) {
  /** @type {Map<LayoutBox, boolean>} */
  const popups = new Map();
  const floats = (/** @type {LayoutBox} */ layer) =>
    popups.get(layer) ?? !!popups.set(layer, isPopup(scene, layer)).get(layer);
  const suspects = [...overlappingPairs(scene)].filter(
    ([shape, other]) => !isMeantToCover(scene, shape, other, floats),
  );
  const layerOf = (/** @type {Shape} */ of, /** @type {Shape} */ beside) =>
    partsUpFrom(of.part, it => holdsPart(it, beside.part)).findLast(it => it.position !== 'static') ?? of.part;
  const likeness = (/** @type {[Shape, Shape]} */ [shape, other]) =>
    `${selectorOf(shape.part.element)} ${selectorOf(other.part.element)} ${Math.round(shape.ink.left)} ${Math.round(areaOf(sharedEdges(shape, other)))}`;
  const restore = keepScroll(scene.map(part => part.element));
  /** @type {Map<Element, Fault>} */
  const faults = new Map();
  // The rows of a list share their verdict.
  for (const alike of [...Map.groupBy(suspects, likeness).values()].slice(0, MAX_HIT_TESTS)) {
    for (const [shape, other] of staysCovered(...alike[0]) ? alike : []) {
      const [subject, shared] = [shape.part.element, sharedEdges(shape, other)];
      const pixels = Math.min(shared.right - shared.left, shared.bottom - shared.top);
      const percent = Math.min(100, (100 * areaOf(shared)) / areaOf(shape.ink));
      if (percent <= (faults.get(subject)?.percent ?? 0)) continue;
      const causes = faults.size < MAX_EXPLAINED ? whyUnder(subject, layerOf(other, shape).element, other) : [];
      faults.set(subject, {
        kind: other.isControl && percent < 95 ? 'overlap' : 'covered',
        subject,
        pixels,
        percent,
        other: other.part.element,
        causes,
      });
    }
  }
  restore();
  return [...faults.values()];
}

/**
 * @param {Element} subject
 * @param {Element} layer
 * @param {Shape} other
 * @returns {Cause[]}
 */
function whyUnder(subject, layer, other) {
  const trap = stackingTrap(subject, other.part.element);
  const offsets = ['top', 'right', 'bottom', 'left', 'transform', 'translate'];
  const pulls = (/** @type {Element} */ it) =>
    ['top', 'right', 'bottom', 'left']
      .map(side => `margin-${side}`)
      .filter(name => parseFloat(getComputedStyle(it).getPropertyValue(name)) < 0);
  const isPlaced = (/** @type {Element} */ it) => getComputedStyle(it).position !== 'static' || pulls(it).length > 0;
  const cover = {
    kind: other.isClear ? 'coveredUnseen' : 'covered',
    culprit: layer,
    properties: ['position', 'z-index', ...(trap.length ? [] : [...offsets, ...pulls(layer)])],
  };
  const own =
    !trap.length && !isPlaced(layer) && isPlaced(subject)
      ? [{kind: 'placed', culprit: subject, properties: ['position', 'z-index', ...offsets, ...pulls(subject)]}]
      : [];
  return [...trap, cover, ...own];
}
