/* Makes the probes, of which Rust keeps a handle, and passes its orders on to them. */

import {RenderCounter} from './counter.js';
import {Probes} from './probes.js';

/**
 * @param {string} consoleName
 * @param {boolean} losesResizes
 */
export function newProbes(consoleName, losesResizes) {
  return new Probes(consoleName, losesResizes);
}

/** @param {string} consoleName */
export function newRenderCounter(consoleName) {
  return new RenderCounter(consoleName, false);
}

/** @param {Handle<RenderCounter>} counter */
export function startCounting(counter) {
  return counter.start();
}

/** @param {Handle<RenderCounter>} counter */
export function stateCountsOf(counter) {
  return Object.entries(counter.stateCounts).map(([id, count]) => [Number(id), count]);
}

/**
 * @param {Handle<Probes>} probes
 * @param {Node} node
 * @param {number} index
 * @param {boolean} isLate
 */
export function watchNode(probes, node, index, isLate) {
  probes.watch(node, index, isLate);
}

/** @param {Handle<Probes>} probes */
export function keepWrites(probes) {
  probes.keepWrites();
}

/** @param {Handle<Probes>} probes */
export function beginStep(probes) {
  return probes.beginStep();
}

/** @param {Handle<Probes>} probes */
export function endStep(probes) {
  return probes.endStep();
}

/**
 * The functions that the reports refer to by their index.
 * @param {Handle<Probes>} probes
 */
export function keptBy(probes) {
  return probes.kept;
}

/** @param {Handle<Probes>} probes */
export function stopProbes(probes) {
  probes.stop();
}
