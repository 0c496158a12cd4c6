/*
 * How much is kept of a phase, which is an action or the time after one.
 *
 * The first runs of a function or a loop are kept. Later ones are noted too, but taken back unless they bring something
 * new, such as a condition's other outcome. The runs after those are only counted.
 */

import {bareList} from './natives.js';
import {copying} from './snapshot.js';
import {ENTRY, put, stream} from './stream.js';

export const KEPT_RUNS = 500;
const COMPARED_RUNS = 10_000;
/** Past this many slots in a phase, fewer runs are kept for being the first, and past the second number none is noted. */
const [LARGE_PHASE, FULL_PHASE] = [400_000, 1_500_000];
const KEPT_RUNS_IN_LARGE_PHASE = 3;

/** Sites that are this far apart share a slot, and take it from each other. */
export const SLOT_MASK = (1 << 20) - 1;
/** By slot: the site that has it in this phase, and how often that was reached. */
export const [slotOwners, slotCounts] = [new Int32Array(SLOT_MASK + 1), new Uint32Array(SLOT_MASK + 1)];
/** By slot: for a value, a bit for each kind that it has had. For a function or a loop, how many runs were noted. */
export const slotHistories = new Uint32Array(SLOT_MASK + 1);

export const budget = {
  /** A function or a loop that has run more often is only counted. */
  runs: COMPARED_RUNS,
  /** One that has run more often is kept only if it brings something new. */
  keptRuns: KEPT_RUNS,
  /** How many slots of this phase have been sent, less those from before it that have not. */
  sent: 0,
  /** How many writes to the page, and how many drawings, this phase has had. */
  writes: 0,
  drawings: 0,
};

let [valueSites, countedSites] = [bareList(), bareList()];

/**
 * Gives a site its slot, with a count of 1.
 * @param {number} site
 * @param {boolean} isCounted Whether it is a function or a loop.
 */
export function claimSlot(site, isCounted) {
  const slot = site & SLOT_MASK;
  const sites = isCounted ? countedSites : valueSites;
  if (sites.length <= SLOT_MASK) sites[sites.length] = site;
  slotOwners[slot] = site;
  slotCounts[slot] = 1;
  slotHistories[slot] = 0;
}

/** Lowers the number of runs that are noted, as the phase grows. */
export function reviewBudget() {
  const size = budget.sent + stream.length + stream.textSize;
  if (size > LARGE_PHASE) budget.keptRuns = KEPT_RUNS_IN_LARGE_PHASE;
  if (size > FULL_PHASE) budget.runs = 0;
}

/** Notes how often each function and loop has run in this phase, and how many of those runs were looked at. */
export function putCounts() {
  for (let at = 0; at < countedSites.length; at++) {
    const site = countedSites[at];
    const slot = site & SLOT_MASK;
    const isAllKept = slotCounts[slot] <= budget.keptRuns && slotCounts[slot] === slotHistories[slot];
    if (slotOwners[slot] !== site || isAllKept) continue;
    put(site * 8 + ENTRY.count);
    put(slotCounts[slot]);
    put(slotHistories[slot]);
  }
}

/**
 * `slots` has each site with its count and its history, and the first `counted` of them are functions and loops.
 * @typedef {{slots: number[], counted: number, sent: number, fields: number}} SavedBudget
 */

/**
 * What has been used of the budget, for a server that goes back and forth between requests.
 * @returns {SavedBudget}
 */
export function saveBudget() {
  const slots = bareList();
  for (let at = 0; at < countedSites.length + valueSites.length; at++) {
    const site = at < countedSites.length ? countedSites[at] : valueSites[at - countedSites.length];
    slots[at * 3] = site;
    slots[at * 3 + 1] = slotCounts[site & SLOT_MASK];
    slots[at * 3 + 2] = slotHistories[site & SLOT_MASK];
  }
  return {slots, counted: countedSites.length, sent: budget.sent, fields: copying.fields};
}

/** @param {SavedBudget | undefined} saved It takes the place of a budget that has just been renewed. */
export function restoreBudget(saved) {
  if (!saved) return;
  for (let at = 0; at * 3 < saved.slots.length; at++) {
    const site = saved.slots[at * 3];
    claimSlot(site, at < saved.counted);
    slotCounts[site & SLOT_MASK] = saved.slots[at * 3 + 1];
    slotHistories[site & SLOT_MASK] = saved.slots[at * 3 + 2];
  }
  budget.sent = saved.sent;
  copying.fields = saved.fields;
  reviewBudget();
}

export function renewBudget() {
  for (let at = 0; at < valueSites.length; at++) slotOwners[valueSites[at] & SLOT_MASK] = 0;
  for (let at = 0; at < countedSites.length; at++) slotOwners[countedSites[at] & SLOT_MASK] = 0;
  valueSites = bareList();
  countedSites = bareList();
  budget.runs = COMPARED_RUNS;
  budget.keptRuns = KEPT_RUNS;
  budget.sent = -stream.length - stream.textSize;
  budget.writes = budget.drawings = copying.fields = 0;
  stream.novelties++;
}
