/* Reads and writes an origin's web storage and IndexedDB, in Playwright's format. */

import {decodeValue, encodeValue, isPlainJson} from './encoding.js';
import {keysOf} from './web-storage.js';

/** @typedef {{keyPath?: string, keyPathArray?: string[]}} SavedKeyPath */
/** @typedef {SavedKeyPath & {name: string, unique: boolean, multiEntry: boolean}} SavedIndex */
/** @typedef {SavedKeyPath & {name: string, autoIncrement: boolean, indexes?: SavedIndex[], records?: Record<string, any>[]}} SavedStore */
/** @typedef {{name: string, version: number, stores: SavedStore[]}} SavedDatabase */
/** @typedef {{name: string, value: string}} SavedEntry */
/** @typedef {{origin: string, localStorage: SavedEntry[], sessionStorage: SavedEntry[], indexedDB: SavedDatabase[]}} SavedOrigin */

/** @param {string} origin */
export function readStorageAsText(origin) {
  return answerAsText(readStorage(origin));
}

/** @param {string} json Of a `SavedOrigin`. */
export function writeStorageFromText(json) {
  return answerAsText(writeStorage(JSON.parse(json)));
}

/**
 * The JSON of a Rust `Result`. Text travels much faster than a value does.
 * @param {Promise<unknown>} work
 */
function answerAsText(work) {
  return work
    .then(
      Ok => ({Ok}),
      error => ({Err: String(error).replace(/\.$/, '')}),
    )
    .then(JSON.stringify);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) =>
    Object.assign(request, {onsuccess: () => resolve(request.result), onerror: () => reject(request.error)}),
  );
}

/** @param {IDBObjectStore | IDBIndex} owner */
function savedKeyPath({keyPath}) {
  return Array.isArray(keyPath) ? {keyPathArray: keyPath} : {keyPath: keyPath ?? undefined};
}

/**
 * @param {IDBObjectStore} store
 * @param {Set<string>} lost
 * @returns {Promise<SavedStore>}
 */
async function readStore(store, lost) {
  const indexes = [...store.indexNames]
    .map(name => store.index(name))
    .map(it => ({name: it.name, multiEntry: it.multiEntry, unique: it.unique, ...savedKeyPath(it)}));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  // Older versions of Playwright take a plain `null` for a value that is missing.
  const field = (/** @type {string} */ name, /** @type {unknown} */ value) =>
    value !== null && isPlainJson(value) ? {[name]: value} : {[`${name}Encoded`]: encodeValue(value)};
  const records = values.flatMap((value, at) => {
    try {
      return [{...(store.keyPath === null ? field('key', keys[at]) : {}), ...field('value', value)}];
    } catch (error) {
      lost.add(/** @type {Error} */ (error).message);
      return [];
    }
  });
  return {name: store.name, autoIncrement: store.autoIncrement, records, indexes, ...savedKeyPath(store)};
}

/** @param {string} origin */
function checkOrigin(origin) {
  if (self.origin !== origin) throw new Error(`The page has left ${origin}`);
}

/**
 * @param {Storage} storage
 * @param {Set<string>} lost
 * @returns {SavedEntry[]}
 */
function readEntries(storage, lost) {
  const keys = keysOf(storage).sort();
  return keys
    .map(name => ({name, value: storage.getItem(name) ?? ''}))
    .filter(({name, value}) => {
      // Libraries that compress into web storage leave halves of surrogate pairs, which UTF-8 cannot hold.
      const isText = name.isWellFormed() && value.isWellFormed();
      if (!isText) lost.add(`text that is not Unicode, under ${name.toWellFormed()}`);
      return isText;
    });
}

/** Whether the origin private file system has any. Fails outside a secure context, which has none. */
async function hasPrivateFiles() {
  const root = await navigator.storage.getDirectory();
  return !(await Reflect.get(root, 'keys').call(root).next()).done;
}

/** @param {string} origin */
async function readStorage(origin) {
  checkOrigin(origin);
  /** @type {Set<string>} */
  const lost = new Set();
  /** @type {SavedOrigin} */
  const stored = {
    origin,
    localStorage: readEntries(localStorage, lost),
    sessionStorage: readEntries(sessionStorage, lost),
    indexedDB: [],
  };
  for (const {name = ''} of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    const stores = [...database.objectStoreNames].map(each =>
      readStore(database.transaction(each).objectStore(each), lost),
    );
    stored.indexedDB.push({
      name,
      version: database.version,
      stores: await Promise.all(stores).finally(() => database.close()),
    });
  }
  return {stored, lost: [...lost], hasFiles: await hasPrivateFiles().catch(() => false)};
}

/**
 * @param {IDBDatabase} database
 * @param {SavedStore} saved
 */
function createStore(database, saved) {
  const store = database.createObjectStore(saved.name, {
    autoIncrement: saved.autoIncrement,
    keyPath: saved.keyPathArray ?? saved.keyPath,
  });
  for (const index of saved.indexes ?? [])
    store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  for (const record of saved.records ?? []) {
    const field = (/** @type {string} */ name) =>
      `${name}Encoded` in record ? decodeValue(record[`${name}Encoded`]) : record[name];
    store.add(field('value'), store.keyPath === null ? field('key') : undefined);
  }
}

/**
 * Its databases must not exist.
 * @param {SavedOrigin} saved
 */
async function writeStorage(saved) {
  checkOrigin(saved.origin);
  for (const {name, value} of saved.localStorage) localStorage.setItem(name, value);
  for (const {name, value} of saved.sessionStorage) sessionStorage.setItem(name, value);
  for (const {name, version, stores} of saved.indexedDB) {
    const request = indexedDB.open(name, version);
    /** @type {unknown} */
    let fault = new Error(`The page made the database ${name} anew before it could be filled`);
    request.onupgradeneeded = () => {
      try {
        stores.forEach(store => createStore(request.result, store));
        fault = null;
      } catch (error) {
        fault = error;
      }
    };
    (await resultOf(request)).close();
    if (fault) throw fault;
  }
  return true;
}
