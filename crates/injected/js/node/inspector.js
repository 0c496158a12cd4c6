/* The debugger of our own thread, which opens no port and answers at once. */

import {guarded} from './wrapping.js';

/** @typedef {{scriptId: string, url: string, hash: string, sourceMapURL?: string}} ParsedScript */

/** A server with hot updates evaluates scripts without end. */
const MAX_KNOWN_SCRIPTS = 20_000;

/** @type {import('node:inspector').Session | undefined} */
let inspectorSession;
/** @type {Map<string, ParsedScript>} */
const scriptsByHash = new Map();
/** @type {Map<string, ParsedScript>} */
export const scriptsById = new Map();

/** @type {{onScript: ((script: ParsedScript) => void)[], onPause?: (pause: any) => void}} */
export const debuggerHooks = {onScript: []};

/**
 * Gives `undefined` if the command fails, or the debugger is off.
 * @param {string} method
 * @param {object} [parameters]
 * @returns {any}
 */
export function post(method, parameters = {}) {
  let answer;
  guarded(() => inspectorSession?.post(method, parameters, (error, result) => (answer = error ? undefined : result)));
  return answer;
}

/** Whether a person's debugger may be attached, which would stop at our pauses too. */
export function isInspected() {
  return Boolean(guarded(() => require('node:inspector').url()));
}

/** @param {ParsedScript} script */
function onScriptParsed({scriptId, url, hash, sourceMapURL}) {
  if (!url) return;
  // A map within the script is read from its text.
  const script = {scriptId, url, hash, sourceMapURL: sourceMapURL?.startsWith('data:') ? 'data:' : sourceMapURL};
  for (const known of [scriptsByHash, scriptsById]) {
    if (known.size >= MAX_KNOWN_SCRIPTS) known.delete(known.keys().next().value ?? '');
  }
  scriptsByHash.set(hash, script);
  scriptsById.set(scriptId, script);
  for (const hook of debuggerHooks.onScript) guarded(() => hook(script));
}

export function enableDebugger() {
  guarded(() => {
    const session = new (require('node:inspector').Session)();
    session.connect();
    session.on('Debugger.scriptParsed', ({params}) => onScriptParsed(params));
    // With no debugger on a socket, Node goes on as soon as this returns.
    session.on('Debugger.paused', ({params}) => guarded(() => debuggerHooks.onPause?.(params)));
    inspectorSession = session;
  });
  post('Debugger.enable', {maxScriptsCacheSize: 10 << 20});
}

export function isDebugging() {
  return inspectorSession !== undefined;
}

export function disableDebugger() {
  guarded(() => inspectorSession?.disconnect());
  inspectorSession = undefined;
  scriptsByHash.clear();
  scriptsById.clear();
}

/**
 * As the runner takes a script.
 * @param {string} hash
 */
export function describeScript(hash) {
  const script = scriptsByHash.get(hash);
  const text = script && post('Debugger.getScriptSource', {scriptId: script.scriptId})?.scriptSource;
  return text ? {hash, url: script?.url, text: text.toWellFormed()} : undefined;
}
