/* Which text is cut off. */

import {areaOf, clipTo, overhang} from '../base/geometry.js';
import {normalizeSpace} from '../base/text.js';
import {viewportStyleSource} from '../dom/clipping.js';
import {CONTROLS} from '../dom/kinds.js';
import {attributeOf, matches, memberOf, tagOf} from '../dom/members.js';
import {isScrolling, opacityOf} from '../dom/styles.js';
import {isBackdrop, isPlacedByScript} from './layers.js';
import {holdsPart, partsUpFrom, remainderOf} from './overlap.js';
import {textLinesOf} from './scene.js';

/** @import {Rect} from '../base/geometry.js' */
/** @import {Clipper, Fault, LayoutBox} from './scene.js' */

/**
 * Text of which a part shows and a part is cut off. What is hidden whole, as a slide or a folded panel is, is no fault.
 * @param {LayoutBox[]} scene
 * @returns {Fault[]}
 */
export function findClippedText(scene) {
  /** @type {Map<Clipper, boolean>} */
  const deliberate = new Map();
  return scene.flatMap(part => {
    const cut = part.texts.length && part.isSeen && mayBeCut(part) ? cutOf(part) : null;
    if (!cut || opacityOf(part.style.color) === 0) return [];
    const {clipper, pixels, isSideways} = cut;
    if (!deliberate.has(clipper)) deliberate.set(clipper, clipsOnPurpose(scene, clipper, isSideways));
    const between = partsUpFrom(part, it => it === clipper.part);
    const isMoved = between.some(it => isShifted(it) && !(isSideways && isCentred(it))) && !between.some(isOpenMenu);
    if (deliberate.get(clipper) || isMoved) return [];
    const culprit = clipper.part.parent ? clipper.part.element : viewportStyleSource();
    const pinned = clipper === scene[0].withinFixed ? partsUpFrom(part).find(it => it.position === 'fixed') : undefined;
    const size = isSideways ? ['width', 'max-width', 'flex-basis'] : ['height', 'max-height'];
    const causes = pinned
      ? [{kind: 'placed', culprit: pinned.element, properties: ['position', ...size, 'min-width']}]
      : [
          {
            kind: 'clipped',
            culprit,
            properties: [...size, isSideways ? 'overflow-x' : 'overflow-y', ...(isSideways ? ['white-space'] : [])],
          },
        ];
    return {kind: isSideways ? 'clippedAcross' : 'clippedDown', subject: part.element, pixels, causes};
  });
}

/**
 * Measuring lines is slow, and most text lies in a box that nothing cuts.
 * @param {LayoutBox} part
 */
function mayBeCut({element, box, within}) {
  const content = {
    left: box.left,
    top: box.top,
    right: Math.max(box.right, box.left + element.scrollWidth),
    bottom: Math.max(box.bottom, box.top + element.scrollHeight),
  };
  const {x, y} = overhang(content, remainderOf(content, within, true));
  return x > 1 || y > 1;
}

/**
 * The nearest box that cuts its text without saying so by an ellipsis.
 * @param {LayoutBox} part
 */
function cutOf(part) {
  const size = parseFloat(part.style.fontSize);
  /** @type {Rect[]} */
  let lines = textLinesOf(part);
  if (!lines.some(line => areaOf(remainderOf(line, part.within, true)) > size * 2)) return null;
  for (let [clipper, isFreeX, isFreeY] = [part.within, false, false]; clipper; clipper = clipper.outer) {
    const {
      edges,
      x,
      y,
      part: {style},
    } = clipper;
    isFreeX ||= isScrolling(x);
    isFreeY ||= isScrolling(y);
    const [cutsX, cutsY] = [!isFreeX && x !== 'visible', !isFreeY && y !== 'visible'];
    const most = (/** @type {(line: Rect) => number} */ measure) =>
      lines.reduce((all, line) => Math.max(all, measure(line)), 0);
    const across = cutsX ? most(line => overhang(line, edges).x) : 0;
    const down = cutsY ? most(line => overhang(line, edges).y) : 0;
    const hasEllipsis = style.textOverflow !== 'clip' && !/flex|grid/.test(style.display);
    if (across > Math.max(3, size * 0.3) && !hasEllipsis) return {clipper, pixels: across, isSideways: true};
    // A line's box is higher than its letters.
    if (down > size * 0.45 && style.webkitLineClamp === 'none') return {clipper, pixels: down, isSideways: false};
    lines = lines.map(line => clipTo(line, edges, cutsX, cutsY)).filter(areaOf);
  }
  return null;
}

