/* The layout faults of a document, worst first, with those of one cause together. */

import {areaOf} from '../base/geometry.js';
import {describeElement} from '../dom/descriptions.js';
import {attributeOf, tagOf} from '../dom/members.js';
import {contains, elementOf} from '../dom/tree.js';
import {keepNode} from '../mirror/lookup.js';
import {forgetCauses, keepCauses} from './causes.js';
import {findClippedText} from './clipped-text.js';
import {findCovered} from './covers.js';
import {findOverflow} from './overflow.js';
import {remainderOf} from './overlap.js';
import {readScene} from './scene.js';

/** @import {Fault, LayoutBox} from './scene.js' */

const FAULT_KINDS = ['overflow', 'covered', 'overlap', 'clippedAcross', 'clippedDown', 'brokenImage'];

/**
 * @param {LayoutBox[]} scene
 * @returns {Fault[]}
 */
function findBrokenImages(scene) {
  const isBroken = (/** @type {Element} */ it) =>
    it instanceof HTMLImageElement &&
    it.complete &&
    !it.naturalWidth &&
    !!(it.getAttribute('src') || it.currentSrc) &&
    !it.naturalHeight;
  const shown = scene.filter(
    part => isBroken(part.element) && part.isSeen && areaOf(remainderOf(part.box, part.around, true)) > 16,
  );
  return shown.map(({element, box}) => ({
    kind: 'brokenImage',
    subject: element,
    pixels: Math.max(box.width, box.height),
    causes: [],
  }));
}

/**
 * @param {Node} scope Only what lies within it counts.
 * @param {number} limit
 */
export function findLayoutFaults(scope, limit) {
  const scene = readScene();
  const within = scene.find(part => part.element === elementOf(scope));
  forgetCauses();
  if (!within || !innerWidth || !innerHeight) return {isShown: false, count: 0, faults: []};
  const isInScope = (/** @type {Fault} */ {subject, other}) =>
    !within.parent || [subject, other].some(it => it && contains(within.element, it));
  const all = [findOverflow, findClippedText, findBrokenImages, findCovered]
    .flatMap(find => find(scene))
    .filter(isInScope);
  const rank = (/** @type {Fault} */ fault) => FAULT_KINDS.indexOf(fault.kind);
  all.sort((a, b) => rank(a) - rank(b) || (b.percent ?? b.pixels) - (a.percent ?? a.pixels));
  const source = (/** @type {Element} */ it) => (it instanceof HTMLImageElement ? it.currentSrc || it.src : '');
  // Elements of one tag and class are taken to share their rule.
  const look = (/** @type {Element} */ it) =>
    `${tagOf(it)} ${attributeOf(it, 'class') ?? attributeOf(it, 'id')} ${attributeOf(it, 'style')}`;
  const groups = [
    ...Map.groupBy(all, ({kind, subject, other, causes}) =>
      [kind, source(subject), look(other ?? causes[0]?.culprit ?? subject)].join(),
    ).values(),
  ];
  const faults = groups.slice(0, limit).map(group => {
    const {kind, subject, pixels, percent, other, pane, causes} = group.find(it => it.causes.length) ?? group[0];
    const kept = keepCauses(causes, subject);
    const scroller = pane && keepCauses([{kind: 'clipped', culprit: pane, properties: ['overflow-x']}], subject)[0];
    const alike = group.filter(it => it.subject !== subject);
    const others = alike.slice(0, 2).map(it => describeElement(it.subject));
    return {
      kind,
      node: keepNode(subject),
      element: describeElement(subject),
      pixels,
      percent,
      other: other && describeElement(other),
      source: source(subject).slice(0, 2000),
      alike: alike.length,
      others,
      causes: kept,
      scroller,
    };
  });
  return {isShown: true, count: groups.length, faults};
}
