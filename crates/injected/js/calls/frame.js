/* One call of a rewritten function. Its methods are those that `source/src/rewrite/walker.rs` inserts. */

import {
  KEPT_RUNS,
  SLOT_MASK,
  budget,
  claimSlot,
  reviewBudget,
  slotCounts,
  slotHistories,
  slotOwners,
} from './budget.js';
import {UNREAD, copying, peekAt, putSnapshot} from './snapshot.js';
import {ENTRY, put, putText, stream} from './stream.js';
import {addWrite, claimWrites, isObservedNode, restoreScript} from './writes.js';

/** After this many fields of objects in a phase, only a site's first values are opened. */
const MAX_FIELDS = 80_000;
const WITH_RESULT = -1;
const {now} = Date;

/**
 * A loop that is running, and where its present turn began in the stream.
 * @typedef {{site: number, start: number, novelties: number, isMuting: boolean, outer: Loop | undefined}} Loop
 */

export class Frame {
  id = 0;
  /** Notes are taken. A hot loop switches this off. */
  isOn = true;
  /** The site of the `await` or the `yield` at which it waits, or 0. */
  waitsAt = 0;
  /** Its last note was of what it returns or throws. */
  hasResult = false;
  /** @type {Frame | undefined} */
  caller = undefined;
  /** @type {Loop | undefined} */
  loop = undefined;
  /** @type {{site: number, node: Node, part: string} | undefined} */
  setting = undefined;
  /** Where it began in the stream. It is taken back if the count of novelties is still this at its end. */
  start = 0;
  novelties = -1;
  /** On a server, the request that it works for. */
  request = calls.request;

  /** @param {number} id 0 for the top level of scripts, and less for the calls that are only counted. */
  constructor(id) {
    this.id = id;
    this.isOn = id >= 0;
  }

  /**
   * A value.
   * @param {number} site
   * @param {unknown} value
   */
  v(site, value) {
    if (this.isOn) note(this, site, value);
    return value;
  }

  /**
   * The value of an effect: a call or an assignment, which may have written to the page.
   * @param {number} site
   * @param {unknown} value
   */
  e(site, value) {
    if (this.isOn) noteEffect(this, site, value);
    return value;
  }

  /**
   * Its result: what it returns or throws.
   * @param {number} site
   * @param {unknown} value
   */
  r(site, value) {
    if (this.id > 0) noteResult(this, site, value);
    return value;
  }

  /**
   * A peek along a path.
   * @param {number} site
   * @param {unknown} root
   * @param {unknown[]} keys
   */
  p(site, root, ...keys) {
    if (this.isOn) notePeek(this, site, root, keys);
  }

  /**
   * A node, or another object, whose state the assignment at a site is about to set.
   * @param {number} site
   * @param {unknown} object
   * @param {string} part
   */
  n(site, object, part) {
    if (this.isOn && isObservedNode(object)) this.setting = {site, node: object, part};
    return object;
  }

  /**
   * An `await` or a `yield` follows.
   * @param {number} site
   * @param {unknown} value
   */
  a(site, value) {
    if (this.id > 0) suspend(this, site);
    return value;
  }

  /** A `finally` block begins. Gives how the call was about to end, for `g`. */
  f() {
    const ending = this.hasResult ? WITH_RESULT : this.waitsAt;
    this.hasResult = false;
    return ending;
  }

  /**
   * It goes on from a `finally` block that ran to its end.
   * @param {number} ending
   */
  g(ending) {
    if (ending === WITH_RESULT) this.hasResult = true;
    else if (ending) this.a(ending, undefined);
  }

  /**
   * An iteration of a loop begins.
   * @param {number} site
   */
  i(site) {
    const slot = site & SLOT_MASK;
    if (slotOwners[slot] !== site || ++slotCounts[slot] <= budget.runs || this.isOn) iterate(this, site);
  }

