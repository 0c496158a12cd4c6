/* Orders for the recorder that a document or a worker has under the name of a binding. */

/**
 * @typedef {object} Recorder
 * @property {() => void} flush
 * @property {(action: number, isIdle: boolean) => void} beginPhase
 * @property {(id: number, data: string) => void} releaseUpdate
 * @property {(element: Element) => object} writesOf
 * @property {(canvas: HTMLCanvasElement, x: number, y: number) => object} drawingsAt
 * @property {(realm: typeof globalThis) => object} join
 */

/**
 * @param {any} realm
 * @param {string} binding
 * @returns {Recorder | undefined}
 */
function recorderOf(realm, binding) {
  return realm.Reflect[Symbol.for(binding)];
}

/**
 * Nothing for a frame that shares the recorder of its parent, which gets each order too.
 * @param {string} binding
 */
function ownRecorder(binding) {
  const recorder = recorderOf(globalThis, binding);
  return recorder instanceof Object ? recorder : undefined;
}

/**
 * @param {string} binding
 * @param {number} action
 * @param {boolean} isIdle Whether that action is over.
 */
export function beginPhase(binding, action, isIdle) {
  ownRecorder(binding)?.beginPhase(action, isIdle);
}

/** @param {string} binding */
export function sendNotes(binding) {
  ownRecorder(binding)?.flush();
}

/**
 * @param {string} binding
 * @param {number} id
 * @param {string} data
 */
export function deliverUpdate(binding, id, data) {
  ownRecorder(binding)?.releaseUpdate(id, data);
}

/**
 * @param {Node} node
 * @param {string} binding
 */
export function writesOfNode(node, binding) {
  const element = node instanceof Element ? node : (node.parentElement ?? document.documentElement);
  const found = recorderOf(globalThis, binding)?.writesOf(element);
  const isField = element.matches('input:not([type=checkbox], [type=radio], [type=password]), select, textarea');
  /** @type {string[]} */
  const texts = isField ? [Reflect.get(element, 'value')] : node === element ? [] : [node.textContent];
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (!isField && texts.length < 8 && walker.nextNode()) texts.push(walker.currentNode.textContent ?? '');
  const shown = texts.map(text => String(text).trim().slice(0, 200).toWellFormed()).filter(Boolean);
  return found && {...found, texts: shown, isCanvas: element instanceof HTMLCanvasElement};
}

/**
 * @param {Node} canvas
 * @param {string} binding
 * @param {number} x
 * @param {number} y
 */
export async function drawingsOfCanvas(canvas, binding, x, y) {
  const MAX_FRAME_MS = 200;
  // The frame that an animation has asked for is drawn before this one.
  await new Promise(next => (requestAnimationFrame(next), setTimeout(next, MAX_FRAME_MS)));
  return canvas instanceof HTMLCanvasElement ? recorderOf(globalThis, binding)?.drawingsAt(canvas, x, y) : undefined;
}
