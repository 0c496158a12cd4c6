import {callingFirst, wrap} from './proxies.js';

/** @import {Wrapping} from './proxies.js' */

/**
 * Reports the timers that an action sets, and when they fire. The browser still keeps every timer, so their order and
 * their ids are its own.
 * @param {Wrapping} wrapping
 * @returns {() => () => void} Begins an action, and gives the function that ends it.
 */
export function wrapTimers(wrapping) {
  const MAX_DELAY = 10_000;
  /** In one action. */
  const [MAX_REPORTS, MAX_STACKS] = [1000, 100];
  const [STACK_FRAMES, MAX_SOURCE_LENGTH] = [30, 300];
  /** How many rounds of microtasks after a callback still count as its timer's. */
  const MICROTASK_ROUNDS = 100;
  /** Stands for each timer of the page's own. */
  const PAGES_OWN = 0;
  const INPUT =
    /^(pointer|mouse|touch|key|focus|drag|before)|^(click|dblclick|contextmenu|input|change|blur|submit|reset|drop|paste|wheel|scroll|toggle|close|cancel|hashchange|popstate|transitionend)$/;
  const [{apply, defineProperty, get, getOwnPropertyDescriptor, set}, NativeError] = [Reflect, Error];
  const [defer, setNative] = [queueMicrotask.bind(globalThis), setTimeout.bind(globalThis)];
  const listen = EventTarget.prototype.addEventListener.bind(globalThis);
  const sourceOf = Function.prototype.call.bind(Function.prototype.toString);
  const currentEvent = getOwnPropertyDescriptor(globalThis, 'event')?.get?.bind(globalThis);

  /** @type {Set<number>} */
  const followed = new Set();
  /**
   * Sent after the page's code has returned, which must not be held up between two of its timers.
   * @type {{line: string, stack?: Error}[]}
   */
  let unsent = [];
  let [action, reports] = [0, 0];
  /** @type {number | undefined} */
  let firing;
  /**
   * A listener within a shadow tree gets no `window.event`.
   * @type {Event | undefined}
   */
  let lastInput;
  /** Names the control that was pressed, since one helper may set timers for many. */
  let pressed = '';
  /** The observers of sizes are told in the frame of the event, and without one of their own. */
  let resizedAt = -Infinity;

  const captureStack = () => {
    const limit = get(NativeError, 'stackTraceLimit');
    set(NativeError, 'stackTraceLimit', STACK_FRAMES);
    const error = new NativeError();
    set(NativeError, 'stackTraceLimit', limit);
    return error;
  };

  /**
   * A page's own way to write stacks must not run because of us.
   * @param {Error | undefined} error
   */
  const textOf = error => {
    const custom = getOwnPropertyDescriptor(NativeError, 'prepareStackTrace');
    if (!error || (custom && !defineProperty(NativeError, 'prepareStackTrace', {value: undefined}))) return '';
    const text = String(error.stack);
    if (custom) defineProperty(NativeError, 'prepareStackTrace', custom);
    return text.replaceAll('\n', '\t');
  };

  const flush = () => {
    const all = unsent;
    unsent = [];
    if (all.length)
      wrapping.send(
        all
          .map(({line, stack}) => `${line.replace(/\s+/g, ' ')} ${textOf(stack)}`)
          .join('\n')
          .toWellFormed(),
      );
  };

  /**
   * @param {string} line
   * @param {Error} [stack]
   */
  const report = (line, stack) => void (unsent.push({line, stack}) === 1 && defer(flush));

  /**
   * The end is reported within the timer's own task, as input may come before any later one.
   * @param {number} id
   */
  const onFiring = async id => {
    firing = id;
    unsent.push({line: `firing ${id}`});
    flush();
    for (let round = 0; round < MICROTASK_ROUNDS; round++) await undefined;
    firing = undefined;
    report(`over ${id}`);
  };

  const onPagesOwnFiring = () => {
    if ((wrapping.mode === 'watch' || wrapping.mode === 'follow') && reports++ < 2 * MAX_REPORTS) onFiring(PAGES_OWN);
  };

  const runningTask = () => {
    const type = currentEvent?.()?.type ?? '';
    return INPUT.test(type) || lastInput?.eventPhase || Date.now() - resizedAt < 100
      ? 'input'
      : type === 'message'
        ? 'message'
        : 'other';
  };

  const pagesOwn = callingFirst(onPagesOwnFiring);

  /** @type {(target: Function, self: unknown, args: any[]) => unknown} */
  const onSet = (target, self, args) => {
    const task = wrapping.mode === 'follow' ? runningTask() : undefined;
    // A proxy would let a function of a frame that has gone run after all.
    const [callback, isWrapped] = [args[0], args[0] instanceof Function];
    if (wrapping.mode === 'idle' || (firing === PAGES_OWN && task !== 'input')) {
      if (isWrapped) args[0] = new Proxy(callback, pagesOwn);
      return apply(target, self, args);
    }
    let [id, setIn] = [-1, action];
    const before = () => {
      if (followed.delete(id)) onFiring(id);
      else if (setIn !== action) onPagesOwnFiring();
      // An interval that goes on is the page's own.
      setIn = -1;
    };
    if (isWrapped) args[0] = new Proxy(callback, callingFirst(before));
    const result = apply(target, self, args);
    const delay = typeof args[1] === 'number' || typeof args[1] === 'string' ? Math.max(0, +args[1] | 0) : 0;
    if (!task || delay > MAX_DELAY || reports >= MAX_REPORTS || typeof result !== 'number') return result;
    followed.add((id = result));
    const line = `set ${id} ${delay} ${task}`;
    if (reports++ >= MAX_STACKS) report(line);
    else
      report(`${line} ${pressed} ${isWrapped ? sourceOf(callback).slice(0, MAX_SOURCE_LENGTH) : ''}`, captureStack());
    if (!isWrapped) setNative(before, delay);
    return result;
  };

  /** @type {typeof onSet} */
  const onClear = (target, self, args) => {
    if (followed.delete(args[0])) report(`over ${args[0]}`);
    return apply(target, self, args);
  };

  for (const [key, trap] of Object.entries({
    setTimeout: onSet,
    setInterval: onSet,
    clearTimeout: onClear,
    clearInterval: onClear,
  })) {
    wrapping.undo.push(
      wrap(globalThis, key, {
        get apply() {
          return wrapping.mode === 'bare' && (trap === onSet || !followed.size) ? undefined : trap;
        },
      }),
    );
  }

  return () => {
    [action, reports, pressed] = [action + 1, 0, ''];
    const end = new AbortController();
    const options = {capture: true, passive: true, signal: end.signal};
    if (wrapping.mode === 'follow') {
      for (const type of ['pointerdown', 'click', 'keydown', 'input'])
        listen(type, event => void (lastInput = event), options);
      listen('pointerdown', event => void (pressed = nameOfControl(event)), options);
      listen('resize', () => void (resizedAt = Date.now()), options);
    }
    return () => {
      end.abort();
      lastInput = undefined;
    };
  };
}

/**
 * Without its digits, so that the buttons of a list's rows are alike.
 * @param {Event} event
 */
function nameOfControl(event) {
  const elements = event.composedPath().filter(each => each instanceof Element);
  const control = elements.find(each => each.matches('a, button, input, label, summary, [role]')) ?? elements[0];
  const marks = ['id', 'name', 'aria-label', 'title'].map(name => control?.getAttribute(name));
  return `${control?.localName} ${marks.join(' ')} ${control?.textContent?.slice(0, 60)}`.replace(/\d+/g, '');
}
