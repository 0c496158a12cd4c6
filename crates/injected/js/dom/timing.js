/* Waiting for frames, changes and loads. */

export const ALL_CHANGES = {subtree: true, childList: true, attributes: true, characterData: true};

/** In a sandboxed frame no callback runs, and asking for one puts an error in the console. */
export const HAS_SCRIPTS = !matchMedia('(scripting: none)').matches;

/**
 * After the next frame is drawn. A frame that is not being drawn gets a timer instead.
 * @returns {Promise<void>}
 */
export function nextFrame() {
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
export function nextPaint() {
  return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 50))));
}

/** Resolves once the main thread has been idle for a while, or has not been for much longer. */
export async function whenIdle() {
  const [IDLE_MS, MAX_MS, MAX_BUSY_MS] = [300, 1800, 12];
  const start = performance.now();
  for (let [now, busyAt] = [start, start]; HAS_SCRIPTS && now - busyAt < IDLE_MS && now - start < MAX_MS;) {
    await new Promise(done => setTimeout(done, 5));
    const before = now;
    now = performance.now();
    if (now - before > 5 + MAX_BUSY_MS) busyAt = now;
  }
}

/** Gives the document's scheme once it has loaded, or null at once for a blank one. */
export async function schemeOnceLoaded() {
  if (document.URL === 'about:blank') return null;
  while (document.readyState !== 'complete') {
    await new Promise(resolve => document.addEventListener('readystatechange', resolve, {once: true}));
  }
  return location.protocol;
}

export async function twoFrames() {
  await nextFrame();
  await nextFrame();
}

/**
 * Waits for a framework to draw a new state, which may take a frame or two.
 * @param {() => boolean} isPending
 * @param {number} maxFrames
 */
export async function waitWhile(isPending, maxFrames) {
  for (let frames = 0; frames < maxFrames && isPending(); frames++) await nextFrame();
}