/**
 * A transform puts a menu in its place, and does not move it on.
 * @param {LayoutBox} part
 */
function isOpenMenu({element, position}) {
  const before = memberOf(element, 'previousElementSibling');
  return (
    position === 'absolute' &&
    (matches(element, '[role=menu], [role=listbox]') || (!!before && matches(before, '[aria-expanded=true]')))
  );
}

/**
 * Whether its transform only takes back half of its width, as that of a dialog at `left: 50%` does.
 * @param {LayoutBox} part
 */
function isCentred({element, position, style, box}) {
  const shift = new DOMMatrix(style.transform).e + (style.translate.startsWith('-50%') ? -box.width / 2 : 0);
  return position === 'fixed' && Math.abs(shift + box.width / 2) < 1 && element.getAnimations().length === 0;
}

/**
 * Whether a script or an animation moves it, as it does a carousel's track, a ticker, a map or an editor's lines.
 * @param {LayoutBox} part
 */
function isShifted(part) {
  const MAX_PANELS = 8;
  const {element, style, parent} = part;
  // A script lays out a few panels so that they fit. Many, or one that begins outside, are content that it moves.
  const isMoved =
    isPlacedByScript(part) &&
    (parseFloat(style.left) < 0 || parseFloat(style.top) < 0 || (parent?.element.childElementCount ?? 0) > MAX_PANELS);
  const isTrack =
    element.childElementCount > 1 && /transform|translate|left/.test(style.transitionProperty + style.willChange);
  return (
    isMoved || isTrack || style.transform !== 'none' || style.translate !== 'none' || element.getAnimations().length > 0
  );
}

/**
 * Whether the box fades its content out, is scrolled by a script, or has a control that opens it.
 * @param {LayoutBox[]} scene
 * @param {Clipper} clipper
 * @param {boolean} isSideways
 */
function clipsOnPurpose(scene, clipper, isSideways) {
  const {element, style, parent, order, last} = clipper.part;
  // A page that is kept from scrolling has a dialog open.
  if (!parent) return clipper !== scene[0].withinFixed && scene.some(it => it.position === 'fixed' && isBackdrop(it));
  const near = [
    ...scene.slice(order, Math.min(last + 1, order + 50)),
    ...scene.slice(Math.max(parent.order, last - 10), Math.min(parent.last + 1, last + 10)),
  ];
  const isFade = (/** @type {CSSStyleDeclaration} */ it) =>
    it.position === 'absolute' && it.backgroundImage.includes('gradient');
  const fades =
    style.maskImage !== 'none' ||
    isFade(getComputedStyle(element, '::after')) ||
    isFade(getComputedStyle(element, '::before')) ||
    near.some(it => isFade(it.style));
  const scrolls =
    element.scrollLeft !== 0 ||
    element.scrollTop !== 0 ||
    near.some(it =>
      /scroll-?(bar|rail|thumb|button)|carousel/i.test(
        `${attributeOf(it.element, 'class')} ${attributeOf(it.element, 'role')} ${attributeOf(it.element, 'aria-roledescription')}`,
      ),
    );
  const isOpener = (/** @type {LayoutBox} */ it) =>
    !holdsPart(clipper.part, it) &&
    matches(it.element, CONTROLS) &&
    ((!isSideways && matches(it.element, '[aria-expanded=false]:not([aria-haspopup])')) ||
      /^((read|show|see|view) )?(more|all)\W*$|^expand/i.test(normalizeSpace(it.element.textContent)));
  return fades || scrolls || near.some(isOpener) || element.getAnimations().length > 0 || tagOf(element) === 'marquee';
}
