/* Has the runner rewrite what `require` compiles, and the modules that Vite and Turbopack evaluate. */

import {ask} from './channel.js';
import {captureSites, urlOfSite} from './stacks.js';
import {guarded, wrapMethod} from './wrapping.js';

/** A first sieve, which spares the runner most scripts. `runner/src/rewriting.rs` decides. */
const NOT_THE_APPS = /node_modules[/\\_]|[/\\]vendor-chunks[/\\]|manifest\.js$/;
const VITE_SCRIPT = /node_modules[/\\].*vite/;
/** V8 puts two lines before the body of a function that is made from a text, and Vite's maps count them. */
const FUNCTION_HEAD = '\n\n';
/** How Turbopack's runtime evaluates a hot update. `eval` itself cannot be wrapped, as it would see no local variable. */
const TURBOPACK_EVAL = '(0, eval)(';
const EVALUATOR_KEY = 'tabscope.evaluate';

/**
 * Gives `undefined` if the code is to run as it is.
 * @param {string} address A path, or a `file:` URL.
 * @param {string} text
 * @param {boolean} [isTypeScript] Node has yet to strip its types. It is then given without them.
 * @returns {string | undefined}
 */
export function rewritten(address, text, isTypeScript) {
  if (!mayBeRewritten(address) || !text.isWellFormed()) return undefined;
  return guarded(() => ask({rewrite: {address, text: isTypeScript ? withoutTypes(text) : text}}));
}

/** @param {string} address */
export function mayBeRewritten(address) {
  return !NOT_THE_APPS.test(address);
}

/**
 * Spaces take the place of the types. The app did not ask for this, so it is not warned that it is experimental.
 * @param {string} text
 */
function withoutTypes(text) {
  const {emitWarning} = process;
  try {
    process.emitWarning = () => {};
    return Reflect.get(require('node:module'), 'stripTypeScriptTypes')(text);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Compilers such as tsx wrap `_compile` on each module, so that of the prototype gets their output. */
export function rewriteRequiredModules() {
  const Module = require('node:module');
  wrapMethod(Module.prototype, '_compile', (compile, module, [text, path, format, ...rest]) => {
    const isTypeScript = String(format).endsWith('typescript');
    const code = guarded(() => withHotUpdates(path, text) ?? rewritten(path, text, isTypeScript));
    const codeFormat = code && isTypeScript ? format.replace(/-?typescript$/, '') || undefined : format;
    return Reflect.apply(compile, module, [code ?? text, path, codeFormat, ...rest]);
  });
}

/**
 * For Turbopack's runtime, its text with our evaluator in it.
 * @param {string} path
 * @param {string} text
 */
function withHotUpdates(path, text) {
  if (!path.endsWith('[turbopack]_runtime.js')) return undefined;
  const evaluate = globalThis.eval; // eslint-disable-line no-eval
  const value = (/** @type {string} */ code) => evaluate(guarded(() => rewrittenAsNamed(code)) ?? code);
  Reflect.defineProperty(Reflect, Symbol.for(EVALUATOR_KEY), {value, configurable: true});
  return text.replaceAll(TURBOPACK_EVAL, `Reflect[Symbol.for('${EVALUATOR_KEY}')](`);
}

/** @param {string} code It names itself in a comment. */
function rewrittenAsNamed(code) {
  const address = [...code.matchAll(/^\/\/# sourceURL=(.+)$/gm)].at(-1)?.[1];
  return address && rewritten(address, code);
}

/**
 * @param {Function} target
 * @param {unknown[]} args
 * @param {Function} newTarget
 */
function constructForVite(target, args, newTarget) {
  const body = args.at(-1);
  const isModule = args[0] === '__vite_ssr_exports__' && typeof body === 'string';
  const code = isModule && guarded(() => rewrittenAsNamed(FUNCTION_HEAD + body)?.slice(FUNCTION_HEAD.length));
  return Reflect.construct(target, code ? [...args.slice(0, -1), code] : args, newTarget);
}

/** Vite makes an async function of each module that it runs on the server. */
export function rewriteEvaluatedModules() {
  const prototype = Object.getPrototypeOf(async () => {});
  const value = new Proxy(prototype.constructor, {
    // An `import()` in such a function is resolved from the script that made it. So other callers meet no trap.
    get construct() {
      return captureSites(2).some(site => VITE_SCRIPT.test(urlOfSite(site))) ? constructForVite : undefined;
    },
  });
  Reflect.defineProperty(prototype, 'constructor', {value});
}
