/* The boxes of a document in one pass, each with what clips and scrolls it. */

import {intersection} from '../base/geometry.js';
import {rectOf} from '../dom/boxes.js';
import {viewportStyleSource} from '../dom/clipping.js';
import {flatChildren, shadowRootOf} from '../dom/flat-tree.js';
import {REPLACED_TAGS} from '../dom/kinds.js';
import {attributeOf, firstChildOf, isElement, isText, matches, memberOf, tagOf} from '../dom/members.js';
import {isScrolling} from '../dom/scrolling.js';

/** @import {Rect} from '../base/geometry.js' */
/** @import {Cause} from './causes.js' */

/**
 * @typedef {object} Fault
 * @property {string} kind
 * @property {Element} subject
 * @property {number} pixels
 * @property {number} [percent] How much of it is covered.
 * @property {Element} [other] What covers it.
 * @property {Element} [pane] The box that scrolls sideways, unless that is the page.
 * @property {Cause[]} causes
 */

/**
 * A box that cuts off or scrolls what sticks out of it.
 * @typedef {{part: LayoutBox, edges: Rect, x: string, y: string, outer: Clipper | null}} Clipper
 */

/**
 * @typedef {object} LayoutBox
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {string} position
 * @property {DOMRect} box
 * @property {LayoutBox | null} parent
 * @property {Text[]} texts Its own.
 * @property {number} order Its place in the scene. Its descendants follow, up to `last`.
 * @property {number} last
 * @property {boolean} isSeen It is neither hidden nor transparent, nor only for screen readers.
 * @property {boolean} isFaded It or an ancestor is transparent, or cut to nothing.
 * @property {Clipper | null} around The nearest that applies to its box.
 * @property {Clipper | null} within The nearest that applies to its content.
 * @property {Clipper | null} withinAbsolute
 * @property {Clipper | null} withinFixed
 */

/** Looking for a cause takes longer than finding the fault. */
export const MAX_EXPLAINED = 200;

const HIDING_CLIP = /^(rect\((0px|1px), (0px|1px), (0px|1px), (0px|1px)\)|inset\((50|100)%\))$/;

/** The rendered elements in document order. The first is the root, and its clipper the viewport. */
export function readScene() {
  /** @type {LayoutBox[]} */
  const scene = [];
  /** @type {[Element, LayoutBox | null][]} */
  const left = document.documentElement ? [[document.documentElement, null]] : [];
  for (let next; (next = left.pop());) {
    const part = readPart(next[0], next[1], scene.length);
    if (!part) continue;
    scene.push(part);
    const isOpaque =
      tagOf(part.element) === 'svg' || tagOf(part.element) === 'select' || part.style.contentVisibility === 'hidden';
    const isFolded = tagOf(part.element) === 'details' && attributeOf(part.element, 'open') === null;
    for (const child of isOpaque ? [] : flatChildren(part.element).reverse()) {
      if (isElement(child) && (!isFolded || tagOf(child) === 'summary')) left.push([child, part]);
      else if (isText(child) && !isFolded && /\S/.test(child.data)) part.texts.unshift(child);
    }
  }
  for (const {parent, last} of scene.toReversed()) if (parent) parent.last = Math.max(parent.last, last);
  return scene;
}

/**
 * @param {Element} element
 * @param {LayoutBox | null} parent
 * @param {number} order
 * @returns {LayoutBox | null}
 */
