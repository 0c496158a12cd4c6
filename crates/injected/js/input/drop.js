/* Files and drags that are given to the page. */

import {HAS_SCRIPTS, twoFrames} from '../dom/timing.js';
import {fieldOf} from '../widgets/fields.js';

/** @type {{over?: DragEvent, isDropped: boolean}} */
let currentDrop;
/** @type {Promise<unknown>} */
let folderListed;

export function watchDrop() {
  /** @type {typeof currentDrop} */
  const own = (currentDrop = {isDropped: false});
  const options = {capture: true, signal: AbortSignal.timeout(5000)};
  addEventListener('dragover', event => (own.over = event), options);
  addEventListener('drop', () => (own.isDropped = true), options);
}

export function acceptsDrop() {
  return !!currentDrop.over?.defaultPrevented;
}

/** Why the page did not take the drop, if it did not. */
export async function dropRefusal() {
  if (!currentDrop.isDropped) await twoFrames();
  if (currentDrop.isDropped) return null;
  if (!currentDrop.over) return 'the drag did not reach its document';
  if (!acceptsDrop()) return 'nothing there cancels dragover';
  const {dropEffect = 'none', effectAllowed = 'none'} = currentDrop.over.dataTransfer ?? {};
  if (dropEffect === 'none') return 'its dragover handler sets dropEffect to none';
  return `its dragover handler sets dropEffect to ${dropEffect}, but effectAllowed is ${effectAllowed}`;
}

/** @param {Node} node */
export function fileInputOf(node) {
  const field = fieldOf(node);
  return field?.matches('input[type=file]') ? field : null;
}

/**
 * Gives what the input takes, as JSON.
 * @param {HTMLInputElement} input
 */
export function watchFileInput(input) {
  const folder = input.webkitdirectory;
  // The browser lists a folder in its own time.
  if (folder && HAS_SCRIPTS) {
    const signal = AbortSignal.timeout(10_000);
    folderListed = new Promise(done => [
      input.addEventListener('change', done, {signal}),
      input.addEventListener('cancel', done, {signal}),
      signal.addEventListener('abort', done),
    ]);
  }
  return JSON.stringify({isDisabled: input.matches(':disabled'), several: input.multiple, folder});
}

export async function whenFolderIsListed() {
  await folderListed;
}