  /**
   * It is out of a loop.
   * @param {number} site
   */
  o(site) {
    if (this.loop) leaveLoop(this, site);
  }

  /** Its exit, by whatever way. */
  x() {
    if (this.id > 0) leaveCall(this);
  }
}

/** What rewritten code finds under the recorder's name in one realm. */
export class TopLevel extends Frame {
  /**
   * @param {Document | undefined} owner
   * @param {() => string} eventType Gives that of the event which is being handled.
   */
  constructor(owner, eventType) {
    super(0);
    this.owner = owner;
    this.eventType = eventType;
  }

  /**
   * A call begins.
   * @param {number} site
   * @param {Frame} definer The call that made the function.
   */
  c(site, definer) {
    const slot = site & SLOT_MASK;
    return slotOwners[slot] === site && ++slotCounts[slot] > budget.runs ? COUNTED : enter(this, site, definer);
  }

  /**
   * A script begins.
   * @param {number} [site] Its first, if it is an inline script.
   */
  s(site) {
    claimWrites(calls.current ? calls.current.id : 0, 0);
    if (this.owner && site) restoreScript(this.owner, site);
  }
}

export const calls = {
  /**
   * The innermost that is noted.
   * @type {Frame | undefined}
   */
  current: undefined,
  lastId: 0,
  /**
   * Called when the outermost has ended.
   * @type {(() => void) | undefined}
   */
  afterRoot: undefined,
  /**
   * On a server, the request that the stream's notes are for.
   * @type {object | undefined}
   */
  request: undefined,
  /**
   * Called before a call of another request goes on.
   * @type {((request: object) => void) | undefined}
   */
  turnTo: undefined,
};

const COUNTED = new Frame(-1);

/**
 * Counts a run of a function or a loop. Gives whether it is to be noted.
 * @param {number} site
 */
function beginRun(site) {
  const slot = site & SLOT_MASK;
  if (slotOwners[slot] !== site) claimSlot(site, true);
  reviewBudget();
  if (slotCounts[slot] > budget.runs) return false;
  if (++slotHistories[slot] <= budget.keptRuns) stream.novelties++;
  return true;
}

/**
 * @param {TopLevel} top
 * @param {number} site
 * @param {Frame} definer
 */
function enter(top, site, definer) {
  const caller = calls.current;
  claimWrites(caller ? caller.id : 0, 0);
  const frame = new Frame(calls.lastId + 1);
  frame.novelties = stream.novelties;
  if (!beginRun(site)) return COUNTED;
  const eventType = caller ? '' : top.eventType();
  frame.start = stream.length;
  frame.caller = caller;
  put(site * 8 + (caller ? ENTRY.call : ENTRY.root));
  put(++calls.lastId);
  put(definer.id > 0 ? definer.id : 0);
  put(caller ? caller.id : now());
  if (!caller) putText(eventType);
  return (calls.current = frame);
}

/** @param {Frame} frame */
function leaveCall(frame) {
  if (calls.current !== frame) resume(frame);
  if (!frame.hasResult) {
    claimWrites(frame.id, 0);
    stream.novelties++;
    put(ENTRY.left);
    put(frame.id);
  }
  if (frame.novelties === stream.novelties) stream.length = frame.start;
  calls.current = frame.caller;
  // A closure may keep its definer's frame.
  frame.caller = undefined;
  if (!calls.current) calls.afterRoot?.();
}

/**
 * @param {Frame} frame
 * @param {number} site
 */
function suspend(frame, site) {
  if (frame.waitsAt) return;
  if (frame.request !== calls.request) resume(frame);
  claimWrites(frame.id, 0);
  stream.novelties++;
  if (frame.isOn && !frame.hasResult) {
    put(site * 8 + ENTRY.left);
    put(frame.id);
  }
  calls.current = frame.caller;
  frame.caller = undefined;
  frame.waitsAt = site;
}