function readPart(element, parent, order) {
  const style = getComputedStyle(element);
  const {display, position} = style;
  if (display === 'none') return null;
  const box = rectOf(element);
  const isPlaced = position === 'absolute' || position === 'fixed';
  const around =
    !parent || (isPlaced && matches(element, ':modal, :popover-open'))
      ? null
      : position === 'fixed'
        ? parent.withinFixed
        : isPlaced
          ? parent.withinAbsolute
          : parent.within;
  const isFaded =
    !!parent?.isFaded ||
    Number(style.opacity) < 0.05 ||
    (isPlaced && (HIDING_CLIP.test(style.clip) || HIDING_CLIP.test(style.clipPath)));
  const isSeen = !isFaded && style.visibility === 'visible';
  /** @type {LayoutBox} */
  const part = {
    element,
    style,
    position,
    box,
    parent,
    texts: [],
    order,
    last: order,
    isSeen,
    isFaded,
    around,
    within: around,
    withinAbsolute: parent?.withinAbsolute ?? null,
    withinFixed: parent?.withinFixed ?? null,
  };
  if (!parent) {
    part.within = viewportClipper(part);
    part.withinFixed = {...part.within, x: 'hidden', y: 'hidden'};
  } else if (
    style.overflow !== 'visible' &&
    !/^(inline|contents|table-row.*)$/.test(display) &&
    element !== viewportStyleSource()
  ) {
    const [left, top] = [box.left + memberOf(element, 'clientLeft'), box.top + memberOf(element, 'clientTop')];
    const edges = {
      left,
      top,
      right: box.right - parseFloat(style.borderRightWidth),
      bottom: box.bottom - parseFloat(style.borderBottomWidth),
    };
    part.within = {part, edges, x: style.overflowX, y: style.overflowY, outer: around};
  }
  const holdsFixed =
    !!parent &&
    !!firstChildOf(shadowRootOf(element) ?? element) &&
    (style.transform !== 'none' || style.contain !== 'none');
  if (holdsFixed) part.withinFixed = part.within;
  if (holdsFixed || position !== 'static' || !parent) part.withinAbsolute = part.within;
  return part;
}

/**
 * @param {LayoutBox} root
 * @returns {Clipper}
 */
function viewportClipper(root) {
  const {overflowX, overflowY} = getComputedStyle(viewportStyleSource());
  const {clientWidth, clientHeight} = document.scrollingElement ?? root.element;
  const [x, y] = [overflowX, overflowY].map(it => (it === 'visible' ? 'auto' : it));
  return {part: root, edges: {left: 0, top: 0, right: clientWidth, bottom: clientHeight}, x, y, outer: null};
}

/**
 * @param {Rect} edges
 * @param {Clipper} clipper
 * @param {boolean} cutsX
 * @param {boolean} cutsY
 */
export function cutBy(edges, clipper, cutsX, cutsY) {
  const {left, right, top, bottom} = intersection(edges, clipper.edges);
  return {
    left: cutsX ? left : edges.left,
    right: cutsX ? right : edges.right,
    top: cutsY ? top : edges.top,
    bottom: cutsY ? bottom : edges.bottom,
  };
}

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
    edges = cutBy(edges, clipper, !isFreeX && clipper.x !== 'visible', !isFreeY && clipper.y !== 'visible');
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
export function partsUpFrom(part, isBeyond) {
  const all = [];
  for (let each = /** @type {LayoutBox | null} */ (part); each && !isBeyond(each); each = each.parent) all.push(each);
  return all;
}

/**
 * The lines of its own text, without the spaces at the ends.
 * @param {LayoutBox} part
 */
export function textLinesOf(part) {
  const range = document.createRange();
  return part.texts.flatMap(text => {
    range.setStart(text, text.data.search(/\S/));
    range.setEnd(text, text.data.trimEnd().length);
    return [...range.getClientRects()].filter(line => line.width > 0 && line.height > 0);
  });
}

/**
 * From 0 for a transparent colour to 1.
 * @param {string} colour As it is computed.
 */
export function opacityOf(colour) {
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

/**
 * Whether it hides what lies behind its box.
 * @param {LayoutBox} part
 */
export function isFilled({element, style}) {
  return (
    opacityOf(style.backgroundColor) > 0.5 ||
    style.backgroundImage !== 'none' ||
    (REPLACED_TAGS.has(tagOf(element)) && !matches(element, 'input, textarea, svg'))
  );
}
