/* Takes stacks as V8 has them, and gives the runner the scripts that it needs to find their original lines. */

import {describeScript} from './inspector.js';

/** @typedef {NodeJS.CallSite & {getScriptNameOrSourceURL(): string | null, getScriptHash(): string}} Site */

const MAX_SITES = 40;
const MAX_APP_FRAMES = 8;
/** A first sieve. The runner also knows the libraries within a bundle. */
const LIBRARY_SCRIPT = /^node:|^tabscope:|node_modules[/\\_]|^about:\/\/React|^rsc:\/\/React|\[turbopack\]_runtime/;

/** The hashes of the scripts that the runner has. */
const sentScripts = new Set();

/** @param {string | null | undefined} url */
export function mayBeAppScript(url) {
  return Boolean(url) && !LIBRARY_SCRIPT.test(url ?? '');
}

/** @param {NodeJS.CallSite} site */
export function urlOfSite(site) {
  return /** @type {Site} */ (site).getScriptNameOrSourceURL() ?? '';
}

/** @param {NodeJS.CallSite[]} sites */
export function hasAppSite(sites) {
  return sites.some(site => mayBeAppScript(urlOfSite(site)));
}

/**
 * The present stack, with the functions that await it.
 * @returns {NodeJS.CallSite[]}
 */
export function captureSites(limit = MAX_SITES) {
  const {prepareStackTrace, stackTraceLimit} = Error;
  try {
    Error.prepareStackTrace = (_, sites) => sites;
    Error.stackTraceLimit = limit;
    const holder = {stack: []};
    Error.captureStackTrace(holder, captureSites);
    return Array.isArray(holder.stack) ? holder.stack : [];
  } catch {
    return [];
  } finally {
    Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  }
}

/**
 * A message for the script with this hash, unless the runner has it.
 * @param {string} hash
 */
function unsentScript(hash) {
  const script = sentScripts.has(hash) ? undefined : describeScript(hash);
  if (script) sentScripts.add(hash);
  return script ? [{script}] : [];
}

/**
 * The frames that may be the app's, and the messages that must go before them.
 * @param {NodeJS.CallSite[]} sites
 * @param {boolean} withThrowers Also the libraries' frames above the first of those.
 */
export function framesOf(sites, withThrowers) {
  const [scripts, frames] = [/** @type {object[]} */ ([]), /** @type {object[]} */ ([])];
  let appFrames = 0;
  for (const site of /** @type {Site[]} */ (sites)) {
    const url = urlOfSite(site);
    const isApps = mayBeAppScript(url);
    if (!isApps && (!withThrowers || appFrames > 0 || !url || url === __filename)) continue;
    const hash = site.getScriptHash();
    scripts.push(...unsentScript(hash));
    const [line, column] = [site.getLineNumber() ?? 1, site.getColumnNumber() ?? 1];
    frames.push({hash, url, line, column, function: site.getFunctionName()?.toWellFormed() ?? ''});
    if (isApps && ++appFrames === MAX_APP_FRAMES) break;
  }
  return {scripts, frames};
}
