/* For looking at styles, web storage and sources. */

/** @typedef {'localStorage' | 'sessionStorage'} StorageName */

/** @param {Node} node */
function elementOf(node) {
  return lineage(node)[0];
}

/**
 * Short names for the element and its ancestors, and its box.
 * @param {Element} element
 */
function styleLineage(element) {
  const {x, y, width, height} = element.getBoundingClientRect();
  return {labels: lineage(element).map(selectorOf), bounds: element.getClientRects().length ? [x, y, width, height] : null};
}

/** @param {StorageName} name */
function listStored(name) {
  const storage = window[name];
  const keys = Array.from({length: storage.length}, (_, at) => storage.key(at) ?? '').sort();
  return keys.map(key => {
    const value = storage.getItem(key) ?? '';
    return [key.slice(0, 300), value.slice(0, 20_000), value.length];
  });
}

/**
 * @param {StorageName} name
 * @param {string} key
 * @param {string} value
 */
function store(name, key, value) {
  window[name].setItem(key, value);
}

/**
 * @param {StorageName} name
 * @param {string | null} key
 */
function deleteStored(name, key) {
  const storage = window[name];
  const before = storage.length;
  if (key === null) storage.clear();
  else storage.removeItem(key);
  return before - storage.length;
}

/**
 * @param {string} url
 * @param {number} most
 */
async function fetchText(url, most) {
  const response = await fetch(url, {signal: AbortSignal.timeout(15_000)});
  const text = response.ok ? await response.text() : null;
  return text && text.length <= most ? text : null;
}
