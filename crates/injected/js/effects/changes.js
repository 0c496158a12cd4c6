/* Watches the DOM during an action: when it has stopped changing, and what it showed meanwhile. */

import {describeElement, describeField} from '../dom/descriptions.js';
import {CONTROLS, FIELDS} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {ALL_CHANGES, HAS_SCRIPTS, nextFrame} from '../dom/timing.js';
import {ancestry, contains} from '../dom/tree.js';
import {describeInvalid, passingTextReporter} from './notices.js';
import {watchOutputs} from './outputs.js';

/**
 * @typedef {object} Watch
 * @property {WeakMap<Node, number>} batches How often each node has changed.
 * @property {boolean} isFresh There has been a change that is news since the last frame.
 * @property {{changed: boolean, changedElsewhere: boolean, scrolled: boolean, isOnCanvas: boolean, focused: string | null}} seen
 * @property {Element} [pressed] The control that the pointer last came onto.
 * @property {boolean} download
 * @property {string[]} invalid The fields for which the browser refused to submit a form.
 * @property {number} moves How often the focus has moved or something has scrolled.
 * @property {WeakSet<Animation>} oldAnimations
 * @property {ReturnType<typeof watchOutputs>} [outputs]
 * @property {AbortController} end
 */

/** @type {Watch | undefined} */
let currentWatch;
/**
 * Ends the watch of the last action, which may outlast that.
 * @type {AbortController | undefined}
 */
let lingeringWatch;

/**
 * Begins a watch.
 * @param {boolean} readsText Whether to report passing text, which forces styles and so disturbs a trace.
 * @param {boolean} [readsOutputs]
 */
export function watchChanges(readsText, readsOutputs) {
  currentWatch?.end.abort();
  lingeringWatch?.abort();
  const oldAnimations = new WeakSet(document.getAnimations());
  const seen = {changed: false, changedElsewhere: false, scrolled: false, isOnCanvas: false, focused: null};
  /** @type {Watch} */
  const watch = {
    batches: new WeakMap(),
    isFresh: false,
    seen,
    download: false,
    invalid: [],
    moves: 0,
    oldAnimations,
    end: new AbortController(),
  };
  currentWatch = watch;
  if (!HAS_SCRIPTS) return;

  const notePassing = readsText ? passingTextReporter() : undefined;
  const observer = new MutationObserver(records => {
    for (const target of new Set(records.map(record => record.target))) {
      const count = (watch.batches.get(target) ?? 0) + 1;
      watch.batches.set(target, count);
      watch.seen.changed = true;
      watch.seen.changedElsewhere ||= !watch.pressed || !contains(watch.pressed, target);
      // A node that changes again and again is a clock or an animation.
      if (count <= 3) watch.isFresh = true;
    }
    notePassing?.(records);
  });
  observer.observe(document, ALL_CHANGES);
  const options = {signal: watch.end.signal, capture: true, passive: true};
  options.signal.addEventListener('abort', () => observer.disconnect());
  watch.outputs = readsOutputs ? watchOutputs(options) : undefined;
  // An observer does not see into shadow trees, so it is given those that the input reaches.
  const observeRoots = (/** @type {Event} */ event) =>
    event.composedPath().forEach(each => each instanceof ShadowRoot && observer.observe(each, ALL_CHANGES));
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, observeRoots, options);
  for (const type of ['input', 'toggle'])
    addEventListener(type, () => (watch.seen.changed = watch.seen.changedElsewhere = true), options);
  addEventListener('scroll', () => (watch.seen.scrolled = true), options);
  for (const type of ['scroll', 'focusin', 'focusout']) addEventListener(type, () => watch.moves++, options);
  for (const type of ['pointerover', 'pointerdown', 'focusin'])
    addEventListener(type, event => notePointerOrFocus(watch, event), options);
  addEventListener(
    'invalid',
    ({target}) => target instanceof Element && watch.invalid.push(describeInvalid(target)),
    options,
  );
  /** @type {EventTarget | undefined} */
  const navigation = Reflect.get(window, 'navigation');
  navigation?.addEventListener(
    'navigate',
    event => (watch.download ||= Reflect.get(event, 'downloadRequest') !== null),
    options,
  );
}

