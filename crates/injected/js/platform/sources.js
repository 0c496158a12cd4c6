/* Fetches sources as the page would. */

/**
 * @param {string} url
 * @param {number} limit
 */
export async function fetchText(url, limit) {
  const response = await fetch(url, {signal: AbortSignal.timeout(15_000)});
  const text = response.ok ? await response.text() : null;
  return text && text.length <= limit ? text : null;
}

export function securityPolicies() {
  return [...document.querySelectorAll('meta[http-equiv=content-security-policy i]')].map(
    meta => meta.getAttribute('content') ?? '',
  );
}

/** Whether a service worker may answer from a cache of its own. */
export async function hasWorkerCache() {
  return !!(await navigator.serviceWorker.getRegistration()) && (await caches.keys()).length > 0;
}
