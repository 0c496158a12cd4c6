/* The places for a secret that cost more to read than web storage does: IndexedDB, and the page's own text. */

import {HAS_SCRIPTS} from '../dom/timing.js';
import {listedCodes} from './listed-codes.js';
import {unreported} from './new-values.js';

/** @import {KeptValue} from './new-values.js' */

/**
 * The first records of a store. A record that is a plain text goes by its key.
 * @param {IDBObjectStore} store
 * @param {AbortSignal} end
 * @returns {Promise<KeptValue[]>}
 */
function firstRecordsOf(store, end) {
  const [MAX_RECORDS, MAX_LENGTH] = [200, 200_000];
  const withoutBytes = (/** @type {string} */ _, /** @type {unknown} */ part) =>
    ArrayBuffer.isView(part) || typeof part === 'bigint' ? null : part instanceof Map ? Object.fromEntries(part) : part;
  /** @type {KeptValue[]} */
  const records = [];
  let length = 0;
  return new Promise(resolve => {
    const request = store.openCursor();
    request.onerror = () => resolve(records);
    request.onsuccess = () => {
      const cursor = request.result;
      if (!cursor || end.aborted || records.length >= MAX_RECORDS || length > MAX_LENGTH) return resolve(records);
      try {
        const text =
          typeof cursor.value === 'string' ? cursor.value : (JSON.stringify(cursor.value, withoutBytes) ?? '');
        length += text.length;
        records.push([typeof cursor.key === 'string' ? cursor.key : store.name, text]);
      } catch {
        // A record that holds itself has no JSON.
      }
      cursor.continue();
    };
  });
}

/**
 * Holds the database only briefly, as an open connection keeps the app from upgrading it.
 * @param {string} name
 * @param {AbortSignal} end
 * @returns {Promise<KeptValue[]>}
 */
function firstRecordsIn(name, end) {
  const MAX_STORES = 30;
  return new Promise(resolve => {
    const request = indexedDB.open(name);
    // It has been deleted since it was listed, and must not come back.
    request.onupgradeneeded = () => request.transaction?.abort();
    request.onerror = () => resolve([]);
    request.onsuccess = () => {
      const database = request.result;
      const stores = [...database.objectStoreNames]
        .slice(0, MAX_STORES)
        .map(each => firstRecordsOf(database.transaction(each).objectStore(each), end));
      // It closes once those transactions are over.
      database.close();
      Promise.all(stores).then(all => resolve(all.flat()));
    };
    end.addEventListener('abort', () => request.readyState === 'pending' && resolve([]));
  });
}

export async function newDeeplyKeptValues() {
  const [MAX_DATABASES, MAX_TOTAL, TIME_LIMIT] = [10, 2_000_000, 1500];
  const codes = listedCodes();
  // No listener runs in a frame without scripts, and a document without an origin has no databases.
  const databases = HAS_SCRIPTS ? await indexedDB.databases().catch(() => []) : [];
  const end = databases.length ? AbortSignal.timeout(TIME_LIMIT) : AbortSignal.abort();
  const records = await Promise.all(databases.slice(0, MAX_DATABASES).map(({name = ''}) => firstRecordsIn(name, end)));
  return unreported([...codes, ...records.flat()], MAX_TOTAL);
}