/**
 * @param {Watch} watch
 * @param {Event} event
 */
function notePointerOrFocus(watch, event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return;
  if (event.type === 'focusin') {
    if (target !== watch.pressed || matches(target, ':read-write'))
      watch.seen.focused = matches(target, FIELDS) ? describeField(target) : describeElement(target);
    return;
  }
  watch.pressed = ancestry(target).find(each => matches(each, CONTROLS));
  watch.seen.isOnCanvas ||= event.type === 'pointerdown' && matches(target, 'canvas, video, audio, embed, object');
}

/**
 * Resolves after a frame in which nothing new changed, or after a quarter of a second.
 * @param {boolean} awaitFrame Whether to wait even if nothing has changed so far.
 * @param {boolean} readsText
 */
export async function whenCalm(awaitFrame, readsText) {
  if (!currentWatch) watchChanges(readsText);
  const watch = /** @type {Watch} */ (currentWatch);
  const deadline = performance.now() + 250;
  for (let isBusy = awaitFrame || watch.seen.changed; isBusy && performance.now() < deadline; isBusy = watch.isFresh) {
    watch.isFresh = false;
    await nextFrame();
  }
  return {
    seen: watch.seen,
    download: watch.download,
    invalid: watch.invalid.splice(0).slice(0, 10),
    moves: watch.moves,
    outputs: watch.outputs?.(),
    animations: newAnimations(watch),
  };
}

/**
 * The new animations that move, show or hide something, the longest first. An endless one does not count.
 * @param {Watch} watch
 */
function newAnimations(watch) {
  const MAX_ANIMATIONS = 100;
  // Without a change of the DOM, most are a button's own answer to the pointer.
  const matters = watch.seen.changed
    ? /^(?!.*(color|shadow|background|outline|border|filter|decoration|fill|stroke))/i
    : /visibility|display|height|opacity/i;
  const all = document.getAnimations().flatMap(animation => {
    const {effect, playState, playbackRate, timeline} = animation;
    if (watch.oldAnimations.has(animation) || playState !== 'running' || timeline !== document.timeline) return [];
    if (!(effect instanceof KeyframeEffect) || effect.pseudoElement || !effect.target) return [];
    const [target, keyframes] = [effect.target, effect.getKeyframes()];
    const hasContent = target.textContent?.trim() || target.querySelector(`${FIELDS}, button`);
    const properties = keyframes
      .flatMap(Object.keys)
      .filter(key => !/^(offset|computedOffset|easing|composite)$/.test(key));
    const elapsedMs = Number(animation.currentTime) / playbackRate;
    const leftMs = Number(effect.getComputedTiming().endTime) / playbackRate - elapsedMs;
    if (!hasContent || !(leftMs > 0 && leftMs < Infinity) || !properties.some(name => matters.test(name))) return [];
    // Of its measures, only which are zero tells opening from closing.
    const motion = JSON.stringify(keyframes).replaceAll(/[\d.]+/g, number => (+number ? '1' : '0'));
    return {
      description: `${target.localName}#${target.id}.${target.getAttribute('class')} ${motion}`.toWellFormed(),
      elapsedMs,
      leftMs,
    };
  });
  return all.sort((a, b) => b.leftMs - a.leftMs).slice(0, MAX_ANIMATIONS);
}

/**
 * Ends the watch.
 * @param {number} lingerMs How much longer to report passing text, for what the action left under way.
 */
export function endWatch(lingerMs) {
  const watch = currentWatch;
  currentWatch = undefined;
  if (!HAS_SCRIPTS) return;
  lingeringWatch = watch?.end;
  if (lingerMs) setTimeout(() => watch?.end.abort(), lingerMs);
  else watch?.end.abort();
}
