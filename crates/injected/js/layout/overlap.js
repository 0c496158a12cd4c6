/* How the boxes of a scene hold, cut and overlap each other. It needs no DOM. */

import {areaOf, clipTo, intersection, sizeOf} from '../base/geometry.js';
import {isScrolling} from '../dom/styles.js';

/** @import {Rect} from '../base/geometry.js' */
/** @import {Shape} from './covers.js' */
/** @import {Clipper, LayoutBox} from './scene.js' */

/**
 * What the clippers leave of a box. The page's own scrolling is not counted.
 * @param {Rect} box
 * @param {Clipper | null} nearest
 * @param {boolean} isScrolledTo As it would be once it is scrolled into view.
 */
export function remainderOf(box, nearest, isScrolledTo) {
  let [edges, isFreeX, isFreeY] = [box, false, false];
  for (let clipper = nearest; clipper; clipper = clipper.outer) {
    const frees = isScrolledTo || !clipper.part.parent;
    isFreeX ||= frees && isScrolling(clipper.x);
    isFreeY ||= frees && isScrolling(clipper.y);
    edges = clipTo(edges, clipper.edges, !isFreeX && clipper.x !== 'visible', !isFreeY && clipper.y !== 'visible');
  }
  return edges;
}

/**
 * Whether `inner` is `outer` or lies within it.
 * @param {LayoutBox} outer
 * @param {LayoutBox} inner
 */
export function holdsPart(outer, inner) {
  return inner.order >= outer.order && inner.order <= outer.last;
}

/**
 * The part and its ancestors, short of the first for which `isBeyond` holds.
 * @param {LayoutBox} part
 * @param {(ancestor: LayoutBox) => boolean} isBeyond
 */
export function partsUpFrom(part, isBeyond = () => false) {
  const all = [];
  for (let each = /** @type {LayoutBox | null} */ (part); each && !isBeyond(each); each = each.parent) all.push(each);
  return all;
}

/**
 * @param {Shape} shape
 * @param {Shape} other
 */
export function sharedEdges(shape, other) {
  return shape.scroller === other.scroller
    ? intersection(shape.ink, other.ink)
    : intersection(shape.shown, other.shown);
}

/**
 * Whether so much of a control meets another shape that it is a fault. A badge on a corner, an icon within a field and
 * borders that are shared are all meant.
 * @param {Shape} shape
 * @param {Shape} other
 * @param {() => boolean} isOtherHollow Whether the other control is made to have things drawn within it.
 */
export function overlapsSeriously(shape, other, isOtherHollow) {
  const shared = sharedEdges(shape, other);
  const {width, height} = sizeOf(shared);
  if (width < 4 || height < 4) return false;
  const [share, otherShare] = [shape, other].map(it => areaOf(shared) / areaOf(it.ink));
  if (otherShare > 0.8 && share < 0.5) return false;
  if (other.isControl && share > 0.8 && otherShare < 0.5 && isOtherHollow()) return false;
  if (other.isClear) return share > 0.95;
  return other.isControl ? Math.max(share, otherShare) >= 0.15 : share >= 0.3;
}
