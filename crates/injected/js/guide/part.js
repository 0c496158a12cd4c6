/* A step has one part in each document from its element's up to the top one, which draws. They talk through tabscope. */

import {deepElements, focusedElement} from '../dom/tree.js';
import {boxOf, onTrusted} from './dom.js';
import {Layer} from './layer.js';
import {Overlay} from './overlay.js';
import {Picker, nameSources, untypedText} from './picker.js';
import {Subject, isField} from './subject.js';
import {Usage} from './usage.js';

/** @import {Wish, Wording} from './overlay.js' */
/** @import {Sight} from './subject.js' */

/**
 * `subject` watches the element, `frame` passes on what its frame sees, `picker` lets the person point, and `banner` only shows the tip.
 * @typedef {{id: number, binding: string, job: 'subject' | 'frame' | 'picker' | 'banner', css: string, tip: Wording | null, hasTip: boolean}} Orders
 */

const TICK_MS = 200;
/** Ticks, not time: a dialog stops both the page and the renewals. */
const LEASE_TICKS = 15;
/** The longest gap between one node and its replacement that is not taken for its leaving. */
const GRACE_TICKS = 3;

/** @type {Map<number, Part>} */
const parts = new Map();

class Part {
  running = new AbortController();
  lease = 0;
  ticksMissing = 0;
  /** Whether Tab has been led to the element, and then to the tip. */
  led = {toElement: false, toTip: false};
  /** The last sight that was passed up. */
  told = '';
  /** @type {Sight | null} */
  inner = null;
  /** @type {Element | null} */
  picked = null;
  /** @type {Layer | undefined} */
  layer;
  /** @type {Overlay | undefined} */
  overlay;
  /** @type {Usage | undefined} */
  usage;
  /** @type {Picker | undefined} */
  picker;

  /**
   * @param {Orders} orders
   * @param {Node | undefined} node
   */
  constructor(orders, node) {
    this.orders = orders;
    this.subject = node && new Subject(node);
    this.running.abort();
  }

  /**
   * @param {string} kind
   * @param {unknown} [detail]
   */
  report(kind, detail) {
    // A binding sends at once, so that a click gets out before the navigation that it starts.
    Reflect.get(globalThis, this.orders.binding)(JSON.stringify({part: this.orders.id, kind, detail}));
  }

  /** Without this the part stops by itself, which is how it goes when its process is killed. */
  renew() {
    this.lease = LEASE_TICKS;
    if (this.running.signal.aborted) this.start();
    this.draw();
  }

  start() {
    this.running = new AbortController();
    const {signal} = this.running;
    const {job, css, tip, hasTip} = this.orders;
    if (tip || job === 'picker') this.layer = new Layer(css, signal);
    if (this.layer && tip) this.overlay = new Overlay(this.layer, tip, signal, wish => this.ask(wish));
    if (this.layer && job === 'picker') {
      /** @param {Element} element */
      const picked = element => {
        this.picked ??= element;
        this.report('picked');
      };
      this.picker = new Picker(this.layer, signal, picked, () => this.report('closed'));
    }
    if (this.subject && job === 'subject')
      this.usage = new Usage(this.subject, signal, event => this.report('used', event));
    if (hasTip) onTrusted(['keydown', 'pointerdown'], signal, event => this.lead(event));
    onTrusted(['pagehide'], signal, () => this.running.abort());
    this.layer?.mount(this.subject?.node ?? null);

    const ticker = setInterval(() => this.tick(), TICK_MS);
    signal.addEventListener('abort', () => clearInterval(ticker));
    const onFrame = () => {
      if (signal.aborted) return;
      requestAnimationFrame(onFrame);
      this.draw();
    };
    if (hasTip || this.layer) requestAnimationFrame(onFrame);
  }

  tick() {
    if (--this.lease < 0) return this.running.abort();
    const {subject, layer, overlay} = this;
    subject?.follow();
    this.usage?.check();
    if (subject) this.notePresence(!!boxOf(subject.face));
    layer?.mount(subject?.node ?? null);
    this.draw();
    if (overlay && !overlay.tip.hidden) layer?.raiseIfCovered(overlay.tip);
  }

  /** @param {boolean} isPresent */
  notePresence(isPresent) {
    if (isPresent && this.ticksMissing >= GRACE_TICKS) this.report('back');
    this.ticksMissing = isPresent ? 0 : this.ticksMissing + 1;
    if (this.ticksMissing !== GRACE_TICKS) return;
    this.usage?.finishEntry();
    this.report('gone');
  }

