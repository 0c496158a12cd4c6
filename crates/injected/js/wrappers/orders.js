/* Orders for the wrappers that a document has under the name of a binding. */

/** @import {WrapperMode} from './proxies.js' */

/**
 * @typedef {object} Controls
 * @property {(mode: WrapperMode) => void} setMode
 * @property {(areExpected: boolean) => void} expectPauses
 * @property {() => void} afterPause
 * @property {() => void} leave
 */

/**
 * @param {string} binding
 * @returns {Controls | undefined}
 */
function controlsOf(binding) {
  return /** @type {any} */ (Reflect)[Symbol.for(binding)];
}

/**
 * @param {string} binding
 * @param {WrapperMode} mode
 */
export function setWrapperMode(binding, mode) {
  controlsOf(binding)?.setMode(mode);
}

/**
 * @param {string} binding
 * @param {boolean} areExpected
 */
export function expectPauses(binding, areExpected) {
  controlsOf(binding)?.expectPauses(areExpected);
}

/** @param {string} binding */
export function afterPause(binding) {
  controlsOf(binding)?.afterPause();
}

/** @param {string} binding */
export function removeWrappers(binding) {
  controlsOf(binding)?.leave();
}
