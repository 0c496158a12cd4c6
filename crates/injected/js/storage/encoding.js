/* The values of IndexedDB in Playwright's format. It needs no DOM. */

const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
const SPECIAL_VALUES = {undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0};

/**
 * Whether JSON gives it back as it is.
 * @param {any} value
 * @param {unknown[]} around
 * @returns {boolean}
 */
export function isPlainJson(value, around = []) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || ['string', 'boolean'].includes(typeof value)) return true;
  const isContainer =
    Array.isArray(value) || (typeof value === 'object' && Object.getPrototypeOf(value) === Object.prototype);
  return (
    isContainer &&
    !around.includes(value) &&
    (Array.isArray(value) ? [...value] : Object.values(value)).every(each => isPlainJson(each, [...around, value]))
  );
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
export function encodeValue(value, ids = new Map()) {
  const special = Object.entries(SPECIAL_VALUES).find(([, each]) => Object.is(each, value));
  if (special) return {v: special[0]};
  if (typeof value !== 'object') return typeof value === 'bigint' ? {bi: String(value)} : value;
  if (ids.has(value)) return {ref: ids.get(value)};
  const [id, inner] = [ids.size + 1, (/** @type {unknown} */ each) => encodeValue(each, ids)];
  const kind = Object.entries(TYPED_ARRAYS).find(([, type]) => value instanceof type)?.[0];
  if (kind)
    return {ta: {b: toBase64(value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength)), k: kind}};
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
export function decodeValue(code, seen = {byId: new Map(), count: 0}) {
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
  const older = () => [
    tag,
    ...(code[tag] ?? []).flatMap((/** @type {any} */ it) => ('om'.includes(tag) ? [it.k, it.v] : [it])),
  ];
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