  draw() {
    const {subject, overlay, inner} = this;
    this.picker?.draw();
    if (!subject) return overlay?.draw(null);
    if (!this.orders.hasTip) return;
    if (this.ticksMissing === 0) subject.follow();
    const sight = this.orders.job === 'subject' ? subject.sight() : inner && subject.sightThrough(inner);
    if (overlay) return sight ? overlay.draw(sight) : overlay.hide();
    if (this.told === JSON.stringify(sight)) return;
    this.told = JSON.stringify(sight);
    this.report('sight', sight);
  }

  /**
   * The first Tab goes to the element and the next to the tip, wherever they are in the app's own order.
   * @param {KeyboardEvent | PointerEvent} event
   */
  lead(event) {
    const {led, subject} = this;
    const isTab =
      event instanceof KeyboardEvent &&
      event.key === 'Tab' &&
      !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey);
    const isAtElement = !!this.usage && focusedElement() === subject?.element;
    const wish = !isTab
      ? null
      : isAtElement
        ? led.toTip || this.usage?.isEntering
          ? null
          : 'focusTip'
        : led.toElement
          ? null
          : 'focus';
    led.toElement = true;
    if (!wish) return;
    led.toTip = wish === 'focusTip';
    event.preventDefault();
    event.stopImmediatePropagation();
    this.ask(wish);
  }

  /**
   * Focus moves at once where it can, before the next key comes.
   * @param {Wish | 'focusTip'} wish
   */
  ask(wish) {
    const isOwn = (wish === 'focus' && this.usage) || (wish === 'focusTip' && this.overlay);
    if (isOwn) this.hear(wish, null);
    else this.report(wish);
  }

  /**
   * @param {string} kind
   * @param {Sight | number | null} detail
   */
  hear(kind, detail) {
    if (typeof detail === 'number') return this.overlay?.count(detail);
    if (kind === 'renew') this.renew();
    if (kind === 'reveal') this.subject?.reveal();
    if (kind === 'focus') this.subject?.focus();
    if (kind === 'focusTip') this.overlay?.focus();
    if (kind === 'used') this.overlay?.relax();
    if (kind === 'sight') {
      this.inner = detail;
      if (!this.running.signal.aborted) this.draw();
    }
    if (kind === 'end') {
      this.running.abort();
      parts.delete(this.orders.id);
    }
  }
}

/** @param {Orders} orders */
export function beginPart(orders) {
  startPart(new Part(orders, undefined));
}

/**
 * @param {Node} node The step's element, or the frame that holds it.
 * @param {Orders} orders
 */
export function beginPartAt(node, orders) {
  startPart(new Part(orders, node));
}

/** @param {Part} part */
function startPart(part) {
  const {orders} = part;
  parts.set(orders.id, part);
  if (orders.hasTip && orders.job === 'subject') part.subject?.reveal();
  part.renew();
}

/**
 * @param {number} id
 * @param {string} kind
 * @param {Sight | number | null} detail
 */
export function tellPart(id, kind, detail) {
  parts.get(id)?.hear(kind, detail);
}

/** @param {number} id */
export function noteOf(id) {
  return parts.get(id)?.overlay?.note.value.trim().toWellFormed() ?? '';
}

/** @param {number} id */
export function pickedElement(id) {
  return parts.get(id)?.picked;
}

/**
 * The words on an element that has no accessible name to give. What a person has typed is left out.
 * @param {number} id
 */
export function pickedText(id) {
  const element = pickedElement(id);
  return element ? element.ariaLabel || (nameSources(element).map(untypedText).find(Boolean) ?? '') : '';
}

/**
 * Whether the browser may have built the element's name from the value of a field.
 * @param {number} id
 */
export function pickedNameHoldsValue(id) {
  const element = pickedElement(id);
  if (!element) return true;
  /** @param {Element} source */
  const contents = source => [
    source,
    ...deepElements(source),
    ...(source.shadowRoot ? deepElements(source.shadowRoot) : []),
  ];
  /** @param {Element} each */
  const holdsValue = each =>
    (each instanceof HTMLElement && each.isContentEditable) || (each !== element && isField(each));
  return nameSources(element).flatMap(contents).some(holdsValue);
}

/** @param {Node} node */
export function isVisible(node) {
  return !!new Subject(node).sight();
}

/**
 * What keeps a person from using the node, if anything in its own document does.
 * @param {Node} node
 * @returns {'disabled' | 'covered' | null}
 */
export function obstacleTo(node) {
  const subject = new Subject(node);
  if (subject.element.closest(':disabled:not(fieldset), [aria-disabled=true]')) return 'disabled';
  return subject.isCovered() ? 'covered' : null;
}
