/* The element of a step: where it is, and which node has taken its place after a re-render. */

import {centerOf, gridPoints, hasArea, intersection, translate} from '../base/geometry.js';
import {normalizeSpace} from '../base/text.js';
import {interior} from '../dom/boxes.js';
import {clipRectOf} from '../dom/clipping.js';
import {GUIDE_TAG, standInLabels} from '../dom/kinds.js';
import {ancestry, contains, elementOf, openRoots, selectAll, treeOf} from '../dom/tree.js';
import {boxOf} from './dom.js';

/** @import {Rect} from '../base/geometry.js' */

/**
 * `shown` is the part of `box` that can be seen, and may have no area. `needsRoomBelow` marks what has a list or the
 * rest of a form under it.
 * @typedef {{box: Rect, shown: Rect, radius: number, needsRoomBelow: boolean}} Sight
 */

const PRESSED_INPUTS = ['button', 'checkbox', 'image', 'radio', 'reset', 'submit'];

/** @param {Node} node */
function shortText(node) {
  return normalizeSpace(node.textContent).slice(0, 200);
}

/** @param {Node} node */
function signature(node) {
  if (!(node instanceof Element)) return shortText(node);
  const marks = ['role', 'type', 'name', 'href', 'aria-label', 'placeholder', 'title'].map(name =>
    node.getAttribute(name),
  );
  const labels = node instanceof HTMLInputElement ? [...(node.labels ?? [])].map(shortText) : [];
  return JSON.stringify([node.localName, marks, labels, shortText(node)]);
}

/**
 * The text of the row or card around a node, which tells one "Delete" button from the next.
 * @param {Node} node
 */
function surroundings(node) {
  const own = shortText(node);
  const holder = ancestry(node).find(each => shortText(each) !== own);
  return holder ? shortText(holder) : '';
}

export class Subject {
  /** @param {Node} node */
  constructor(node) {
    /** @type {Node} */
    this.node = node instanceof Document ? node.documentElement : node;
    this.root = this.node.getRootNode();
    this.tag = elementOf(this.node)?.localName ?? '*';
    this.signature = signature(this.node);
    this.surroundings = surroundings(this.node);
    this.peers = this.lookalikes();
  }

  get element() {
    return elementOf(this.node);
  }

  /** The node that gets the ring. */
  get face() {
    const {node} = this;
    const labels = standInLabels(node);
    if (!labels.length) return node;
    const box = boxOf(node);
    const isTiny = !box || box.right - box.left < 4 || box.right < 0;
    return (isTiny && labels.find(boxOf)) || node;
  }

  /** @returns {Node[]} */
  lookalikes() {
    const isClosed = this.root instanceof ShadowRoot && this.root.mode === 'closed';
    const elements = selectAll(
      CSS.escape(this.tag),
      openRoots(isClosed ? /** @type {ShadowRoot} */ (this.root) : document),
    );
    const nodes =
      this.node instanceof Element
        ? elements
        : elements.flatMap(each => [...each.childNodes].filter(child => child instanceof Text));
    return nodes.filter(each => signature(each) === this.signature);
  }

  /** Moves on to the node that has replaced this one, if that is beyond doubt. */
  follow() {
    if (this.node.isConnected) return;
    const id = this.node instanceof Element && this.node.id;
    const namesakes = id ? selectAll(`${CSS.escape(this.tag)}#${CSS.escape(id)}`) : [];
    const now = this.lookalikes();
    // A peer that was there all along is another row, and so is any row of a list that has changed.
    const fresh = now.filter(each => !this.peers.includes(each));
    const inPlace = fresh.filter(each => surroundings(each) === this.surroundings);
    const atIndex = now[this.peers.indexOf(this.node)];
    const isOnly = this.peers.length <= 1;
    const candidates = [
      isOnly ? namesakes : [],
      isOnly ? fresh : [],
      now.length === this.peers.length && inPlace.includes(atIndex) ? [atIndex] : [],
      inPlace,
    ];
    const successor = candidates.find(each => each.length === 1)?.[0];
    if (!successor) return;
    this.node = successor;
    this.root = successor.getRootNode();
    this.signature = signature(successor);
    this.surroundings = surroundings(successor);
    this.peers = this.lookalikes();
  }

  /** @returns {Sight | null} */
  sight() {
    const {face} = this;
    const box = boxOf(face);
    if (!box) return null;
    const corner = face instanceof Element ? getComputedStyle(face).borderTopLeftRadius : '0';
    const radius = corner.endsWith('%') ? (parseFloat(corner) * (box.bottom - box.top)) / 100 : parseFloat(corner);
    const needsRoomBelow =
      isField(this.element) || this.element.matches('[role=combobox], [aria-haspopup]:not([aria-haspopup=false])');
    return {box, shown: intersection(box, clipRectOf(face)), radius: radius || 0, needsRoomBelow};
  }

  /**
   * For a frame's element: what its document sees, in the terms of this one.
   * @param {Sight} inner
   * @returns {Sight | null}
   */
  sightThrough(inner) {
    if (!boxOf(this.node)) return null;
    const {left, top, scale} = interior(this.element);
    const style = getComputedStyle(this.element);
    const [x, y] = [left + parseFloat(style.paddingLeft) * scale, top + parseFloat(style.paddingTop) * scale];
    const moved = (/** @type {Rect} */ box) => translate(box, {x, y}, scale);
    return {...inner, box: moved(inner.box), shown: intersection(moved(inner.shown), clipRectOf(this.node))};
  }

  /** Scrolls to it, unless it is in plain view. A frame cannot tell what its parents hide. */
  reveal() {
    const {face} = this;
    const sight = this.sight();
    if (!sight) return;
    const {box, shown} = sight;
    const {x, y} = centerOf(box);
    const hit = treeOf(face).elementFromPoint(x, y);
    const holder = elementOf(face);
    const hidden =
      box.right - box.left - (shown.right - shown.left) + (box.bottom - box.top - (shown.bottom - shown.top));
    if (window === top && hidden < 1 && contains(holder, hit)) return;
    const boxed = ancestry(face).find(each => each.getClientRects().length);
    boxed?.scrollIntoView({block: 'center', inline: 'nearest', behavior: 'instant'});
  }

  /** Whether other elements take a click wherever it is aimed at this one. */
  isCovered() {
    const shown = this.sight()?.shown;
    if (!shown || !hasArea(shown)) return false;
    const root = treeOf(this.face);
    const line = ancestry(this.face);
    /** @param {Element} each */
    const isOwn = each => each === line[0] || (each instanceof HTMLLabelElement && each.control === this.node);
    return gridPoints(shown, [0.1, 0.5, 0.9]).every(({x, y}) => {
      const hit = root.elementsFromPoint(x, y).find(each => each.localName !== GUIDE_TAG);
      return hit && !line.includes(hit) && !ancestry(hit).some(isOwn);
    });
  }

  focus() {
    const focusable = ancestry(this.node).find(
      each => each instanceof HTMLElement && (each.tabIndex >= 0 || each.isContentEditable),
    );
    if (focusable instanceof HTMLElement) focusable.focus();
  }
}

/**
 * Whether it is used by giving it a value, and not by a click.
 * @param {EventTarget} target
 * @returns {target is HTMLElement}
 */
export function isField(target) {
  if (target instanceof HTMLInputElement) return !PRESSED_INPUTS.includes(target.type) && !target.readOnly;
  if (target instanceof HTMLTextAreaElement) return !target.readOnly;
  if (target instanceof HTMLSelectElement) return true;
  return target instanceof HTMLElement && target.isContentEditable && !target.parentElement?.isContentEditable;
}
