/* Single steps of reading a value. Rust has made sure that each object here is no proxy, and knows the two marks. */

/** @param {'absent' | 'getter'} why */
const mark = why => Symbol(`tabscope:${why}`);

/**
 * @param {Handle<any>} object
 * @param {string} key
 */
export function ownData(object, key) {
  const property = Object.getOwnPropertyDescriptor(object, key);
  if (!property) return mark('absent');
  return Object.hasOwn(property, 'value') ? property.value : mark('getter');
}

/** @param {Handle<any>} object */
export function prototypeOf(object) {
  return Object.getPrototypeOf(object);
}

/**
 * What an accessor gives, if it is the browser's or the `value` of a ref of Vue.
 * @param {Handle<any>} holder
 * @param {string} key
 * @param {unknown[]} receivers The one object that it is read on.
 */
export function readAccessor(holder, key, ...receivers) {
  const receiver = receivers[0];
  if (key === 'value' && ownData(receiver, '__v_isRef') === true && Object.hasOwn(Object(receiver), '_rawValue'))
    return ownData(receiver, '_rawValue');
  const getter = Object.getOwnPropertyDescriptor(holder, key)?.get;
  // The text of a bound function or of a proxy has no name.
  const isNative =
    getter && /^function (get )?\w+\(\) \{ \[native code\] \}$/.test(Function.prototype.toString.call(getter));
  // The value of a password field is never read, and `flags` calls other getters.
  const type = key === 'value' && Object.getOwnPropertyDescriptor(holder, 'type')?.get;
  if (
    !isNative ||
    key === 'flags' ||
    key === 'cookie' ||
    (type && readAccessor(holder, 'type', receiver) === 'password')
  )
    return mark('getter');
  return Reflect.apply(getter, receiver, []);
}

/**
 * The value of a ref of Vue or of a signal of Svelte, and otherwise the object itself.
 * @param {Handle<any>} object
 */
export function heldBy(object) {
  if (ownData(object, '__v_isRef') === true && Object.hasOwn(object, '_rawValue')) return ownData(object, '_rawValue');
  return ['v', 'reactions', 'equals'].every(key => Object.hasOwn(object, key)) ? ownData(object, 'v') : object;
}

/**
 * A copy with the first fields of an object or a list, since the protocol would send them all.
 * @param {Handle<any>} object
 * @param {number} count
 */
export function firstFields(object, count) {
  const keys = Array.isArray(object)
    ? Array.from({length: Math.min(count, object.length)}, (_, at) => String(at))
    : Object.keys(object).slice(0, count);
  const copy = Object.create(null);
  for (const key of keys) copy[key] = Object.hasOwn(object, key) ? ownData(object, key) : undefined;
  return copy;
}
