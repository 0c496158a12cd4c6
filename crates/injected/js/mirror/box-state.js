/* What an element's box says about whether it is seen. */

import {rectOf} from '../dom/boxes.js';
import {clippedSize, containersOf} from '../dom/clipping.js';
import {shadowRootOf} from '../dom/flat-tree.js';
import {attributeOf, firstChildOf, memberOf, tagOf} from '../dom/members.js';
import {isCutting, limitsOverflow} from '../dom/styles.js';
import {ancestry} from '../dom/tree.js';
import {withListeners} from './ids.js';
import {LOOK} from './look.js';

/** @import {Details} from './look.js' */

const SHAPE_TAGS = new Set(['circle', 'ellipse', 'line', 'path', 'polygon', 'polyline', 'rect']);

/**
 * Whether its box decides if it, or what it holds, is seen.
 * @param {Element} element
 * @param {number} look
 */
export function isMeasured(element, look) {
  if (look & LOOK.unrendered) return false;
  const tag = tagOf(element);
  if (SHAPE_TAGS.has(tag)) return isShapeOfItsOwn(element, look);
  const holdsSomething = tag === 'iframe' || firstChildOf(element) || shadowRootOf(element);
  const matters =
    look & (LOOK.absolute | LOOK.fixed | LOOK.displaced) ||
    (holdsSomething ? look & (LOOK.clipsX | LOOK.clipsY) : look & LOOK.pointer || withListeners.has(element));
  return !!matters && !(element instanceof SVGElement);
}

/**
 * Whether a shape may react by itself, rather than as a stroke of an icon.
 * @param {Element} shape
 * @param {number} look
 */
function isShapeOfItsOwn(shape, look) {
  const MAX_ICON_ELEMENTS = 4;
  const drawing = shape instanceof SVGElement ? shape.ownerSVGElement : null;
  if (!drawing || withListeners.has(shape) || shape.hasAttribute('tabindex') || shape.hasAttribute('role'))
    return !!drawing;
  return (
    !!(look & LOOK.pointer) &&
    (drawing.getElementsByTagName('*').length > MAX_ICON_ELEMENTS || getComputedStyle(drawing).cursor !== 'pointer')
  );
}

/**
 * @param {Element} element
 * @param {number} look
 * @param {Details} details
 */
export function boxState(element, look, details) {
  const box = rectOf(element);
  if (element instanceof SVGElement) return shapeState(element, box, details);
  let flags = box.width && box.height ? 0 : LOOK.empty;
  if (look & (LOOK.clipsX | LOOK.clipsY)) {
    const smallest = clippedSize(element, !!(look & LOOK.clipsX), !!(look & LOOK.clipsY));
    if (smallest <= 1) flags |= smallest ? LOOK.clippedAway : LOOK.collapsed;
  }
  if (!(look & (LOOK.absolute | LOOK.fixed | LOOK.displaced)) || !(element instanceof HTMLElement)) return flags;
  const isScaledAway = flags & LOOK.empty && memberOf(element, 'offsetWidth') && memberOf(element, 'offsetHeight');
  if (isScaledAway || (!(flags & LOOK.empty) && isOutOfReach(element, withOverflow(element, box, look), look)))
    flags |= LOOK.offScreen;
  if (!(look & (LOOK.absolute | LOOK.fixed))) return flags;
  const parent = memberOf(element, 'parentElement');
  const kind = (/** @type {Element | null} */ each) =>
    each && `${tagOf(each)} ${attributeOf(each, 'class')?.split(' ', 1)[0] ?? ''}`;
  if (
    parent &&
    [memberOf(element, 'previousElementSibling'), memberOf(element, 'nextElementSibling')]
      .map(kind)
      .includes(kind(element))
  ) {
    details.top = Math.round(box.top - rectOf(parent).top + memberOf(parent, 'scrollTop'));
  }
  return flags;
}

/**
 * The box with the content that sticks out of it, as slides do out of their track.
 * @param {HTMLElement} element
 * @param {DOMRect} box
 * @param {number} look
 */
function withOverflow(element, box, look) {
  if (look & LOOK.clipsX || (box.right > 0 && box.bottom > 0)) return box;
  return new DOMRect(
    box.x,
    box.y,
    Math.max(box.width, memberOf(element, 'scrollWidth')),
    Math.max(box.height, memberOf(element, 'scrollHeight')),
  );
}

/**
 * Whether the child of a shifted track lies to the side of the window that the track is seen through.
 * @param {Element} slide
 */
export function liesAside(slide) {
  const aroundTrack = containersOf(slide).drop(1).take(2);
  const frame = aroundTrack.find(({style}) => style.overflowX !== 'visible' && limitsOverflow(style));
  if (!frame || !isCutting(frame.style.overflowX)) return false;
  const [box, view] = [rectOf(slide), rectOf(frame.element)];
  const right = box.left + Math.max(box.width, memberOf(slide, 'scrollWidth'));
  return box.width > 1 && (right <= view.left + 1 || box.left >= view.right - 1);
}

/**
 * Whether the box lies where no scrolling leads.
 * @param {HTMLElement} element
 * @param {DOMRect} box
 * @param {number} look
 */
function isOutOfReach(element, box, look) {
  const isBefore = box.right <= 0 || box.bottom <= 0;
  if (look & LOOK.fixed && !memberOf(element, 'offsetParent'))
    return innerWidth > 0 && (isBefore || box.left >= innerWidth || box.top >= innerHeight);
  if (!isBefore) return false;
  const around = ancestry(element).slice(1);
  const scrolled = (/** @type {'scrollLeft' | 'scrollTop'} */ side) =>
    around.reduce((sum, each) => sum + memberOf(each, side), 0);
  // Where text runs from the right, scrolling leads to the left.
  const reach =
    getComputedStyle(element).direction === 'rtl'
      ? Math.max(...around.map(each => each.scrollWidth - each.clientWidth))
      : 0;
  return box.right + scrolled('scrollLeft') + reach <= 0 || box.bottom + scrolled('scrollTop') <= 0;
}

/**
 * Notes the colour of a shape and the place of its middle in the drawing, unless that is only an icon.
 * @param {SVGElement} shape
 * @param {DOMRect} box
 * @param {Details} details
 */
function shapeState(shape, box, details) {
  const MAX_ICON_SIDE = 64;
  const drawing = shape.ownerSVGElement?.getBoundingClientRect();
  if (drawing && Math.max(drawing.width, drawing.height) > MAX_ICON_SIDE) {
    const {fill, stroke} = getComputedStyle(shape);
    const colour =
      /^rgba?\((\d+), (\d+), (\d+)/
        .exec(fill === 'none' ? stroke : fill)
        ?.slice(1)
        .map(Number) ?? [];
    details.shape = {
      colour,
      x: Math.round(box.x + box.width / 2 - drawing.x),
      y: Math.round(box.y + box.height / 2 - drawing.y),
    };
  }
  return box.width || box.height ? 0 : LOOK.empty;
}
