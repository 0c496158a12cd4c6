/* What the computed style of an element means to the eye. */

import {clipsContent} from '../dom/clipping.js';
import {attributeOf, firstChildOf, isText, tagOf} from '../dom/members.js';
import {isClippedAway, isFilteredAway, isInline, isTransformed, isTransparent} from '../dom/styles.js';
import {flatParent} from '../dom/tree.js';
import {isShown} from '../dom/visibility.js';
import {wordsOfContent} from './css-syntax.js';

/**
 * @typedef {object} Details
 * @property {string} [before]
 * @property {string} [after]
 * @property {string} [value]
 * @property {string} [copiedTitle] For an SVG `<use>`, the title of its original.
 * @property {number} [control] The field of a label.
 * @property {number[]} [labelledBy]
 * @property {number[]} [describedBy]
 * @property {number} [top] Its place among siblings that are all placed by position.
 * @property {{colour: number[], x: number, y: number}} [shape]
 */

/** The flags of `Look` in the outline crate. */
export const LOOK = {
  unrendered: 1 << 0,
  hidden: 1 << 1,
  block: 1 << 2,
  inlineBox: 1 << 3,
  hidesContent: 1 << 4,
  transparent: 1 << 5,
  pointer: 1 << 6,
  preformatted: 1 << 7,
  uppercase: 1 << 8,
  lowercase: 1 << 9,
  capitalized: 1 << 10,
  absolute: 1 << 11,
  fixed: 1 << 12,
  positioned: 1 << 13,
  clipsX: 1 << 14,
  clipsY: 1 << 15,
  arrangesChildren: 1 << 16,
  iconFont: 1 << 17,
  clippedAway: 1 << 18,
  collapsed: 1 << 19,
  offScreen: 1 << 20,
  empty: 1 << 21,
  checked: 1 << 22,
  mixed: 1 << 23,
  invalid: 1 << 24,
  password: 1 << 25,
  modal: 1 << 26,
  closedHost: 1 << 27,
  custom: 1 << 28,
  host: 1 << 29,
  hidesText: 1 << 30,
  displaced: 1 << 31,
};

/** @type {Record<string, number>} */
const CASE_FLAGS = {uppercase: LOOK.uppercase, lowercase: LOOK.lowercase, capitalize: LOOK.capitalized};
/** @type {Record<string, number>} */
const POSITION_FLAGS = {absolute: LOOK.absolute, fixed: LOOK.fixed};

/**
 * The flags that its computed style decides.
 * @param {Element} element
 * @param {boolean} mayBeConcealed Whether to read the properties that seldom hide anything.
 */
export function lookOf(element, mayBeConcealed) {
  const tag = tagOf(element);
  // A part of an image map is drawn by the image.
  if (tag === 'area') return isShown(element) ? LOOK.inlineBox : LOOK.unrendered;
  const style = getComputedStyle(element);
  const {display} = style;
  if (display === 'none' || !display) return LOOK.unrendered;
  const {position} = style;
  const hasBox = !isInline(display);
  let look = CASE_FLAGS[style.textTransform] ?? 0;
  if (hasBox) look |= display.startsWith('inline') ? LOOK.inlineBox : LOOK.block;
  if (/flex|grid|box/.test(display)) look |= LOOK.arrangesChildren;
  if (style.visibility !== 'visible') look |= LOOK.hidden;
  if (isTransparent(style)) look |= LOOK.transparent;
  if (style.cursor === 'pointer') look |= LOOK.pointer;
  if (style.whiteSpaceCollapse !== 'collapse') look |= LOOK.preformatted;
  if (position !== 'static' && display !== 'contents') look |= LOOK.positioned | (POSITION_FLAGS[position] ?? 0);
  if (look & (LOOK.absolute | LOOK.fixed) && isClippedAway(style)) look |= LOOK.clippedAway;
  if ((hasBox && style.contentVisibility === 'hidden') || (tag === 'details' && isFolded(element)))
    look |= LOOK.hidesContent;
  // A box that clips is measured in every look. That is too much for each cell of a table, and needless for the body.
  if (hasBox && display !== 'table-cell' && clipsContent(element, style) && element !== document.body) {
    if (style.overflowX !== 'visible') look |= LOOK.clipsX;
    if (style.overflowY !== 'visible') look |= LOOK.clipsY;
  }
  if (isIconWord(element, style)) look |= LOOK.iconFont;
  return mayBeConcealed && display !== 'contents' ? look | concealment(element, style, look) : look;
}

/** @param {Element} details */
function isFolded(details) {
  return (
    attributeOf(details, 'open') === null &&
    getComputedStyle(details, '::details-content').contentVisibility !== 'visible'
  );
}

/**
 * Whether the element's one word is drawn as a picture.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isIconWord(element, style) {
  const word = firstChildOf(element);
  if (!word || !isText(word) || word.nextSibling || !/^\s*[a-z][a-z\d_]*\s*$/.test(word.data)) return false;
  const parent = /^[^,]*(\b[Ii]con|Icons|[Ss]ymbols)/.test(style.fontFamily) && flatParent(element);
  return parent instanceof Element && getComputedStyle(parent).fontFamily !== style.fontFamily;
}

/**
 * The rarer ways to hide an element or its text.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {number} look
 */
function concealment(element, style, look) {
  const FAR = -999;
  let flags = style.fontSize === '0px' || parseFloat(style.textIndent) <= FAR ? LOOK.hidesText : 0;
  if (isFilteredAway(style)) flags |= LOOK.transparent;
  if (isClippedAway(style)) flags |= LOOK.clippedAway;
  const isShifted = style.position === 'relative' && Math.min(parseFloat(style.left), parseFloat(style.top)) <= FAR;
  const isMoved = isShifted || (look & (LOOK.block | LOOK.inlineBox) && isTransformed(style));
  return element instanceof HTMLElement && isMoved ? flags | LOOK.displaced : flags;
}

/**
 * The words that a style rule puts before or after the element.
 * @param {Element} element
 * @param {'::before' | '::after'} side
 */
export function generatedText(element, side) {
  const style = getComputedStyle(element, side);
  const text = wordsOfContent(style.content);
  if (!text || style.display === 'none' || style.visibility !== 'visible' || isTransparent(style)) return undefined;
  return style.display === 'inline' ? text : ` ${text} `;
}
