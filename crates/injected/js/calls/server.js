/*
 * The recorder in a Node server. It notes calls only for a request that tabscope follows, and each request has its own
 * notes and its own budget.
 */

import {
  SLOT_MASK,
  budget,
  putCounts,
  renewBudget,
  restoreBudget,
  saveBudget,
  slotCounts,
  slotOwners,
} from './budget.js';
import {hideInsertions, proxies} from './disguises.js';
import {Frame, TopLevel, calls} from './frame.js';
import {NativeWeakMap, weakGet, weakSet} from './natives.js';
import {copying} from './snapshot.js';
import {stream, takeSlots} from './stream.js';

/** @import {SavedBudget} from './budget.js' */

/**
 * What the recorder needs of the preload.
 * @typedef {object} RecorderHost
 * @property {() => object | undefined} currentRequest
 * @property {(request: any, notes: string) => void} send
 * @property {(work: () => void) => void} afterTurn Calls it once, after this turn of the event loop.
 * @property {(work: () => void) => void} beforeSending Calls it whenever messages go out, as before the process ends.
 * @property {(value: object) => boolean} isProxy
 */

/** A call outside any followed request. It must not count against the budget of one. */
class Unfollowed extends Frame {
  /** @override */
  i() {}
}

const UNFOLLOWED = new Unfollowed(-1);

/** @type {WeakMap<object, SavedBudget>} */
const savedBudgets = new NativeWeakMap();

class RequestNotes {
  /**
   * The request that the stream and the budget are of.
   * @type {object | undefined}
   */
  owner = undefined;
  /** A host whose queue is full sends at once, and asks for the notes again. */
  isSending = false;

  /** @param {RecorderHost} host */
  constructor(host) {
    this.host = host;
    host.beforeSending(() => this.send());
    // Without a present request, the next note asks for another flush.
    this.flush = () => {
      this.send();
      calls.request = calls.current = undefined;
    };
  }

  send() {
    if (!calls.request || this.isSending) return;
    putCounts();
    budget.sent += stream.length + stream.textSize;
    this.isSending = true;
    try {
      if (stream.length) this.host.send(this.owner, takeSlots());
    } finally {
      this.isSending = false;
    }
  }

  /**
   * The notes from here on are for this request.
   * @param {object} request
   */
  turnTo(request) {
    if (calls.request) this.send();
    else this.host.afterTurn(this.flush);
    if (request !== this.owner) {
      if (this.owner) weakSet(savedBudgets, this.owner, saveBudget());
      renewBudget();
      restoreBudget(weakGet(savedBudgets, request));
    }
    calls.request = this.owner = request;
    calls.current = undefined;
  }

  /** Gives whether the running code works for a followed request, and turns to that. */
  attend() {
    const request = this.host.currentRequest();
    if (request && request !== calls.request) this.turnTo(request);
    return request !== undefined;
  }
}

/** A module's top level is noted only if a request has it loaded, as a development server's do. */
class ServerTopLevel extends TopLevel {
  /** @param {RequestNotes} notes */
  constructor(notes) {
    super(undefined, () => '');
    this.notes = notes;
  }

  /** @override @type {TopLevel['c']} */
  c(site, definer) {
    // Asking for the request takes longer than a small function does, so a hot one counts for its caller's.
    const slot = site & SLOT_MASK;
    const isHot = calls.current !== undefined && slotOwners[slot] === site && slotCounts[slot] > budget.runs;
    return isHot || this.notes.attend() ? super.c(site, definer) : UNFOLLOWED;
  }

  /** @override @type {Frame['v']} */
  v(site, value) {
    return this.notes.attend() ? super.v(site, value) : value;
  }

  /** @override @type {Frame['e']} */
  e(site, value) {
    return this.v(site, value);
  }

  /** @override @type {Frame['p']} */
  p(site, root, ...keys) {
    if (this.notes.attend()) super.p(site, root, ...keys);
  }

  /** @override @type {Frame['i']} */
  i(site) {
    if (this.notes.attend()) super.i(site);
  }
}

/** Gives the function that makes what rewritten code is to find under the recorder's name. */
export function serverRecorder() {
  return (/** @type {RecorderHost} */ host) => {
    const notes = new RequestNotes(host);
    // One request may pass through several processes, whose calls must not get the same ids.
    calls.lastId = Math.floor(Math.random() * 2 ** 29);
    calls.turnTo = request => notes.turnTo(request);
    proxies.isOne = host.isProxy;
    // A body arrives as bytes, in which no masker would know a password.
    copying.hasBytes = false;
    hideInsertions(globalThis);
    return new ServerTopLevel(notes);
  };
}
