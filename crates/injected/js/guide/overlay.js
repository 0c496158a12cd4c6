/* The ring and the tip. */

import {hasArea, inflate, intersection, sizeOf} from '../base/geometry.js';
import {visibleViewport} from '../dom/viewport.js';
import {onTrusted} from './dom.js';
import {POINTER_EVENTS, createElement} from './layer.js';
import {placeAtEdge, placeBeside} from './placement.js';

/** @import {Size} from '../base/geometry.js' */
/** @import {Layer} from './layer.js' */
/** @import {Side} from './placement.js' */
/** @import {Sight} from './subject.js' */

/** @typedef {{text: string, nextLabel: string | null, purpose: 'guide' | 'pick' | 'record'}} Wording */
/** @typedef {'closed' | 'next' | 'reveal' | 'focus'} Wish What the person asks for through the tip. */

const RING_PADDING = 5;

/** @param {string} outline */
function icon(outline) {
  const [svg, path] = ['svg', 'path'].map(name => document.createElementNS('http://www.w3.org/2000/svg', name));
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', outline);
  svg.append(path);
  return svg;
}

/**
 * Puts a ring around what can be seen of an element, and gives its box.
 * @param {HTMLElement} ring
 * @param {Sight | null} sight
 */
export function drawRing(ring, sight) {
  ring.hidden = !sight || !hasArea(sight.shown);
  if (!sight || ring.hidden) return null;
  const box = intersection(inflate(sight.shown, RING_PADDING), inflate(visibleViewport(), -2));
  const {width, height} = sizeOf(box);
  const radius = Math.max(sight.radius + RING_PADDING, 8);
  Object.assign(ring.style, {
    left: `${box.left}px`,
    top: `${box.top}px`,
    width: `${width}px`,
    height: `${height}px`,
    borderRadius: `${radius}px`,
  });
  return box;
}

export class Overlay {
  ring = createElement('div', {class: 'ring', hidden: ''});
  close = createElement(
    'button',
    {class: 'close', type: 'button', 'aria-label': 'Close the guide'},
    icon('M4 4l8 8M12 4l-8 8'),
  );
  back = createElement(
    'button',
    {class: 'back', type: 'button', 'aria-label': 'Scroll to the element', hidden: ''},
    icon('M8 3v10M3.5 8.5L8 13l4.5-4.5'),
  );
  next = createElement('button', {class: 'next', type: 'button', dir: 'auto'});
  note = createElement('textarea', {
    class: 'note',
    rows: '1',
    maxlength: '2000',
    dir: 'auto',
    placeholder: 'Add a note first, if you like',
    'aria-label': 'Your note',
  });
  tally = createElement('span', {class: 'tally', role: 'status'});
  /** Whether a tip that stands alone is at the bottom. */
  isLow = false;
  /** What was drawn last. */
  drawn = '';
  /** @type {Side | 'none'} */
  side = 'none';

  /**
   * @param {Layer} layer
   * @param {Wording} wording
   * @param {AbortSignal} signal
   * @param {(wish: Wish) => void} wish
   */
  constructor(layer, {text, nextLabel, purpose}, signal, wish) {
    this.layer = layer;
    this.purpose = purpose;
    this.wish = wish;
    const [prefix = '', place, step, steps] = /^((\d{1,3}) of (\d{1,3})): (?=\S)/.exec(text) ?? [];
    const message = createElement(
      'p',
      {class: 'text', id: 'text', role: 'alert', dir: 'auto'},
      text.slice(prefix.length),
    );
    const bar = createElement('span', {class: 'bar'});
    bar.style.setProperty('--done', `${Math.min(100, (100 * Number(step)) / Number(steps))}%`);
    const progress = place
      ? [createElement('span', {class: 'progress'}, createElement('span', {dir: 'ltr'}, place), bar)]
      : [];
    this.next.append(nextLabel ?? '');
    this.next.hidden = !nextLabel;
    this.note.hidden = purpose !== 'pick';
    this.tally.hidden = purpose !== 'record';
    this.isLow = purpose === 'record';
    if (purpose !== 'guide') this.back.ariaLabel = 'Move this out of the way';
    this.count(0);
    const footer = createElement('div', {class: 'footer'}, this.tally, this.note, ...progress, this.back, this.next);
    this.tip = createElement(
      'div',
      {class: `tip ${purpose}`, role: 'dialog', 'aria-label': 'Guide', 'aria-describedby': 'text', hidden: ''},
      message,
      footer,
      this.close,
    );
    this.tip.dir = message.matches(':dir(rtl)') ? 'rtl' : 'ltr';
    layer.surface.append(this.ring, this.tip);

    // An app would take these for a click outside its menu, or for focus that escapes its dialog.
    onTrusted(
      [
        ...POINTER_EVENTS,
        'keydown',
        'keypress',
        'keyup',
        'beforeinput',
        'input',
        'paste',
        'compositionstart',
        'compositionupdate',
        'compositionend',
        'focus',
        'blur',
        'focusin',
        'focusout',
      ],
      signal,
      event => {
        const isHandover =
          event instanceof FocusEvent && event.type === 'focusout' && event.relatedTarget === layer.host;
        if (!layer.owns(event) && !isHandover) return;
        event.stopImmediatePropagation();
        if (event instanceof KeyboardEvent && event.type === 'keydown') this.onKey(event);
        if (event instanceof MouseEvent) this.onMouse(event);
        // The note may have grown.
        if (event.type === 'input') this.drawn = '';
      },
    );
  }

