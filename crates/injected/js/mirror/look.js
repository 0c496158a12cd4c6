/* What the computed style of an element means to the eye. */

import {boxesOf} from '../dom/boxes.js';
import {attributeOf, firstChildOf, isText, tagOf} from '../dom/members.js';
import {flatParent} from '../dom/tree.js';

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

/**
 * The flags that its computed style decides.
 * @param {Element} element
 * @param {boolean} mayBeConcealed Whether to read the properties that seldom hide anything.
 */
export function lookOf(element, mayBeConcealed) {
  const tag = tagOf(element);
  const style = getComputedStyle(element);
  const {display} = style;
  // A part of an image map is drawn by the image.
  if (tag === 'area') return boxesOf(element).length ? LOOK.inlineBox : LOOK.unrendered;
  if (display === 'none' || !display) return LOOK.unrendered;
  const {position, overflow, textTransform} = style;
  const isInline = display === 'inline' || display === 'contents' || display.startsWith('ruby');
  let look = isInline ? 0 : display.startsWith('inline') ? LOOK.inlineBox : LOOK.block;
  if (/flex|grid|box/.test(display)) look |= LOOK.arrangesChildren;
  if (style.visibility !== 'visible') look |= LOOK.hidden;
  if (style.opacity === '0' && display !== 'contents') look |= LOOK.transparent;
  if (style.cursor === 'pointer') look |= LOOK.pointer;
  if (style.whiteSpaceCollapse !== 'collapse') look |= LOOK.preformatted;
  if (textTransform !== 'none')
    look |= {uppercase: LOOK.uppercase, lowercase: LOOK.lowercase, capitalize: LOOK.capitalized}[textTransform] ?? 0;
  if (position !== 'static' && display !== 'contents')
    look |= LOOK.positioned | ({absolute: LOOK.absolute, fixed: LOOK.fixed}[position] ?? 0);
  if (
    look & (LOOK.absolute | LOOK.fixed) &&
    /^rect\((\dpx, ){3}\dpx\)|inset\((50|100)%\)$/.test(style.clip + style.clipPath)
  )
    look |= LOOK.clippedAway;
  if (!isInline && style.contentVisibility === 'hidden') look |= LOOK.hidesContent;
  if (
    tag === 'details' &&
    attributeOf(element, 'open') === null &&
    getComputedStyle(element, '::details-content').contentVisibility !== 'visible'
  )
    look |= LOOK.hidesContent;
  // The overflow of the root and the body is that of the viewport.
  if (
    overflow !== 'visible' &&
    !isInline &&
    !display.startsWith('table-') &&
    element !== document.body &&
    element !== document.documentElement
  ) {
    look |= (overflow.startsWith('visible') ? 0 : LOOK.clipsX) | (overflow.endsWith('visible') ? 0 : LOOK.clipsY);
  }
  if (isIconWord(element, style)) look |= LOOK.iconFont;
  return mayBeConcealed && display !== 'contents' ? look | concealment(element, style, look) : look;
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
  if (style.filter.includes('opacity(0)')) flags |= LOOK.transparent;
  if (/^(inset\((50|100)%\)|circle\(0(px|%)[ )])/.test(style.clipPath)) flags |= LOOK.clippedAway;
  const isShifted = style.position === 'relative' && Math.min(parseFloat(style.left), parseFloat(style.top)) <= FAR;
  const isTransformed =
    look & (LOOK.block | LOOK.inlineBox) &&
    [style.transform, style.translate, style.scale].some(value => value !== 'none');
  return element instanceof HTMLElement && (isShifted || isTransformed) ? flags | LOOK.displaced : flags;
}

/**
 * The words that a style rule puts before or after the element.
 * @param {Element} element
 * @param {'::before' | '::after'} side
 */
export function generatedText(element, side) {
  const style = getComputedStyle(element, side);
  const {content} = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible' || style.opacity === '0')
    return undefined;
  const tokens = [...content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^"])*?\)|"(?:\\.|[^"\\])*"|\//gs)].map(
    ([token]) => token,
  );
  // What follows a slash is the alternative for readers.
  const strings = tokens.slice(tokens.indexOf('/') + 1).filter(token => token.startsWith('"'));
  const text = strings
    .map(token => token.slice(1, -1).replace(/\\(?:[\da-f]{1,2} ?|(.))/gs, (_, letter) => letter ?? ' '))
    .join('');
  return /[^\s\p{Co}]/u.test(text) ? (style.display === 'inline' ? text : ` ${text} `).toWellFormed() : undefined;
}
