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
    return [shorten(key, 300), value.slice(0, 40_000).toWellFormed(), value.length];
  });
}

/**
 * Digests of the entries that `notYetGiven` has given. The values themselves would show in a heap snapshot.
 * @type {Set<number>}
 */
const givenDigests = new Set();

/** @param {string} text */
function digestOf(text) {
  let digest = text.length;
  for (let at = 0; at < text.length; at++) digest = (Math.imul(digest, 31) + text.charCodeAt(at)) | 0;
  return digest;
}

/**
 * The smallest of these names and values, but for those that it has given before.
 * @param {[string, string][]} entries
 * @param {number} maxTotal
 */
function notYetGiven(entries, maxTotal) {
  const [MAX_VALUE, MAX_DIGESTS] = [50_000, 20_000];
  if (givenDigests.size > MAX_DIGESTS) givenDigests.clear();
  const fresh = [];
  let total = 0;
  for (const [name, whole] of entries.sort((a, b) => a[1].length - b[1].length)) {
    const value = whole.slice(0, MAX_VALUE);
    total += value.length;
    if (total > maxTotal) break;
    const digest = digestOf(name + value);
    if (value && !givenDigests.has(digest)) fresh.push([name.toWellFormed(), value.toWellFormed()]);
    givenDigests.add(digest);
  }
  return fresh;
}

/** The new names and values in web storage, fields and meta tags. */
function newKeptValues() {
  const [MAX_TOTAL, MAX_FIELDS] = [500_000, 200];
  fieldWatcher().scan(document);
  /** @param {StorageName} name */
  const entriesOf = name => {
    try {
      return Object.entries(window[name]);
    } catch {
      // A document without an origin has no storage.
      return [];
    }
  };
  const marked = [...document.querySelectorAll('input[type=hidden][name], meta[name][content]')];
  /** @type {[string, string][]} */
  const inMarkup = marked.map(each => [each.getAttribute('name') ?? '', each.getAttribute('content') ?? each.getAttribute('value') ?? '']);
  const fields = document.querySelectorAll('input').values().take(MAX_FIELDS).filter(each => each.value.length >= 6 && ['text', 'tel', 'number'].includes(each.type));
  /** @type {[string, string][]} */
  const inFields = [...fields].map(each => [fieldWatcher().namesOf(each), each.value]);
  return notYetGiven([...entriesOf('localStorage'), ...entriesOf('sessionStorage'), ...inMarkup, ...inFields], MAX_TOTAL);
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
 * @param {number} limit
 */
async function fetchText(url, limit) {
  const response = await fetch(url, {signal: AbortSignal.timeout(15_000)});
  const text = response.ok ? await response.text() : null;
  return text && text.length <= limit ? text : null;
}

function securityPolicies() {
  return [...document.querySelectorAll('meta[http-equiv=content-security-policy i]')].map(meta => meta.getAttribute('content') ?? '');
}