/** @param {Frame} frame */
function resume(frame) {
  if (frame.request && frame.request !== calls.request) calls.turnTo?.(frame.request);
  if (frame.waitsAt) {
    claimWrites(0, 0);
    frame.caller = calls.current;
    frame.waitsAt = 0;
  }
  calls.current = frame;
}

/**
 * A bit for each kind of value that can make a run unlike the earlier ones.
 * @param {unknown} value
 */
function kindOf(value) {
  switch (typeof value) {
    case 'boolean':
      return value ? 1 : 2;
    case 'number':
      return value - value !== 0 ? 4 : value > 0 ? 8 : value < 0 ? 16 : 32;
    case 'string':
      return value ? 64 : 128;
    case 'undefined':
      return 256;
    default:
      return value === null ? 512 : 1024;
  }
}

/**
 * @param {Frame} frame
 * @param {number} site
 * @param {unknown} value
 */
function note(frame, site, value) {
  if (calls.current !== frame && frame.id > 0) resume(frame);
  const slot = site & SLOT_MASK;
  if (slotOwners[slot] === site) slotCounts[slot]++;
  else claimSlot(site, false);
  const count = slotCounts[slot];
  const kind = kindOf(value);
  const isNew = !(slotHistories[slot] & kind);
  if (isNew) stream.novelties++;
  slotHistories[slot] |= kind;
  frame.hasResult = false;
  put(site * 8 + ENTRY.value);
  put(frame.id);
  copying.isThorough = isNew || count <= 30;
  if (copying.fields > MAX_FIELDS) putSnapshot(value, isNew ? 1 : 0, 16);
  else if (isNew || count <= 3) putSnapshot(value, 3, 64);
  else putSnapshot(value, count <= 30 ? 2 : count <= 2 * KEPT_RUNS ? 1 : 0, 24);
}

/**
 * @param {Frame} frame
 * @param {number} site
 * @param {unknown} value
 */
function noteEffect(frame, site, value) {
  note(frame, site, value);
  if (frame.setting?.site === site) {
    addWrite(frame.setting.node, frame.setting.part);
    frame.setting = undefined;
  }
  claimWrites(frame.id, site);
}

/**
 * @param {Frame} frame
 * @param {number} site
 * @param {unknown} value
 */
function noteResult(frame, site, value) {
  noteEffect(frame, site, value);
  frame.hasResult = true;
}

/**
 * @param {Frame} frame
 * @param {number} site
 * @param {unknown} value
 * @param {unknown[]} keys
 */
function notePeek(frame, site, value, keys) {
  try {
    for (let at = 0; at < keys.length; at++) value = peekAt(value, keys[at]);
  } catch {
    value = UNREAD;
  }
  note(frame, site, value);
}

/**
 * @param {Frame} frame
 * @param {number} site
 */
function iterate(frame, site) {
  let {loop} = frame;
  if (loop?.site !== site) {
    if (!frame.isOn) return void (slotOwners[site & SLOT_MASK] === site || claimSlot(site, true));
    frame.loop = loop = {site, start: 0, novelties: -1, isMuting: false, outer: loop};
  }
  if (calls.current !== frame && frame.id > 0) resume(frame);
  if (loop.novelties === stream.novelties) stream.length = loop.start;
  loop.start = stream.length;
  loop.novelties = stream.novelties;
  frame.isOn = beginRun(site);
  loop.isMuting = !frame.isOn;
  if (loop.isMuting) return void (loop.novelties = -1);
  put(site * 8 + ENTRY.iteration);
  put(frame.id);
}

/**
 * @param {Frame} frame
 * @param {number} site
 */
function leaveLoop(frame, site) {
  let {loop} = frame;
  while (loop && loop.site !== site) loop = loop.outer;
  if (!loop) return;
  frame.loop = loop.outer;
  frame.isOn = true;
  if (loop.isMuting) claimWrites(frame.id, site);
}
