/* Reads and writes local and session storage. */

import {truncate} from '../base/text.js';

/** @typedef {'localStorage' | 'sessionStorage'} StorageName */

/** @param {StorageName} name */
export function listStored(name) {
  const storage = window[name];
  const keys = keysOf(storage).sort();
  return keys.map(key => {
    const value = storage.getItem(key) ?? '';
    return [truncate(key, 300), value.slice(0, 40_000).toWellFormed(), value.length];
  });
}

/**
 * @param {StorageName} name
 * @param {string} key
 * @param {string} value
 */
export function store(name, key, value) {
  window[name].setItem(key, value);
}

/**
 * @param {StorageName} name
 * @param {string | null} key
 */
export function deleteStored(name, key) {
  const storage = window[name];
  const before = storage.length;
  if (key === null) storage.clear();
  else storage.removeItem(key);
  return before - storage.length;
}

/**
 * @param {string} origin
 * @param {{name: string, value: string}[]} entries
 */
export function seedSession(origin, entries) {
  if (self.origin !== origin || window !== top) return;
  try {
    for (const {name, value} of entries) sessionStorage.setItem(name, value);
  } catch {
    // The app must not get an error of ours if its storage is full or switched off.
  }
}

/** @param {Storage} storage */
export function keysOf(storage, limit = Infinity) {
  return Array.from({length: Math.min(storage.length, limit)}, (_, at) => storage.key(at) ?? '');
}

/** The entries of local and of session storage. */
export function saveWebStorage() {
  return [localStorage, sessionStorage].map(storage => Object.entries(storage));
}

/** @param {ReturnType<typeof saveWebStorage>} saved */
export function restoreWebStorage(saved) {
  for (const [at, storage] of [localStorage, sessionStorage].entries()) {
    storage.clear();
    for (const [key, value] of saved[at]) storage.setItem(key, value);
  }
}
