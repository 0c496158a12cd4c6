/* A surface above everything in the app, which its styles and its listeners do not reach. */

import {inflate} from '../base/geometry.js';
import {rectOf} from '../dom/boxes.js';
import {GUIDE_TAG} from '../dom/kinds.js';
import {ancestry, contains, focusedElement} from '../dom/tree.js';

/** @type {(keyof WindowEventMap)[]} */
export const POINTER_EVENTS = [
  'pointerdown',
  'pointerup',
  'mousedown',
  'mouseup',
  'touchstart',
  'touchend',
  'click',
  'dblclick',
  'auxclick',
  'contextmenu',
];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function createElement(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export class Layer {
  host = document.createElement(GUIDE_TAG);
  root = this.host.attachShadow({mode: 'closed'});
  surface = createElement('div', {class: 'surface', popover: 'manual'});

  /**
   * @param {string} css
   * @param {AbortSignal} signal
   */
  constructor(css, signal) {
    // Unlike a style element, a constructed sheet is beyond any content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.surface);
    signal.addEventListener('abort', () => this.host.remove());
  }

  /** @param {Event} event */
  owns(event) {
    return event.composedPath().includes(this.host);
  }

  /**
   * Outside a modal dialog everything is inert, and a click outside a popover closes it, so the layer moves into them.
   * @param {Node | null} subject
   */
  mount(subject) {
    const line = ancestry(subject);
    const modal =
      [...ancestry(focusedElement()), ...line].find(each => each.matches('dialog:modal')) ??
      [...document.querySelectorAll('dialog:modal')].at(-1);
    const holder = line.find(
      each => each === modal || each.matches(':popover-open, :fullscreen:not(iframe, video, canvas, img)'),
    );
    const isUsable = holder && (!modal || contains(modal, holder));
    const parent = (isUsable ? holder : modal) ?? document.documentElement;
    if (!parent) return;
    if (this.host.parentNode !== parent) this.enter(parent);
    if (!this.surface.matches(':popover-open')) this.surface.showPopover();
    const zoom = this.host.parentElement?.currentCSSZoom ?? 1;
    this.surface.style.zoom = String(1 / zoom);
  }

  /**
   * Any child can upset a rule such as `:last-child`, so this looks for a place where nothing moves.
   * @param {Element} parent
   */
  enter(parent) {
    this.host.remove();
    const layout = () =>
      JSON.stringify([parent, ...parent.children].filter(each => each !== this.host).map(each => rectOf(each)));
    const before = layout();
    for (const next of [null, parent.lastElementChild, parent.firstElementChild, null]) {
      parent.insertBefore(this.host, next);
      if (layout() === before) break;
    }
  }

  /**
   * Of the things in the top layer, the one shown last is in front.
   * @param {Element} part
   */
  raiseIfCovered(part) {
    const {left, right, top, bottom} = inflate(rectOf(part), -10);
    const hits = [left, (left + right) / 2, right].flatMap(x =>
      [top, bottom].map(y => this.root.elementFromPoint(x, y)),
    );
    if (!this.host.isConnected || hits.every(hit => !hit || this.surface.contains(hit))) return;
    this.surface.hidePopover();
    this.surface.showPopover();
  }
}
