/* Has the runner rewrite ES modules. Our hook must be the outermost, to get what other loaders have compiled. */

import {mayBeRewritten, rewritten} from './recording-scripts.js';
import {guarded, wrapMethod} from './wrapping.js';

/** @typedef {{format?: string | null, source?: string | ArrayBuffer | NodeJS.TypedArray | null}} Loaded */
/** @typedef {(url: string, context: object, next: (url: string, context: object) => any) => any} LoadHook */

const LOAD_HOOK_KEY = 'tabscope.load';
/** By major version, the first release in which hooks of the main thread get along with those of the loaders' thread. */
const SOUND_HOOKS_SINCE = {22: [22, 3], 24: [11, 1], 25: [1, 0]};
/** They load none of the app's code, and the loaders' thread would slow their start. */
const PACKAGE_MANAGER = /[/\\](npm|npx|npm-cli\.js|npx-cli\.js|pnpm(\.c?js)?|yarn(\.js)?|corepack(\.js)?)$/;

/** Of our hooks in this thread, only the last to be added does anything. */
let addedHooks = 0;

/**
 * @param {string} url
 * @param {Loaded} loaded
 * @returns {Loaded}
 */
function withRewrittenSource(url, loaded) {
  const {format, source} = loaded;
  // Node's own CommonJS goes through `_compile`. Given a source here, it would get a lesser `require`.
  const isCompiled = format === 'commonjs' && /\.([cm]?ts|[jt]sx)(\?|$)/.test(url);
  const isWanted = format === 'module' || format === 'module-typescript' || isCompiled;
  if (!isWanted || !source || !url.startsWith('file:') || !mayBeRewritten(url)) return loaded;
  const text = typeof source === 'string' ? source : new TextDecoder().decode(source);
  const code = rewritten(url, text, format === 'module-typescript');
  return code ? {...loaded, format: isCompiled ? format : 'module', source: code} : loaded;
}

/** Gives the function through which a new hook passes what has been loaded. */
function newLoadFilter() {
  const number = ++addedHooks;
  return (/** @type {string} */ url, /** @type {Loaded} */ loaded) =>
    (number === addedHooks && guarded(() => withRewrittenSource(url, loaded))) || loaded;
}

/** In the loaders' thread, for the module that `hookInLoadersThread` registers. */
export function offerLoadHook() {
  Reflect.defineProperty(Reflect, Symbol.for(LOAD_HOOK_KEY), {value: newLoadFilter});
}

/** @param {Function} register */
function hookInLoadersThread(register) {
  const preload = JSON.stringify(__filename);
  const code = `import {createRequire} from 'node:module';
    try { createRequire(${preload})(${preload}) } catch {}
    const filter = Reflect[Symbol.for('${LOAD_HOOK_KEY}')]?.() ?? ((url, loaded) => loaded);
    export const load = async (url, context, next) => filter(url, await next(url, context)); // ${++addedHooks}`;
  register(`data:text/javascript,${encodeURIComponent(code)}`);
}

/** @param {Function} registerHooks */
function hookInMainThread(registerHooks) {
  const filter = newLoadFilter();
  /** @type {LoadHook} */
  const load = (url, context, next) => filter(url, next(url, context));
  registerHooks({load});
}

function hasSoundHooks() {
  const [major, minor, patch] = process.versions.node.split('.').map(Number);
  const since = Reflect.get(SOUND_HOOKS_SINCE, major);
  return since ? minor > since[0] || (minor === since[0] && patch >= since[1]) : major > 25;
}

export function rewriteImportedModules() {
  if (PACKAGE_MANAGER.test(process.argv[1] ?? '')) return;
  const Module = require('node:module');
  const [name, addHook] = hasSoundHooks() ? ['registerHooks', hookInMainThread] : ['register', hookInLoadersThread];
  addHook(Reflect.get(Module, name));
  wrapMethod(Module, name, (register, self, args) => {
    const result = Reflect.apply(register, self, args);
    guarded(() => addHook(register));
    return result;
  });
  Module.syncBuiltinESMExports();
}
