/* Lets the person point at an element, and keeps that click from the app. */

import {intersection} from '../base/geometry.js';
import {normalizeSpace, truncate} from '../base/text.js';
import {clipRectOf} from '../dom/clipping.js';
import {ancestry} from '../dom/tree.js';
import {boxOf, onTrusted} from './dom.js';
import {POINTER_EVENTS, createElement} from './layer.js';
import {drawRing} from './overlay.js';
import {isField} from './subject.js';

/** @import {Layer} from './layer.js' */

const PICKABLE = [
  'a[href], button, input, select, textarea, summary, [contenteditable=""], [contenteditable=true]',
  ...['button', 'checkbox', 'combobox', 'link', 'menuitem', 'option', 'radio', 'switch', 'tab', 'textbox'].map(
    role => `[role=${role}]`,
  ),
].join(', ');

/**
 * The control that an event is on, or else its innermost element.
 * @param {Event} event
 */
function meantBy(event) {
  const path = event.composedPath().filter(each => each instanceof Element);
  const control = path.find(each => each.matches(PICKABLE) || each instanceof HTMLLabelElement);
  return (
    (control instanceof HTMLLabelElement ? control.control : control) ?? path[0]?.closest('svg') ?? path[0] ?? null
  );
}

/**
 * The elements whose text can become this one's accessible name.
 * @param {Element} element
 * @returns {Element[]}
 */
export function nameSources(element) {
  return [
    ...(Reflect.get(element, 'ariaLabelledByElements') ?? []),
    ...(Reflect.get(element, 'labels') ?? []),
    element,
  ];
}

/** @param {Element} element */
export function untypedText(element) {
  const isTyped = ancestry(element).some(isField) || !!element.querySelector('[contenteditable]');
  return element instanceof HTMLElement && !isTyped ? truncate(normalizeSpace(element.innerText), 100) : '';
}

/** @param {Event} event */
function swallow(event) {
  event.stopImmediatePropagation();
  // A touch must still be able to scroll.
  if (event.type !== 'touchstart') event.preventDefault();
}

export class Picker {
  ring = createElement('div', {class: 'ring relaxed picking', hidden: ''});
  /** @type {Element | null} */
  hovered = null;

  /**
   * @param {Layer} layer
   * @param {AbortSignal} signal
   * @param {(element: Element) => void} picked
   * @param {() => void} closed
   */
  constructor(layer, signal, picked, closed) {
    layer.surface.prepend(this.ring);
    /** @param {Event} event */
    const pick = event => {
      // The rest of the click or key stroke may come after the step has ended.
      const rest = new AbortController();
      onTrusted(['pointerdown', 'keydown'], rest.signal, () => rest.abort());
      onTrusted([...POINTER_EVENTS, 'keyup'], AbortSignal.any([rest.signal, AbortSignal.timeout(1000)]), swallow);
      const element = meantBy(event);
      if (element) picked(element);
    };
    onTrusted(['pointermove', 'focusin'], signal, event => (this.hovered = layer.owns(event) ? null : meantBy(event)));
    onTrusted(['pointerout'], signal, () => (this.hovered = null));
    onTrusted(POINTER_EVENTS, signal, event => {
      swallow(event);
      if (event instanceof PointerEvent && event.type === 'pointerup' && event.button === 0) pick(event);
    });
    onTrusted(['keydown'], signal, event => {
      if (!['Enter', ' ', 'Escape'].includes(event.key)) return;
      swallow(event);
      if (event.key === 'Escape') closed();
      else if (event.target !== document.body) pick(event);
    });
  }

  draw() {
    const {hovered} = this;
    const box = hovered instanceof HTMLIFrameElement ? null : hovered && boxOf(hovered);
    drawRing(
      this.ring,
      hovered && box && {box, shown: intersection(box, clipRectOf(hovered)), radius: 0, needsRoomBelow: false},
    );
  }
}
