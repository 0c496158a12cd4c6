/* Sets the recorder up in a document or a worker, and takes orders for it. */

import {budget, putCounts, renewBudget} from './budget.js';
import {drawingsAt, observeDrawings} from './canvas.js';
import {disguise} from './disguises.js';
import {TopLevel, calls} from './frame.js';
import {defineProperty, getOwnPropertyDescriptor, uncurried} from './natives.js';
import {eventTypeOf} from './snapshot.js';
import {ENTRY, put, stream, takeSlots} from './stream.js';
import {holdUpdates, releaseUpdate} from './updates.js';
import {claimWrites, lastWritesOf, observeWrites} from './writes.js';

/** @import {Recorder} from './orders.js' */

/** A larger stream is sent when the next phase begins, so that the page keeps little. */
const MAX_UNSENT_SLOTS = 500_000;

/**
 * Frames of one origin call each other, so they share the recorder of the outermost.
 * @param {symbol} key
 * @returns {Recorder | undefined}
 */
function recorderAround(key) {
  try {
    return globalThis.document && parent !== window ? Reflect.get(Reflect.get(parent, 'Reflect'), key) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {symbol} key
 * @param {(chunk: string) => void} send
 * @returns {Recorder}
 */
function newRecorder(key, send) {
  const id = `${Date.now()}${Math.random()}`;
  const flush = () => {
    putCounts();
    budget.sent += stream.length + stream.textSize;
    send(`${id} ${takeSlots()}`);
  };
  // A worker may be ended at any time.
  if (!globalThis.document) calls.afterRoot = () => void (stream.length && flush());
  flush();
  /** @type {Recorder} */
  const recorder = {
    flush() {
      claimWrites(0, 0);
      flush();
    },
    beginPhase(action, isIdle) {
      claimWrites(0, 0);
      if (stream.length + stream.textSize > MAX_UNSENT_SLOTS) flush();
      else putCounts();
      renewBudget();
      calls.current = undefined;
      put(action * 8 + ENTRY.phase);
      put(isIdle ? 1 : 0);
    },
    releaseUpdate,
    writesOf: element => ({realm: id, writes: lastWritesOf(element)}),
    drawingsAt: (canvas, x, y) => (claimWrites(0, 0), {realm: id, ...drawingsAt(canvas, x, y)}),
    join(realm) {
      defineProperty(realm.Reflect, key, {value: recorder, configurable: true});
      disguise(realm);
      if (!realm.document) return new TopLevel(undefined, () => '');
      observeWrites(realm, send, () => !calls.current);
      observeDrawings(realm);
      holdUpdates(realm, send);
      // What is sent as the document goes may come too late, so it is also sent once the code that leaves has ended.
      const defer = realm.queueMicrotask.bind(realm);
      realm.navigation?.addEventListener('navigate', event => event.destination.sameDocument || defer(recorder.flush));
      realm.addEventListener('pagehide', recorder.flush, true);
      const eventOf = uncurried(getOwnPropertyDescriptor(realm, 'event')?.get);
      return new TopLevel(realm.document, () => (eventOf(realm) ? eventTypeOf(eventOf(realm)) : ''));
    },
  };
  return recorder;
}

/**
 * Gives what rewritten code is to find under the recorder's name. Leaves one object on `Reflect`, for the orders.
 * @param {string} binding Also the name of that object's symbol.
 */
export function installRecorder(binding) {
  const key = Symbol.for(binding);
  const send = Reflect.get(globalThis, binding) ?? (() => {});
  Reflect.deleteProperty(globalThis, binding);
  return (recorderAround(key) ?? newRecorder(key, send)).join(globalThis);
}
