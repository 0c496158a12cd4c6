/* The boxes of a document in one pass, each with what clips and scrolls it. */

import {areaOf} from '../base/geometry.js';
import {rectOf} from '../dom/boxes.js';
import {clipsContent, isInTopLayer, viewportStyleSource} from '../dom/clipping.js';
import {flatChildren} from '../dom/flat-tree.js';
import {REPLACED_TAGS} from '../dom/kinds.js';
import {attributeOf, isElement, isText, matches, memberOf, tagOf} from '../dom/members.js';
import {holdsPosition, isConcealed, opacityOf} from '../dom/styles.js';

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
 * @property {Clipper} [withinFixed] For the root: the viewport as it clips fixed boxes, which no scrolling moves.
 */

/** Looking for a cause takes longer than finding the fault. */
export const MAX_EXPLAINED = 200;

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
    const isClosed = tagOf(part.element) === 'details' && attributeOf(part.element, 'open') === null;
    for (const child of isOpaque ? [] : flatChildren(part.element).reverse()) {
      if (isElement(child) && (!isClosed || tagOf(child) === 'summary')) left.push([child, part]);
      else if (isText(child) && !isClosed && /\S/.test(child.data)) part.texts.unshift(child);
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
  if (style.display === 'none') return null;
  const {position} = style;
  const box = rectOf(element);
  const around = parent && !isInTopLayer(element, position) ? clipperWithin(parent, position) : null;
  const isFaded = !!parent?.isFaded || isConcealed(style);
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
  };
  if (!parent) {
    part.within = viewportClipper(part);
    part.withinFixed = {...part.within, x: 'hidden', y: 'hidden'};
  } else if (clipsContent(element, style)) {
    const [left, top] = [box.left + memberOf(element, 'clientLeft'), box.top + memberOf(element, 'clientTop')];
    const [right, bottom] = [
      box.right - parseFloat(style.borderRightWidth),
      box.bottom - parseFloat(style.borderBottomWidth),
    ];
    part.within = {part, edges: {left, top, right, bottom}, x: style.overflowX, y: style.overflowY, outer: around};
  }
  return part;
}

/**
 * The nearest clipper of a child with this `position`. It follows `containersOf`, with the styles that are at hand.
 * @param {LayoutBox} parent
 * @param {string} position
 */
function clipperWithin(parent, position) {
  let holder = parent;
  while (holder.parent && !holdsPosition(holder.style, position)) {
    if (isInTopLayer(holder.element, holder.position)) return null;
    holder = holder.parent;
  }
  return (position === 'fixed' && holder.withinFixed) || holder.within;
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
 * The lines of its own text, without the spaces at the ends.
 * @param {LayoutBox} part
 */
export function textLinesOf(part) {
  const range = document.createRange();
  return part.texts.flatMap(text => {
    range.setStart(text, text.data.search(/\S/));
    range.setEnd(text, text.data.trimEnd().length);
    return [...range.getClientRects()].filter(areaOf);
  });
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
