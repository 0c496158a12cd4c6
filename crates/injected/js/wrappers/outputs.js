import {wrap} from './proxies.js';

/** @import {Wrapping} from './proxies.js' */

/**
 * Gives a function that tells whether the page is still running only what it had begun before the action.
 * @param {Wrapping['natives']} natives
 * @param {AbortSignal} signal
 */
function watchFirstFrame({addEventListener, requestAnimationFrame}, signal) {
  let isBefore = true;
  const end = () => (isBefore = false);
  // The frame callbacks that the page asked for earlier run before this one.
  requestAnimationFrame(end);
  for (const type of ['pointermove', 'pointerdown', 'keydown', 'beforeinput', 'focus', 'wheel'])
    addEventListener(type, end, {capture: true, passive: true, signal});
  return () => isBefore;
}

/**
 * Reports what the page draws, copies and puts into IndexedDB, which leaves no trace in the DOM.
 * @param {Wrapping} wrapping
 * @returns {(() => void)[]} Each takes one wrapper away.
 */
export function wrapOutputs(wrapping) {
  /** Once a drawing has been reported, a busy canvas is slowed by no more than this many calls. */
  const MAX_LATER_DRAWINGS = 500;
  const MAX_REPORTS = 20;
  const WEB_GL = [
    'clear',
    'drawArrays',
    'drawElements',
    'drawArraysInstanced',
    'drawElementsInstanced',
    'drawRangeElements',
  ];
  const DRAWERS = {
    CanvasRenderingContext2D: [
      'clearRect',
      'drawImage',
      'fill',
      'fillRect',
      'fillText',
      'putImageData',
      'reset',
      'stroke',
      'strokeRect',
      'strokeText',
    ],
    WebGLRenderingContext: WEB_GL,
    WebGL2RenderingContext: WEB_GL,
    ImageBitmapRenderingContext: ['transferFromImageBitmap'],
    GPUCanvasContext: ['getCurrentTexture'],
  };
  /** @type {Set<unknown>} */
  const reported = new Set();
  const report = (/** @type {string} */ line) => {
    if (wrapping.mode !== 'follow' || reported.has(line) || reported.size >= MAX_REPORTS) return;
    reported.add(line);
    wrapping.send(line.replace(/\s+/g, ' ').toWellFormed());
  };
  /** @type {(name: string, keys: string[], after: (self: any, result: any) => unknown) => (() => void)[]} */
  const wrapMethods = (name, keys, after) =>
    keys.map(key =>
      wrap(Reflect.get(globalThis, name)?.prototype, key, {
        apply: (target, self, args) => after(self, Reflect.apply(target, self, args)),
      }),
    );

  /** @type {WeakMap<object, true>} */
  const drawn = new WeakMap();
  let laterDrawings = -1;
  const end = new AbortController();
  const isBeforeInput = watchFirstFrame(wrapping.natives, end.signal);
  const undoDrawers = Object.entries(DRAWERS).flatMap(([name, keys]) =>
    wrapMethods(name, keys, ({canvas}, result) => {
      if (canvas.isConnected && !drawn.has(canvas)) {
        drawn.set(canvas, true);
        laterDrawings = 0;
        report(
          `${isBeforeInput() ? 'animates' : 'drew'} <canvas${canvas.id && `#${canvas.id}`}${canvas.classList.length ? `.${canvas.classList[0]}` : ''}>`,
        );
      } else if (laterDrawings >= 0 && ++laterDrawings === MAX_LATER_DRAWINGS) {
        undoDrawers.forEach(undo => undo());
      }
      return result;
    }),
  );
  // The page gets the promise that follows ours, so that a rejection which it ignores stays unhandled.
  const undoCopiers = wrapMethods('Clipboard', ['write', 'writeText'], (_, promise) =>
    promise.then(() => report('copied text')),
  );
  const undoWriters = wrapMethods(
    'IDBObjectStore',
    ['add', 'put', 'delete', 'clear'],
    (store, request) => (report(`stored ${store.name}`), request),
  );
  return [...undoDrawers, ...undoCopiers, ...undoWriters, () => end.abort()];
}
