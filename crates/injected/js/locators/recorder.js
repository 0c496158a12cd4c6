/* Reports what a person does, each time with the page as it was just before. */

import {rectOf} from '../dom/boxes.js';
import {deepElementAt} from '../dom/hit-test.js';
import {CONTROLS, FIELDS, GUIDE_TAG, hasEditContext} from '../dom/kinds.js';
import {attributeOf, matches, tagOf} from '../dom/members.js';
import {canScroll} from '../dom/scrolling.js';
import {HAS_SCRIPTS} from '../dom/timing.js';
import {ancestry, contains, elementOf} from '../dom/tree.js';
import {pageScroller} from '../dom/viewport.js';
import {isShown} from '../dom/visibility.js';
import {splitSelectors} from '../mirror/css-syntax.js';
import {mirrorVersion, readChanges} from '../mirror/mirror.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {labelOfOption} from '../widgets/fields.js';
import {isHelper} from '../widgets/widget.js';
import {fieldLabelOf} from './aria.js';
import {modifiersOf, strokeOf} from './keys.js';
import {traitsOf} from './selectors.js';

/**
 * @typedef {object} Reported
 * @property {number} id
 * @property {Record<string, any>} userInput The `UserInput` of `recording/step.rs`.
 * @property {Element | null} element
 * @property {number} time
 */

/** A field that takes its value from the browser's own widget, which no replay can press. */
const PICKED_FIELDS =
  'select, input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color], [type=range], [type=file])';
const DRAG_DISTANCE = 8;

/** @type {Recorder | undefined} */
let recorder;

/**
 * Whether its keys are replayed one by one, as its value alone would not bring about the same.
 * @param {Element} field
 */
function takesKeys(field) {
  if (field instanceof HTMLInputElement && field.maxLength === 1) return true;
  return (
    !fieldWatcher().isPassword(field) &&
    (!matches(field, 'input, textarea') ||
      matches(field, '[role=combobox], [aria-autocomplete=list], [aria-autocomplete=both]') ||
      isHelper(field))
  );
}

/** @param {Element} element */
function isTextField(element) {
  return (matches(element, ':read-write') || hasEditContext(element)) && !matches(element, PICKED_FIELDS);
}

/**
 * @param {Element} field
 * @param {string} text
 */
function entryOf(field, text) {
  const isCode =
    field instanceof HTMLInputElement && (field.autocomplete.includes('one-time-code') || field.maxLength === 1);
  const isSecret =
    isCode || fieldWatcher().isPassword(field) || /\bcc-(number|csc)/.test(attributeOf(field, 'autocomplete') ?? '');
  return {value: text.toWellFormed(), label: isCode ? 'code' : fieldLabelOf(field), isSecret};
}

/**
 * The element over which the pointer must be for a style rule to show this one.
 * @param {Element} element
 */
