/* Reads and writes an origin's web storage and IndexedDB, in Playwright's format. */

/** @typedef {{keyPath?: string, keyPathArray?: string[]}} SavedKeyPath */
/** @typedef {SavedKeyPath & {name: string, unique: boolean, multiEntry: boolean}} SavedIndex */
/** @typedef {SavedKeyPath & {name: string, autoIncrement: boolean, indexes?: SavedIndex[], records?: Record<string, any>[]}} SavedStore */
/** @typedef {{name: string, version: number, stores: SavedStore[]}} SavedDatabase */
/** @typedef {{name: string, value: string}} SavedEntry */
/** @typedef {{origin: string, localStorage: SavedEntry[], sessionStorage: SavedEntry[], indexedDB: SavedDatabase[]}} SavedOrigin */

const TYPED_ARRAYS = {i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array, f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array};
const SPECIAL_VALUES = {undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0};

/**
 * Text travels much faster than a value does.
 * @param {(argument: any) => Promise<unknown>} work
 * @param {string} text
 */
function answerAsText(work, text) {
  return work(JSON.parse(text)).then(Ok => ({Ok}), error => ({Err: String(error).replace(/\.$/, '')})).then(JSON.stringify);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => Object.assign(request, {onsuccess: () => resolve(request.result), onerror: () => reject(request.error)}));
}

/**
 * Whether JSON gives it back as it is.
 * @param {any} value
 * @param {unknown[]} around
 * @returns {boolean}
 */
function isPlainJson(value, around = []) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || ['string', 'boolean'].includes(typeof value)) return true;
  const isContainer = Array.isArray(value) || (typeof value === 'object' && Object.getPrototypeOf(value) === Object.prototype);
  return isContainer && !around.includes(value) && (Array.isArray(value) ? [...value] : Object.values(value)).every(each => isPlainJson(each, [...around, value]));
}

/** @param {ArrayBufferLike} buffer */
function toBase64(buffer) {
  return btoa(Array.from(new Uint8Array(buffer), byte => String.fromCharCode(byte)).join(''));
}

/** @param {string} text */
function fromBase64(text) {
  return Uint8Array.from(atob(text), letter => letter.charCodeAt(0)).buffer;
}

/**
 * In the older of Playwright's two spellings, which its newer versions read too. Throws the name of a kind that the
 * format lacks.
 * @param {any} value
 * @param {Map<unknown, number>} ids
 * @returns {unknown}
 */
function encodeValue(value, ids = new Map()) {
  const special = Object.entries(SPECIAL_VALUES).find(([, each]) => Object.is(each, value));
  if (special) return {v: special[0]};
  if (typeof value !== 'object') return typeof value === 'bigint' ? {bi: String(value)} : value;
  if (ids.has(value)) return {ref: ids.get(value)};
  const [id, inner] = [ids.size + 1, (/** @type {unknown} */ each) => encodeValue(each, ids)];
  const kind = Object.entries(TYPED_ARRAYS).find(([, type]) => value instanceof type)?.[0];
  if (kind) return {ta: {b: toBase64(value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength)), k: kind}};
  if (value instanceof ArrayBuffer) return {ab: {b: toBase64(value)}};
  if (value instanceof Date) return {d: value.toJSON()};
  if (value instanceof RegExp) return {r: {p: value.source, f: value.flags}};
  if (value instanceof Error) return {e: {n: value.name, m: value.message, s: value.stack}};
  ids.set(value, id);
  if (value instanceof Map) return {m: [...value].map(([key, each]) => ({k: inner(key), v: inner(each)})), id};
  if (value instanceof Set) return {s: [...value].map(inner), id};
  if (Array.isArray(value)) return {a: Array.from(value, inner), id};
  if (Object.getPrototypeOf(value) !== Object.prototype) throw new TypeError(value.constructor.name);
  return {o: Object.entries(value).map(([k, each]) => ({k, v: inner(each)})), id};
}

/**
 * Reads both spellings. In the newer, a container is a list that begins with its kind, and its id is its rank.
 * @param {any} code
 * @param {{byId: Map<number, unknown>, count: number}} seen
 * @returns {any}
 */
function decodeValue(code, seen = {byId: new Map(), count: 0}) {
  if (typeof code !== 'object' || code === null) return code;
  if ('ref' in code) return seen.byId.get(code.ref);
  if ('v' in code) return Reflect.get(SPECIAL_VALUES, code.v);
  if ('d' in code) return new Date(code.d ?? NaN);
  if ('bi' in code) return BigInt(code.bi);
  if ('r' in code) return new RegExp(code.r.p, code.r.f);
  if ('e' in code) return Object.assign(new Error(code.e.m), {name: code.e.n, stack: code.e.s});
  if ('ab' in code) return fromBase64(code.ab.b);
  if ('ta' in code) return new (Reflect.get(TYPED_ARRAYS, code.ta.k))(fromBase64(code.ta.b));
  const tag = ['a', 'o', 'm', 's'].find(each => each in code) ?? '';
  const older = () => [tag, ...(code[tag] ?? []).flatMap((/** @type {any} */ it) => ('om'.includes(tag) ? [it.k, it.v] : [it]))];
  const [kind, ...items] = Array.isArray(code) ? code : older();
  const container = Reflect.get({a: [], o: {}, m: new Map(), s: new Set()}, kind);
  if (!container) throw new TypeError('A record is encoded in a way that is not known');
  seen.byId.set((seen.count = code.id ?? seen.count + 1), container);
  const values = items.map(each => decodeValue(each, seen));
  for (const [at, value] of values.entries()) {
    if (kind === 'a') container.push(value);
    else if (kind === 's') container.add(value);
    else if (at % 2 && kind === 'm') container.set(values[at - 1], value);
    else if (at % 2) Object.defineProperty(container, values[at - 1], {value, enumerable: true});
  }
  return container;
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
  const indexes = [...store.indexNames].map(name => store.index(name)).map(it => ({name: it.name, multiEntry: it.multiEntry, unique: it.unique, ...savedKeyPath(it)}));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  // Older versions of Playwright take a plain `null` for a value that is missing.
  const field = (/** @type {string} */ name, /** @type {unknown} */ value) => (value !== null && isPlainJson(value) ? {[name]: value} : {[`${name}Encoded`]: encodeValue(value)});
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
  const keys = Array.from({length: storage.length}, (_, at) => storage.key(at) ?? '').sort();
  return keys.map(name => ({name, value: storage.getItem(name) ?? ''})).filter(({name, value}) => {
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
  const stored = {origin, localStorage: readEntries(localStorage, lost), sessionStorage: readEntries(sessionStorage, lost), indexedDB: []};
  for (const {name = ''} of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    const stores = [...database.objectStoreNames].map(each => readStore(database.transaction(each).objectStore(each), lost));
    stored.indexedDB.push({name, version: database.version, stores: await Promise.all(stores).finally(() => database.close())});
  }
  return {stored, lost: [...lost], hasFiles: await hasPrivateFiles().catch(() => false)};
}

/**
 * @param {IDBDatabase} database
 * @param {SavedStore} saved
 */
function createStore(database, saved) {
  const store = database.createObjectStore(saved.name, {autoIncrement: saved.autoIncrement, keyPath: saved.keyPathArray ?? saved.keyPath});
  for (const index of saved.indexes ?? []) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  for (const record of saved.records ?? []) {
    const field = (/** @type {string} */ name) => (`${name}Encoded` in record ? decodeValue(record[`${name}Encoded`]) : record[name]);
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
