/* Picks the values that have not been reported yet. */

/** @typedef {[name: string, value: string]} KeptValue */

/**
 * Digests of the entries that `unreported` has given. The values themselves would show in a heap snapshot.
 * @type {Set<number>}
 */
const reportedDigests = new Set();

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
export function unreported(entries, maxTotal) {
  const [MAX_VALUE, MAX_DIGESTS] = [50_000, 20_000];
  if (reportedDigests.size > MAX_DIGESTS) reportedDigests.clear();
  const fresh = [];
  let total = 0;
  for (const [name, whole] of entries.sort((a, b) => a[1].length - b[1].length)) {
    const value = whole.slice(0, MAX_VALUE);
    total += value.length;
    if (total > maxTotal) break;
    const digest = digestOf(name + value);
    if (value && !reportedDigests.has(digest)) fresh.push([name.toWellFormed(), value.toWellFormed()]);
    reportedDigests.add(digest);
  }
  return fresh;
}
