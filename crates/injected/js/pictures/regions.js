/* For a comparison of pictures: which elements lie in a region. */

import {areaOf, centerOf, intersection, sharedArea} from '../base/geometry.js';
import {describeElement} from '../dom/descriptions.js';
import {deepElementAt} from '../dom/hit-test.js';
import {REPLACED_TAGS, TARGETS} from '../dom/kinds.js';
import {matches, tagOf} from '../dom/members.js';
import {opacityOf} from '../dom/styles.js';
import {contains} from '../dom/tree.js';
import {partsUpFrom, remainderOf} from '../layout/overlap.js';
import {isFilled, readScene, textLinesOf} from '../layout/scene.js';
import {keepNode} from '../mirror/lookup.js';

/** @import {Bounds, Rect} from '../base/geometry.js' */
/** @import {LayoutBox} from '../layout/scene.js' */

/**
 * For each box, the few elements that it is about, and how many more there are.
 * @param {Bounds[]} regions
 */
export function elementsInRegions(regions) {
  const MAX_NAMED = 3;
  const scene = readScene().filter(part => part.isSeen && areaOf(part.box) > 0);
  return regions.map(([left, top, width, height]) => {
    const found = partsIn(scene, {left, top, right: left + width, bottom: top + height});
    const elements = [
      ...new Set(
        found.map(
          part =>
            partsUpFrom(part)
              .slice(0, 3)
              .find(it => matches(it.element, TARGETS)) ?? part,
        ),
      ),
    ];
    return {
      named: elements.slice(0, MAX_NAMED).map(({element}) => [keepNode(element), describeElement(element)]),
      more: Math.max(elements.length - MAX_NAMED, 0),
    };
  });
}

/**
 * The element whose box the region is, or else the texts and pictures in it, or else the smallest box around it.
 * @param {LayoutBox[]} scene
 * @param {Rect} region
 */
function partsIn(scene, region) {
  const shared = (/** @type {Rect} */ box) => sharedArea(box, region);
  const shownBox = (/** @type {LayoutBox} */ part) => remainderOf(part.box, part.around, false);
  const met = scene.filter(part => shared(part.box) > 0 && shared(shownBox(part)) > 0);
  const isOnTop = (/** @type {LayoutBox} */ {element, box}) => {
    const {x, y} = centerOf(intersection(box, region));
    const hit = deepElementAt(x, y);
    return (
      !hit || contains(element, hit) || contains(hit, element) || opacityOf(getComputedStyle(hit).backgroundColor) < 1
    );
  };
  const fit = (/** @type {LayoutBox} */ part) =>
    shared(shownBox(part)) / Math.max(areaOf(shownBox(part)), areaOf(region));
  const isDrawn = (/** @type {LayoutBox} */ part) =>
    isFilled(part) ||
    REPLACED_TAGS.has(tagOf(part.element)) ||
    part.style.boxShadow !== 'none' ||
    part.style.borderStyle !== 'none' ||
    opacityOf(part.style.backgroundColor) > 0;
  const [own] = met
    .filter(part => fit(part) > 0.7 && isDrawn(part))
    .toReversed()
    .sort((a, b) => fit(b) - fit(a));
  if (own) return [own];
  const holds = (/** @type {Rect} */ box) => shared(box) > 0.3 * Math.min(areaOf(box), areaOf(region));
  const leaves = met.filter(part =>
    REPLACED_TAGS.has(tagOf(part.element)) ? holds(part.box) : textLinesOf(part).some(holds),
  );
  const seen = leaves.filter((part, at) => at >= 20 || isOnTop(part));
  return seen.length ? seen : met.filter(part => shared(part.box) >= 0.8 * areaOf(region)).slice(-1);
}
