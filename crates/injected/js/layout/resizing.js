/* The state of a page before it is checked at other widths. */

import {keepScroll} from '../dom/scrolling.js';
import {deepElements} from '../dom/tree.js';

/** @type {{width: number, restoreScroll: () => void} | undefined} */
export let beforeResizing;

export function rememberScroll() {
  beforeResizing = {width: innerWidth, restoreScroll: keepScroll([...deepElements(document)])};
}

export function putScrollBack() {
  beforeResizing?.restoreScroll();
  beforeResizing = undefined;
}
