/* The ancestors that clip or scroll a node. */

import {intersection} from '../base/geometry.js';
import {interior, rectOf} from './boxes.js';
import {ancestry} from './tree.js';
import {viewportBox} from './viewport.js';

/**
 * The part of the viewport in which the node can show, as the boxes that scroll it leave it.
 * @param {Node} node
 */
export function windowOf(node) {
  let [left, top, right, bottom] = [0, 0, innerWidth, innerHeight];
  let skips = false;
  for (const each of ancestry(node)) {
    const {position, overflowX, overflowY} = getComputedStyle(each);
    const holds = each !== node && !(skips && position === 'static');
    if (
      holds &&
      /auto|scroll/.test(overflowX + overflowY) &&
      each !== document.body &&
      each !== document.documentElement
    ) {
      const box = rectOf(each);
      [left, top, right, bottom] = [
        Math.max(left, box.left),
        Math.max(top, box.top),
        Math.min(right, box.right),
        Math.min(bottom, box.bottom),
      ];
    }
    if (position === 'fixed') break;
    if (holds || each === node) skips = position === 'absolute';
  }
  return {left, top, right, bottom};
}

/**
 * The part of the viewport that the containers around a node leave to it.
 * @param {Node} node
 */
export function clipAround(node) {
  let clip = viewportBox();
  let position = 'static';
  const rootScrollsBody = getComputedStyle(document.documentElement).overflow === 'visible';
  for (const element of ancestry(node)) {
    if (element === document.documentElement || (element === document.body && rootScrollsBody)) break;
    const style = getComputedStyle(element);
    const holdsFixed =
      [style.transform, style.translate, style.scale, style.filter].some(value => value !== 'none') ||
      /paint|strict|content/.test(style.contain);
    const escapes = !holdsFixed && (position === 'fixed' || (position === 'absolute' && style.position === 'static'));
    if (!escapes) {
      position = style.position;
      if (element !== node && style.overflow !== 'visible' && !['inline', 'contents'].includes(style.display)) {
        const inside = interior(element);
        if (style.overflowX !== 'visible') clip = intersection(clip, {...clip, left: inside.left, right: inside.right});
        if (style.overflowY !== 'visible') clip = intersection(clip, {...clip, top: inside.top, bottom: inside.bottom});
      }
    }
    if (element.matches(':modal, :popover-open')) break;
  }
  return clip;
}

/** The element whose `overflow` counts for the viewport. */
export function viewportStyleSource() {
  const root = document.documentElement;
  return document.body && getComputedStyle(root).overflow === 'visible' ? document.body : root;
}
