/* Runs in the isolated world of a tab's new documents, before the page's scripts, until one has the origin. */

/**
 * @param {string} origin
 * @param {{name: string, value: string}[]} entries
 */
function seedSession(origin, entries) {
  if (self.origin !== origin || window !== top) return;
  try {
    for (const {name, value} of entries) sessionStorage.setItem(name, value);
  } catch {
    // The app must not get an error of ours if its storage is full or switched off.
  }
}
