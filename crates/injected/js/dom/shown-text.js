/* The text that an element shows. */

import {normalizeSpace} from '../base/text.js';
import {flatChildren} from './flat-tree.js';
import {isElement, tagOf} from './members.js';

/**
 * The runs of text that show within an element.
 * @param {Element} top
 * @param {(element: Element) => boolean} [isLeftOut]
 */
export function shownTexts(top, isLeftOut) {
  /** @type {string[]} */
  const texts = [];
  /** @param {Element} element */
  const collect = element => {
    const {display, visibility} = getComputedStyle(element);
    if (display === 'none' || (element !== top && isLeftOut?.(element))) return;
    const isApart = (display !== 'inline' && display !== 'contents') || tagOf(element) === 'br';
    if (isApart) texts.push('');
    for (const child of flatChildren(element)) {
      if (isElement(child)) collect(child);
      else if (visibility === 'visible') texts.push((texts.pop() ?? '') + child.data);
    }
    if (isApart) texts.push('');
  };
  collect(top);
  return texts.map(text => normalizeSpace(text.replace(/[\p{Co}\u200b]/gu, ''))).filter(Boolean);
}
