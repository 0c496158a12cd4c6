/* Tells when the DOM has stopped changing after an action. */

/**
 * `fresh` is set by a change that is news; `batches` counts how often each node has changed.
 * @type {{observer: MutationObserver, batches: WeakMap<Node, number>, fresh: boolean, changed: boolean, download: boolean, end: AbortController} | undefined}
 */
let watching;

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

function watchChanges() {
  watching?.end.abort();
  const observer = new MutationObserver(records => {
    for (const target of new Set(records.map(record => record.target))) {
      const count = (watch.batches.get(target) ?? 0) + 1;
      watch.batches.set(target, count);
      watch.changed = true;
      // A node that changes again and again is a clock or an animation.
      if (count <= 3) watch.fresh = true;
    }
  });
  /** @type {NonNullable<typeof watching>} */
  const watch = {observer, batches: new WeakMap(), fresh: false, changed: false, download: false, end: new AbortController()};
  watching = watch;
  if (!HAS_SCRIPTS) return;
  observer.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
  const {signal} = watch.end;
  signal.addEventListener('abort', () => observer.disconnect());
  /** @type {EventTarget | undefined} */
  const navigation = Reflect.get(window, 'navigation');
  navigation?.addEventListener('navigate', event => (watch.download ||= Reflect.get(event, 'downloadRequest') !== null), {signal});
}

/**
 * Resolves after a frame in which nothing new changed, or after a quarter of a second.
 * @param {boolean} awaitFrame Whether to wait even if nothing has changed so far.
 */
async function whenCalm(awaitFrame) {
  if (!watching) watchChanges();
  const watch = /** @type {NonNullable<typeof watching>} */ (watching);
  const deadline = performance.now() + 250;
  for (let busy = awaitFrame || watch.changed; busy && performance.now() < deadline; busy = watch.fresh) {
    watch.fresh = false;
    await nextFrame();
  }
  watch.end.abort();
  watching = undefined;
  return {changed: watch.changed, download: watch.download};
}