  get buttons() {
    return [this.back, this.next, this.close].filter(button => !button.hidden);
  }

  /** @param {MouseEvent} event */
  onMouse(event) {
    const {root} = this.layer;
    const under = root.elementFromPoint(event.clientX, event.clientY);
    const isByKey = event.type === 'click' && event.detail === 0;
    const button = ((isByKey && root.activeElement) || under)?.closest('button');
    // The focus stays in the app, so that a field which is half filled is not taken for finished.
    if (button && event.type === 'mousedown') event.preventDefault();
    if (button === this.back && event.type === 'click' && this.purpose !== 'guide')
      [this.isLow, this.drawn] = [!this.isLow, ''];
    else if (button && event.type === 'click')
      this.wish(button === this.close ? 'closed' : button === this.next ? 'next' : 'reveal');
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.key === 'Escape') {
      event.preventDefault();
      this.wish('closed');
    } else if (
      event.key === 'Enter' &&
      !event.shiftKey &&
      !event.isComposing &&
      this.layer.root.activeElement === this.note
    ) {
      event.preventDefault();
      this.note.blur();
    } else if (
      event.key === 'Tab' &&
      this.purpose === 'guide' &&
      this.layer.root.activeElement === this.buttons.at(event.shiftKey ? 0 : -1)
    ) {
      // Back to the element, from where a plain Tab goes on through the app.
      if (event.shiftKey) event.preventDefault();
      this.wish('focus');
    }
  }

  focus() {
    this.buttons[0].focus();
  }

  /** @param {number} steps How many have been recorded. */
  count(steps) {
    const text = steps ? `Recording · ${steps} ${steps === 1 ? 'step' : 'steps'}` : 'Recording';
    if (this.tally.textContent !== text) this.tally.textContent = text;
  }

  /** Lifts the shade, once the person has found the element. */
  relax() {
    this.ring.classList.add('relaxed');
  }

  hide() {
    this.drawn = '';
    this.ring.hidden = this.tip.hidden = true;
  }

  /** @param {Sight | null} sight With none, the tip stands alone at the top or the bottom. */
  draw(sight) {
    const view = visibleViewport();
    const state = JSON.stringify([sight, view]);
    if (state === this.drawn) return;
    this.drawn = state;
    const ring = drawRing(this.ring, sight);
    const {tip} = this;
    tip.hidden = false;
    this.back.hidden = this.purpose === 'guide' && (!sight || !!ring);
    /** @param {Size} room */
    const fit = room => {
      tip.style.setProperty('--room-width', `${room.width}px`);
      tip.style.setProperty('--room-height', `${room.height}px`);
      return {width: tip.offsetWidth, height: tip.offsetHeight};
    };
    const place =
      sight && ring
        ? placeBeside(ring, view, this.sides(sight), fit)
        : placeAtEdge(sight?.box ?? {...view, bottom: this.isLow ? 1e6 : -1e6}, view, fit);
    if (!sight) this.back.style.setProperty('--turn', this.isLow ? '180deg' : '0deg');
    if (sight && !ring) this.pointBack(sight);
    this.side = tip.dataset.side = place.side;
    Object.assign(tip.style, {left: `${Math.round(place.x)}px`, top: `${Math.round(place.y)}px`});
    tip.style.setProperty('--arrow', `${place.arrow}px`);
  }

  /**
   * In order of preference. The present side is kept while it fits, so that the tip does not jump about.
   * @param {Sight} sight
   * @returns {Side[]}
   */
  sides({needsRoomBelow}) {
    /** @type {Side[]} */
    const [end, start] = this.tip.dir === 'rtl' ? ['left', 'right'] : ['right', 'left'];
    /** @type {Side[]} */
    const sides = needsRoomBelow ? [end, 'top', start, 'bottom'] : ['bottom', 'top', end, start];
    return this.side === 'none' ? sides : [this.side, ...sides];
  }

  /** @param {Sight} sight */
  pointBack({box, shown}) {
    const turn = shown.bottom - shown.top < 1 ? (shown.top > box.top ? 180 : 0) : shown.left > box.left ? 90 : -90;
    this.back.style.setProperty('--turn', `${turn}deg`);
  }
}
