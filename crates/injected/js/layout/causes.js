/* Why a person cannot see an element, or all of it. */

import {overhang} from '../base/geometry.js';
import {boxesOf, rectOf} from '../dom/boxes.js';
import {containersOf} from '../dom/clipping.js';
import {selectorOf} from '../dom/descriptions.js';
import {hitAt} from '../dom/hit-test.js';
import {matches} from '../dom/members.js';
import {isCutting, isScrolling, isTransparent, limitsOverflow} from '../dom/styles.js';
import {ancestry} from '../dom/tree.js';
import {isRendered} from '../dom/visibility.js';
import {hitQuality, pointsOn} from '../input/points.js';

/**
 * An element whose style is at fault, and the properties to look up.
 * @typedef {{kind: string, culprit: Element, properties: string[]}} Cause
 */

/** @type {Cause[]} */
let keptCauses = [];

/**
 * The values with which each property makes no stacking context.
 * @type {Record<string, string>}
 */
const NO_STACKING_CONTEXT = {
  transform: 'none',
  translate: 'none',
  scale: 'none',
  rotate: 'none',
  opacity: '1',
  filter: 'none',
  'backdrop-filter': 'none',
  perspective: 'none',
  'clip-path': 'none',
  isolation: 'auto',
  'mix-blend-mode': 'normal',
  'will-change': 'auto',
  contain: 'none',
};

/**
 * Short names for the element and its ancestors, and its box.
 * @param {Element} element
 */
export function styleLineage(element) {
  const {x, y, width, height} = rectOf(element);
  return {
    labels: ancestry(element).map(selectorOf),
    bounds: element.getClientRects().length ? [x, y, width, height] : null,
  };
}

/** @param {Element} element */
export function findHindrances(element) {
  const hidden = whyHidden(element);
  forgetCauses();
  return keepCauses(hidden ? [hidden] : [...whyClipped(element), ...whyCovered(element)], element);
}

/**
 * Gives each the index by which `culpritAt` finds its element.
 * @param {Cause[]} found
 * @param {Element} subject
 */
export function keepCauses(found, subject) {
  return found.map(it => ({
    kind: it.kind,
    properties: it.properties,
    isOwn: it.culprit === subject,
    index: keptCauses.push(it) - 1,
  }));
}

/**
 * @param {Element} _element
 * @param {number} index
 */
export function culpritAt(_element, index) {
  return keptCauses[index]?.culprit;
}

/**
 * @param {Element} element
 * @returns {Cause | undefined}
 */
function whyHidden(element) {
  const around = ancestry(element);
  const isOff = getComputedStyle(element).visibility !== 'visible';
  /** @type {[string, (style: CSSStyleDeclaration) => boolean][]} */
  const ways = [
    ['display', it => it.display === 'none'],
    ['content-visibility', it => it.contentVisibility === 'hidden'],
    ['opacity', isTransparent],
    ['visibility', it => isOff && it.visibility !== 'visible'],
  ];
  for (const [property, hides] of ways) {
    const culprit = around.findLast(each => hides(getComputedStyle(each)));
    if (culprit) return {kind: 'hidden', culprit, properties: [property]};
  }
  const details = isRendered(element) ? undefined : around.slice(1).find(each => matches(each, 'details:not([open])'));
  if (details) return {kind: 'folded', culprit: details, properties: []};
  return boxesOf(element).length
    ? undefined
    : {kind: 'empty', culprit: element, properties: ['width', 'height', 'transform', 'font-size']};
}

/**
 * @param {Element} element
 * @returns {Cause[]}
 */
function whyClipped(element) {
  const properties = ['overflow', 'width', 'height', 'max-width', 'max-height', 'white-space'];
  const ownExcess = {x: element.scrollWidth - element.clientWidth, y: element.scrollHeight - element.clientHeight};
  for (const {element: frame, style} of [{element, style: getComputedStyle(element)}, ...containersOf(element)]) {
    if (!limitsOverflow(style)) continue;
    const {x, y} = frame === element ? ownExcess : overhang(rectOf(element), rectOf(frame));
    if ((x > 1 && isCutting(style.overflowX)) || (y > 1 && isCutting(style.overflowY)))
      return [{kind: 'clipped', culprit: frame, properties}];
    // Scrolling brings it into that box.
    if (frame !== element && (x > 1 || y > 1) && [style.overflowX, style.overflowY].some(isScrolling)) break;
  }
  return [];
}

/**
 * @param {Element} element
 * @returns {Cause[]}
 */
function whyCovered(element) {
  const own = ancestry(element);
  const passing = own.findLast(each => getComputedStyle(each).pointerEvents === 'none');
  if (passing && getComputedStyle(element).pointerEvents === 'none')
    return [{kind: 'passedThrough', culprit: passing, properties: ['pointer-events']}];
  const inner = pointsOn(element).filter((_, at) => at % 5 < 3 && at < 15);
  const hit = inner
    .map(point => (hitQuality(element, point) ? null : hitAt(element, point)))
    .find(each => each && !own.includes(each));
  if (!hit) return [];
  const covering = ancestry(hit);
  const cover =
    covering.filter(each => !own.includes(each)).findLast(each => getComputedStyle(each).position !== 'static') ?? hit;
  return [{kind: 'covered', culprit: cover, properties: ['position', 'z-index']}, ...stackingTrap(element, hit)];
}

/**
 * The stacking context that keeps the element's z-index from lifting it over another.
 * @param {Element} element
 * @param {Element} cover
 * @returns {Cause[]}
 */
export function stackingTrap(element, cover) {
  const covering = ancestry(cover);
  const apart = ancestry(element).filter(each => !covering.includes(each));
  const raised = apart.findIndex(each => Number(getComputedStyle(each).zIndex) > 0);
  const trap = raised < 0 ? undefined : apart.slice(raised + 1).findLast(each => stackingProperties(each).length);
  return trap ? [{kind: 'stacked', culprit: trap, properties: stackingProperties(trap)}] : [];
}

/**
 * Those that make the element a stacking context.
 * @param {Element} element
 */
function stackingProperties(element) {
  const style = getComputedStyle(element);
  const own = Object.keys(NO_STACKING_CONTEXT).filter(
    name => style.getPropertyValue(name) !== NO_STACKING_CONTEXT[name],
  );
  return [
    ...own,
    ...(['fixed', 'sticky'].includes(style.position) ? ['position'] : style.zIndex === 'auto' ? [] : ['z-index']),
  ];
}

export function forgetCauses() {
  keptCauses = [];
}
