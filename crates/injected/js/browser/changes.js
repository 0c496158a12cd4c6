/* Watches the DOM during an action: when it has stopped changing, and what it showed meanwhile. */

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
let watching;
/**
 * Ends the watch of the last action, which may outlast that.
 * @type {AbortController | undefined}
 */
let lingering;

const ALL_CHANGES = {subtree: true, childList: true, attributes: true, characterData: true};

/**
 * After the next frame is drawn. A frame that is not being drawn gets a timer instead.
 * @returns {Promise<void>}
 */
function nextFrame() {
  return new Promise(resolve => {
    if (!HAS_SCRIPTS) return resolve();
    const timer = setTimeout(resolve, 60);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      setTimeout(resolve);
    });
  });
}

/** Once what is drawn next has had time to reach the screen. */
function nextPaint() {
  return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 50))));
}

/**
 * Begins a watch.
 * @param {boolean} readsText Whether to report passing text, which forces styles and so disturbs a trace.
 * @param {boolean} [readsOutputs]
 */
function watchChanges(readsText, readsOutputs) {
  watching?.end.abort();
  lingering?.abort();
  const oldAnimations = new WeakSet(document.getAnimations());
  const seen = {changed: false, changedElsewhere: false, scrolled: false, isOnCanvas: false, focused: null};
  /** @type {Watch} */
  const watch = {batches: new WeakMap(), isFresh: false, seen, download: false, invalid: [], moves: 0, oldAnimations, end: new AbortController()};
  watching = watch;
  if (!HAS_SCRIPTS) return;

  const notePassing = readsText ? passingTextReporter() : undefined;
  const observer = new MutationObserver(records => {
    for (const target of new Set(records.map(record => record.target))) {
      const count = (watch.batches.get(target) ?? 0) + 1;
      watch.batches.set(target, count);
      watch.seen.changed = true;
      watch.seen.changedElsewhere ||= !watch.pressed || !lineage(target).includes(watch.pressed);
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
  const observeRoots = (/** @type {Event} */ event) => event.composedPath().forEach(each => each instanceof ShadowRoot && observer.observe(each, ALL_CHANGES));
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, observeRoots, options);
  for (const type of ['input', 'toggle']) addEventListener(type, () => (watch.seen.changed = watch.seen.changedElsewhere = true), options);
  addEventListener('scroll', () => (watch.seen.scrolled = true), options);
  for (const type of ['scroll', 'focusin', 'focusout']) addEventListener(type, () => watch.moves++, options);
  for (const type of ['pointerover', 'pointerdown', 'focusin']) addEventListener(type, event => notePointerOrFocus(watch, event), options);
  addEventListener('invalid', ({target}) => target instanceof Element && watch.invalid.push(describeInvalid(target)), options);
  /** @type {EventTarget | undefined} */
  const navigation = Reflect.get(window, 'navigation');
  navigation?.addEventListener('navigate', event => (watch.download ||= Reflect.get(event, 'downloadRequest') !== null), options);
}

/**
 * @param {Watch} watch
 * @param {Event} event
 */
function notePointerOrFocus(watch, event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return;
  if (event.type === 'focusin') {
    if (target !== watch.pressed || fits(target, ':read-write')) watch.seen.focused = fits(target, FIELDS) ? describeField(target) : describeElement(target);
    return;
  }
  watch.pressed = lineage(target).find(each => fits(each, CONTROLS));
  watch.seen.isOnCanvas ||= event.type === 'pointerdown' && fits(target, 'canvas, video, audio, embed, object');
}

/**
 * Resolves after a frame in which nothing new changed, or after a quarter of a second.
 * @param {boolean} awaitFrame Whether to wait even if nothing has changed so far.
 * @param {boolean} readsText
 */
async function whenCalm(awaitFrame, readsText) {
  if (!watching) watchChanges(readsText);
  const watch = /** @type {Watch} */ (watching);
  const deadline = performance.now() + 250;
  for (let isBusy = awaitFrame || watch.seen.changed; isBusy && performance.now() < deadline; isBusy = watch.isFresh) {
    watch.isFresh = false;
    await nextFrame();
  }
  return {seen: watch.seen, download: watch.download, invalid: watch.invalid.splice(0).slice(0, 10), moves: watch.moves, outputs: watch.outputs?.(), animations: newAnimations(watch)};
}

/**
 * The new animations that move, show or hide something, the longest first. An endless one does not count.
 * @param {Watch} watch
 */
function newAnimations(watch) {
  const MAX_ANIMATIONS = 100;
  // Without a change of the DOM, most are a button's own answer to the pointer.
  const matters = watch.seen.changed ? /^(?!.*(color|shadow|background|outline|border|filter|decoration|fill|stroke))/i : /visibility|display|height|opacity/i;
  const all = document.getAnimations().flatMap(animation => {
    const {effect, playState, playbackRate, timeline} = animation;
    if (watch.oldAnimations.has(animation) || playState !== 'running' || timeline !== document.timeline) return [];
    if (!(effect instanceof KeyframeEffect) || effect.pseudoElement || !effect.target) return [];
    const [target, keyframes] = [effect.target, effect.getKeyframes()];
    const hasContent = target.textContent?.trim() || target.querySelector(`${FIELDS}, button`);
    const properties = keyframes.flatMap(Object.keys).filter(key => !/^(offset|computedOffset|easing|composite)$/.test(key));
    const elapsedMs = Number(animation.currentTime) / playbackRate;
    const leftMs = Number(effect.getComputedTiming().endTime) / playbackRate - elapsedMs;
    if (!hasContent || !(leftMs > 0 && leftMs < Infinity) || !properties.some(name => matters.test(name))) return [];
    // Of its measures, only which are zero tells opening from closing.
    const motion = JSON.stringify(keyframes).replaceAll(/[\d.]+/g, number => (+number ? '1' : '0'));
    return {description: `${target.localName}#${target.id}.${target.getAttribute('class')} ${motion}`.toWellFormed(), elapsedMs, leftMs};
  });
  return all.sort((a, b) => b.leftMs - a.leftMs).slice(0, MAX_ANIMATIONS);
}

/**
 * Ends the watch.
 * @param {number} lingerMs How much longer to report passing text, for what the action left under way.
 */
function endWatch(lingerMs) {
  const watch = watching;
  watching = undefined;
  if (!HAS_SCRIPTS) return;
  lingering = watch?.end;
  if (lingerMs) setTimeout(() => watch?.end.abort(), lingerMs);
  else watch?.end.abort();
}

/** Resolves once the main thread has been idle for a while, or has not been for much longer. */
async function whenIdle() {
  const [IDLE_MS, MAX_MS, MAX_BUSY_MS] = [300, 1800, 12];
  const start = performance.now();
  for (let [now, busyAt] = [start, start]; HAS_SCRIPTS && now - busyAt < IDLE_MS && now - start < MAX_MS; ) {
    await new Promise(done => setTimeout(done, 5));
    const before = now;
    now = performance.now();
    if (now - before > 5 + MAX_BUSY_MS) busyAt = now;
  }
}
