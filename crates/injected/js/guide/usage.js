/* Tells when a person has used an element. No value ever leaves this file. */

import {containsPoint} from '../base/geometry.js';
import {rectOf} from '../dom/boxes.js';
import {ancestry} from '../dom/tree.js';
import {boxOf, onTrusted} from './dom.js';
import {isField} from './subject.js';

/** @import {Rect} from '../base/geometry.js' */
/** @import {Subject} from './subject.js' */

const CHOSEN_INPUTS = ['color', 'file', 'range'];
const DATE_INPUTS = ['date', 'datetime-local', 'month', 'time', 'week'];

/** @param {HTMLElement} field */
function enteredValue(field) {
  return String(Reflect.get(field, 'value') ?? field.textContent);
}

export class Usage {
  /**
   * The field that the person has touched. A script can cause trusted `input` and `change` events, but not the touch.
   * @type {{field: HTMLElement, before: string, typed: boolean, byPointer: boolean} | null}
   */
  entry = null;
  /**
   * Where the element was when a press on it began.
   * @type {Rect | null}
   */
  pressed = null;
  /** @type {WeakSet<EventTarget>} */
  roots = new WeakSet();
  /** Runs out just after a click that may have picked a suggestion. */
  pickTimer = 0;

  /**
   * @param {Subject} subject
   * @param {AbortSignal} signal
   * @param {(event: 'click' | 'change') => void} used
   */
  constructor(subject, signal, used) {
    this.subject = subject;
    this.signal = signal;
    this.used = used;
    this.listenAt(window);
    this.check();
    /** @type {EventTarget | undefined} */
    const navigation = Reflect.get(window, 'navigation');
    navigation?.addEventListener('navigate', event => this.onNavigate(event), {signal});
  }

  /** Whether the person has begun to give a value. */
  get isEntering() {
    if (!this.entry) return false;
    const value = enteredValue(this.entry.field);
    return value !== this.entry.before || (this.entry.typed && value !== '');
  }

  /** To be called now and then. */
  check() {
    // `change` stays within a shadow root, and a closed one hides the path of every event.
    if (this.subject.root instanceof ShadowRoot) this.listenAt(this.subject.root);
  }

  /** @param {EventTarget} root */
  listenAt(root) {
    if (this.roots.has(root)) return;
    this.roots.add(root);
    const {signal} = this;
    onTrusted(['pointerdown', 'keydown', 'beforeinput', 'drop'], signal, event => this.onTouch(event), root);
    onTrusted(['pointerup', 'click'], signal, event => this.onRelease(event), root);
    onTrusted(['pointercancel'], signal, () => (this.pressed = null), root);
    onTrusted(['keydown', 'keyup'], signal, event => this.onKey(event), root);
    onTrusted(['change'], signal, event => this.onChange(event), root);
    onTrusted(['focusout'], signal, event => this.onLeave(event), root);
  }

  /**
   * The event's path up to the element or its label. Empty if it went elsewhere.
   * @param {Event} event
   */
  pathOf(event) {
    this.subject.follow();
    const {element} = this.subject;
    if (!element || element.matches(':disabled, [aria-disabled=true]')) return [];
    const path = event.composedPath();
    const end = path.findIndex(
      each => each === element || (each instanceof HTMLLabelElement && each.control === element),
    );
    if (end < 0) return [];
    // Text in an editor stands for the editor.
    return [...path.slice(0, end + 1), ancestry(element).find(isField) ?? element];
  }

  /** @param {Event} event */
  onTouch(event) {
    const path = this.pathOf(event);
    const field = path.find(isField);
    if (field) {
      clearTimeout(this.pickTimer);
      if (this.entry?.field !== field)
        this.entry = {field, before: enteredValue(field), typed: false, byPointer: false};
      this.entry.typed ||= event.type === 'beforeinput';
      this.entry.byPointer = event.type === 'pointerdown';
    } else if (path.length && event instanceof PointerEvent && event.button === 0) {
      this.pressed = boxOf(this.subject.face);
    }
  }

  /** @param {MouseEvent} event */
  onRelease(event) {
    const {pressed, entry} = this;
    const point = {x: event.clientX, y: event.clientY};
    const path = this.pathOf(event);
    this.pressed = null;
    if (event.type === 'pointerup') {
      // A menu that opens on the press may cover or replace its button, so that no click follows.
      if (pressed && containsPoint(pressed, point)) this.used('click');
    } else if (path.length && !path.some(isField)) {
      this.used('click');
    } else if (entry && event.detail && !containsPoint(rectOf(entry.field), point) && !path.length) {
      // A suggestion that is clicked fills the field, and leaves the focus in it.
      this.pickTimer = setTimeout(() => this.finishEntry(), 50);
    }
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const path = this.pathOf(event);
    const field = path.find(isField);
    const isEnter = event.type === 'keydown' && event.key === 'Enter' && !event.isComposing && !event.repeat;
    if (field instanceof HTMLInputElement) {
      if (isEnter && !CHOSEN_INPUTS.includes(field.type) && (field.value || this.isEntering)) this.used('change');
    } else if (field) {
      // In a message box Enter sends, which empties it; in an editor it only starts a line.
      if (isEnter && this.isEntering) setTimeout(() => enteredValue(field) === '' && this.used('change'), 100);
    } else if (path.length && !(path[0] instanceof Element && path[0].matches('button, input, summary'))) {
      // The browser makes a click of these keys only for its own controls.
      const isSpace = event.type === 'keyup' && event.key === ' ' && !(path[0] instanceof HTMLAnchorElement);
      if (isEnter || isSpace) this.used('click');
    }
  }

  /** @param {Event} event */
  onChange(event) {
    const {entry} = this;
    if (!entry || !event.composedPath().includes(entry.field)) return;
    const type = entry.field instanceof HTMLInputElement ? entry.field.type : '';
    // A date that is being typed changes with every digit.
    const isFinal =
      entry.field instanceof HTMLSelectElement ||
      CHOSEN_INPUTS.includes(type) ||
      (DATE_INPUTS.includes(type) && entry.byPointer);
    if (isFinal) this.used('change');
  }

  /** @param {FocusEvent} event */
  onLeave(event) {
    const field = this.entry?.field;
    if (!field || !event.composedPath().includes(field)) return;
    // A field stays the active element when the person only turns to another window.
    const isStillActive = Reflect.get(field.getRootNode(), 'activeElement') === field;
    if (!isStillActive) this.finishEntry();
  }

  /**
   * A page may leave on the press itself, or on the last digit of a code.
   * @param {Event} event
   */
  onNavigate(event) {
    if (!event.isTrusted || Reflect.get(event, 'destination').sameDocument) return;
    if (this.pressed) this.used('click');
    this.finishEntry();
  }

  finishEntry() {
    if (this.isEntering && !this.signal.aborted) this.used('change');
  }
}