function hoveredByRule(element) {
  /** @type {(rules: CSSRuleList) => CSSStyleRule[]} */
  const flatten = rules =>
    [...rules].flatMap(rule =>
      rule instanceof CSSStyleRule ? [rule] : rule instanceof CSSGroupingRule ? flatten(rule.cssRules) : [],
    );
  const readable = [...document.styleSheets].filter(
    sheet => !sheet.href || new URL(sheet.href).origin === location.origin,
  );
  const around = ancestry(element);
  for (const {selectorText, style} of readable.flatMap(sheet => flatten(sheet.cssRules))) {
    const shows =
      selectorText.includes(':hover') && (style.display || style.visibility || style.maxHeight || style.pointerEvents);
    for (const selector of shows ? splitSelectors(selectorText) : []) {
      const [, hovered] = /^([^(]*:hover\S*)\s+\S/.exec(selector.trim()) ?? [];
      const shown = hovered ? around.find(each => matches(each, selector)) : undefined;
      if (shown)
        return ancestry(shown)
          .slice(1)
          .find(each => matches(each, hovered));
    }
  }
  return undefined;
}

class Recorder {
  /** @type {Reported[]} The latest last. */
  reported = [];
  lastId = 0;
  /** @type {{report: Reported, x: number, y: number, isNative: boolean} | null} */
  press = null;
  /** @type {Reported | null} The key that is down. */
  stroke = null;
  /** @type {{element: Element, time: number} | null} */
  entered = null;
  /** @type {WeakMap<Node, Element>} What came up when the pointer entered an element, and that element. */
  revealed = new WeakMap();

  /**
   * @param {string} binding
   * @param {number} lifetime In milliseconds. It is the only end if the process is killed.
   */
  constructor(binding, lifetime) {
    this.binding = binding;
    this.end = new AbortController();
    const signal = AbortSignal.any([this.end.signal, AbortSignal.timeout(lifetime)]);
    /** @type {Record<string, (event: any, element: Element) => void>} */
    const handlers = {
      pointerdown: this.onPress,
      pointerup: this.onRelease,
      pointercancel: this.onCancel,
      pointerover: this.onOver,
      dragstart: this.onDragStart,
      drop: this.onDrop,
      keydown: this.onKey,
      keyup: () => (this.stroke = null),
      input: this.onInput,
      wheel: this.onWheel,
    };
    for (const [type, handler] of Object.entries(handlers)) {
      fieldWatcher().hearFirst(type, signal, event => {
        const path = event.composedPath().filter(each => each instanceof Element);
        if (event.isTrusted && path.length && !path.some(each => tagOf(each) === GUIDE_TAG))
          handler.call(this, event, path[0]);
      });
    }
    addEventListener('scroll', () => this.onScroll(), {capture: true, passive: true, signal});
    const observer = new MutationObserver(records => this.onMutations(records));
    observer.observe(document, {subtree: true, childList: true, attributeFilter: ['style', 'class', 'hidden']});
    signal.addEventListener('abort', () => observer.disconnect());
  }

  get last() {
    return this.reported.at(-1);
  }

  /** @param {Record<string, unknown>} message */
  send(message) {
    // A binding sends at once, so that a click gets out before the navigation that it starts.
    Reflect.get(globalThis, this.binding)(JSON.stringify(message));
  }

  /**
   * @param {Record<string, any>} userInput
   * @param {Element | null} element
   */
  report(userInput, element) {
    const report = {id: ++this.lastId, userInput, element, time: performance.now()};
    this.send({id: report.id, userInput, update: readChanges(mirrorVersion), target: element && traitsOf(element)});
    this.reported = [...this.reported.slice(-3), report];
    [this.entered, this.revealed] = [null, new WeakMap()];
    return report;
  }

  /**
   * @param {Reported} report
   * @param {Record<string, any> | null} userInput With none, the report is taken back.
   * @param {Element} [other] Where a drag has ended.
   */
  amend(report, userInput, other) {
    if (userInput) Object.assign(report, {userInput, time: performance.now()});
    else this.reported = this.reported.filter(each => each !== report);
    this.send({id: report.id, userInput, amends: true, target: other && traitsOf(other)});
  }

  /**
   * @param {PointerEvent} event
   * @param {Element} element
   */
  onPress(event, element) {
    const {last, press} = this;
    const labelled = element.closest('label')?.control;
    this.press = null;
    if (element.closest(PICKED_FIELDS) || (labelled && matches(labelled, PICKED_FIELDS))) return;
    if (element.clientWidth && element.scrollHeight > element.clientHeight && event.offsetX >= element.clientWidth)
      return this.beginScroll(element, 0, 0);
    const {clientX: x, clientY: y} = event;
    const button = ['left', 'middle', 'right'][event.button];
    const isAgain =
      last &&
      last === press?.report &&
      last.userInput.button === button &&
      last.userInput.count < 3 &&
      performance.now() - last.time < 400 &&
      Math.hypot(x - press.x, y - press.y) < 4;
    if (
      isAgain &&
      last.element === element &&
      !element.closest('[aria-expanded], [aria-pressed], [aria-checked], label, input')
    ) {
      this.amend(last, {...last.userInput, count: last.userInput.count + 1});
      this.press = press;
      return;
    }
    const hovered = this.hoverNeededFor(element);
    if (hovered) this.report({kind: 'hover'}, hovered);
    const box = rectOf(element);
    const point = [Math.round(x - box.left), Math.round(y - box.top)];
    // A slider's track lies beside its thumb, in a box that holds little else.
    const isTrack =
      !element.closest(CONTROLS) &&
      ancestry(element)
        .slice(0, 3)
        .some(
          it =>
            rectOf(it).height < 60 &&
            !it.textContent?.trim().match(/\p{L}{3}/u) &&
            it.querySelector('[role=slider], input[type=range]'),
        );
    const isPlaceMeant =
      isTrack ||
      tagOf(element) === 'canvas' ||
      (element instanceof HTMLElement && element.isContentEditable) ||
      (tagOf(element) === 'svg' && box.width > 100);
    if (button)
      this.press = {
        report: this.report(
          {kind: 'click', button, modifiers: modifiersOf(event), count: 1, point: isPlaceMeant ? point : null},
          element,
        ),
        x,
        y,
        isNative: false,
      };
  }

  /** @param {Element} element */
  hoverNeededFor(element) {
    const around = ancestry(element);
    const byScript = around
      .map(each => this.revealed.get(each))
      .find(each => each?.isConnected && each !== element && !contains(element, each));
    return hoveredByRule(element) ?? byScript;
  }

  /**
   * @param {PointerEvent} _event
   * @param {Element} element
   */
  onOver(_event, element) {
    // What the last step is still bringing about is not the pointer's doing.
    this.entered = performance.now() - (this.last?.time ?? 0) > 300 ? {element, time: performance.now()} : null;
  }

  /** @param {MutationRecord[]} records */
  onMutations(records) {
    const {entered} = this;
    if (!entered || performance.now() - entered.time > 500) return;
    for (const {type, target, addedNodes} of records) {
      if (type !== 'childList' && contains(elementOf(target), entered.element)) continue;
      const nodes = type === 'childList' ? addedNodes : [target];
      for (const node of nodes) if (!this.revealed.has(node)) this.revealed.set(node, entered.element);
    }
  }

  /** @param {PointerEvent} event */
  onRelease(event) {
    const {press} = this;
    const delta = press ? [Math.round(event.clientX - press.x), Math.round(event.clientY - press.y)] : [0, 0];
    if (!press?.report.element || Math.hypot(...delta) < DRAG_DISTANCE) return;
    const {element} = press.report;
    // A hand that slips within a button has still clicked it.
    const control = element.closest(CONTROLS);
    if (
      isTextField(element) ||
      (Math.hypot(...delta) < 30 && control && contains(control, deepElementAt(event.clientX, event.clientY)))
    )
      return;
    this.amend(
      press.report,
      getSelection()?.toString().trim() && getComputedStyle(element).cursor === 'auto' ? null : {kind: 'dragBy', delta},
    );
    this.press = null;
  }

  onDragStart() {
    if (this.press) this.press.isNative = true;
  }

  /**
   * @param {DragEvent} event
   * @param {Element} element
   */
  onDrop(event, element) {
    if (this.press?.isNative) this.amend(this.press.report, {kind: 'dragTo'}, element);
    else if (event.dataTransfer?.files.length)
      this.report({kind: 'upload', names: [...event.dataTransfer.files].map(file => file.name)}, element);
    this.press = null;
  }

  /**
   * A finger has begun to scroll.
   * @param {PointerEvent} _event
   * @param {Element} element
   */
  onCancel(_event, element) {
    if (!this.press || this.press.isNative) return;
    this.amend(this.press.report, null);
    this.press = null;
    this.beginScroll(element, 0, 1);
  }

  /**
   * @param {WheelEvent} event
   * @param {Element} element
   */
  onWheel(event, element) {
    this.beginScroll(element, event.deltaX, event.deltaY);
  }

  /**
   * @param {Element} element
   * @param {number} across
   * @param {number} down
   */
  beginScroll(element, across, down) {
    const scroller = ancestry(element).find(each => canScroll(each, across, down)) ?? pageScroller();
    const own = scroller === document.scrollingElement && window === top ? null : scroller;
    if (this.last?.userInput.kind !== 'scroll' || this.last.element !== own)
      this.report({kind: 'scroll', delta: [0, 0], start: [scroller.scrollLeft, scroller.scrollTop]}, own);
  }

  onScroll() {
    const {last} = this;
    const scroller = last?.element ?? document.scrollingElement;
    if (last?.userInput.kind === 'scroll' && scroller)
      this.amend(last, {
        ...last.userInput,
        delta: [
          Math.round(scroller.scrollLeft - last.userInput.start[0]),
          Math.round(scroller.scrollTop - last.userInput.start[1]),
        ],
      });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Element} element
   */
  onKey(event, element) {
    const {key} = event;
    const stroke = strokeOf(event, isTextField(element));
    this.stroke = null;
    if (!stroke) return;
    const {chord, isCharacter, isTyped} = stroke;
    if (isTextField(element) && takesKeys(element)) {
      // What is pasted comes as input. A replay has another clipboard.
      if (isTyped) this.stroke = this.type(element, key);
      if (isTyped || /^(Control|Meta)\+v$/.test(chord)) return;
    } else if (isTextField(element) || matches(element, PICKED_FIELDS)) {
      const isCommand = isCharacter && !isTyped && !/\+[acvxyz]$/i.test(chord) && !fieldWatcher().isPassword(element);
      if (
        !isCommand &&
        !(matches(element, PICKED_FIELDS) ? /^Tab$/ : /^(Enter|Escape|Tab|ArrowUp|ArrowDown)$/).test(key)
      )
        return;
    }
    const {last} = this;
    if (last?.userInput.key === chord && last.userInput.repeat < 500 && !isCharacter && !isTextField(element))
      this.amend(last, {...last.userInput, repeat: last.userInput.repeat + 1});
    else this.stroke = this.report({kind: 'key', key: chord, repeat: 1}, null);
  }

  /**
   * @param {Element} field
   * @param {string} text
   * @param {boolean} [isSecret]
   */
  type(field, text, isSecret = false) {
    const [{last}, entry] = [this, entryOf(field, text)];
    entry.isSecret ||= isSecret;
    if (
      last?.userInput.kind !== 'type' ||
      last.userInput.isSecret !== entry.isSecret ||
      last.userInput.value.length > 1500
    )
      return this.report({kind: 'type', ...entry}, null);
    this.amend(last, {...last.userInput, value: last.userInput.value + entry.value});
    return last;
  }

  /**
   * @param {InputEvent} event
   * @param {Element} field
   */
  onInput(event, field) {
    const {stroke} = this;
    if (matches(field, 'input:is([type=checkbox], [type=radio])')) return;
    if (isTextField(field) && takesKeys(field)) {
      if (!stroke && !event.isComposing && event.data) this.type(field, event.data);
      return;
    }
    // The key has only edited the field.
    if (stroke) this.amend(stroke, null);
    this.stroke = null;
    // In a closed shadow root, any field may be a password's.
    if (!matches(field, FIELDS)) return void this.type(field, '*', true);
    if (field instanceof HTMLInputElement && field.files) return this.upload(field, [...field.files]);
    let value = Reflect.get(field, 'value');
    if (field instanceof HTMLSelectElement) {
      const labels = [...field.selectedOptions].map(labelOfOption);
      value = labels.length === 1 ? labels[0] : JSON.stringify(labels);
    }
    const userInput = {kind: 'fill', ...entryOf(field, value)};
    if (this.last?.userInput.kind === 'fill' && this.last.element === field) this.amend(this.last, userInput);
    else this.report(userInput, field);
  }

  /**
   * @param {HTMLInputElement} input
   * @param {File[]} files
   */
  upload(input, files) {
    const userInput = {kind: 'upload', names: files.map(file => file.name)};
    // A click on another element has opened the chooser of a hidden input.
    if (this.last?.userInput.kind === 'click' && !isShown(input) && !input.labels?.length)
      this.amend(this.last, userInput);
    else this.report(userInput, input);
  }
}

/**
 * @param {string} binding
 * @param {number} lifetime
 */
export function startRecorder(binding, lifetime) {
  stopRecorder();
  if (HAS_SCRIPTS) recorder = new Recorder(binding, lifetime);
}

export function stopRecorder() {
  recorder?.end.abort();
  recorder = undefined;
}
