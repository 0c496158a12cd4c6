/* Reads the text of selectors and declarations. It needs no DOM. */

/**
 * A set of elements that holds at least all that some selectors can ever match.
 * @typedef {{classes: Set<string>, selectors: Set<string>, joined?: string}} Subjects
 */

/** The properties that `lookOf` and `generatedText` read, and those that decide them. */
export const LOOK_DECLARATION =
  /(?:^|; )(?:all|clip|clip-path|content|content-visibility|cursor|display|float|opacity|overflow|overflow-[xy]|position|text-transform|visibility|white-space|white-space-collapse): [^;]*/g;
/** The values that `concealment` and `isIconWord` look for. Their properties are too common to follow with any value. */
export const CONCEALING_DECLARATION = new RegExp(
  `(?:^|;) *(?:${[
    /font(?:-size)?: *0(?![.\d])/,
    /font(?:-family)?:[^;]*(?:icon|symbols)/,
    /(?:text-indent|left|top): *-\d{3}/,
    /filter:[^;]*opacity\(0%?\)/,
    /clip-path: *(?:inset|circle)/,
    /scale:(?:[^;]* )?0(?![.\d])/,
    /(?:transform|translate):[^;]*(?:scale\w*\((?:[^)]*, *)?0%?[,)]|matrix|\d{3}[.\d]*(?:px|%|v[wh]))/,
    /(?:clip-path|filter|scale|text-indent|transform|translate):[^;]*\b(?:var|attr|if|env)\(/,
    /(?:clip-path|scale|text-indent):[^;]*calc\(/,
  ]
    .map(pattern => pattern.source)
    .join('|')})`,
  'i',
);
export const INDIRECT_VALUE = /\b(var|attr|if|env)\(/;

/**
 * The selector, at the same length, with nothing in an escape, a string or brackets that reads as syntax.
 * @param {string} selector
 */
export function blankLiterals(selector) {
  const blank = (/** @type {string} */ text) => '_'.repeat(text.length);
  return selector
    .replace(/\\(?:[\da-f]{1,6} ?|.)|"(?:\\.|[^"\\])*"/gi, blank)
    .replace(/\[[^\]]*\]/g, text => `[${blank(text.slice(2))}]`);
}

/**
 * As `blankLiterals`, and without the arguments of functions.
 * @param {string} selector
 */
function topLevel(selector) {
  let depth = 0;
  return blankLiterals(selector).replace(/[^]/g, letter => {
    depth += Number(letter === '(');
    const shown = depth ? '_' : letter;
    depth -= Number(letter === ')');
    return shown;
  });
}

/** @param {string} list */
export function splitSelectors(list) {
  return [...topLevel(list).matchAll(/[^, ][^,]*/g)].map(({0: {length}, index}) => list.slice(index, index + length));
}

/**
 * Adds what the selector could match if every state held and every sibling were there.
 * @param {Subjects} subjects
 * @param {string} selector
 */
export function addSubjects(subjects, selector) {
  const top = topLevel(selector);
  // An element has the ancestors of its sibling.
  const steps = [...top.matchAll(/[^ ]+/g)].filter(
    ([step], at, all) => ![step, all[at + 1]?.[0]].some(each => each === '+' || each === '~'),
  );
  const partsOf = (/** @type {RegExpExecArray} */ {0: step, index}) =>
    [...step.matchAll(/(?:::?|[.#[])?[^:.#[]+/g)].map(part => selector.substr(index + part.index, part[0].length));
  const compounds = steps.map(step =>
    partsOf(step)
      .map(part => (part === ':root' ? 'html' : part))
      .filter(part => !part.startsWith(':')),
  );
  const name = compounds
    .at(-1)
    ?.findLast(part => part.startsWith('.'))
    ?.slice(1);
  /** @type {(escape: string, code?: string, letter?: string) => string} */
  const unescape = (_, code, letter) => letter ?? String.fromCodePoint(parseInt(code ?? '', 16));
  if (name) return void subjects.classes.add(name.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, unescape).toLowerCase());
  const last = steps.slice(-1).flatMap(partsOf);
  const alternatives = last.map(part => /^:(?:is|where)\((.+)\)$/.exec(part)?.[1]).find(Boolean);
  if (alternatives && !compounds.at(-1)?.length)
    return splitSelectors(alternatives).forEach(each => addSubjects(subjects, each));
  // No element of the document is a host to its own sheets.
  if (last.some(part => part.startsWith(':host'))) return;
  const general = compounds.map(parts => parts.join('') || '*').join(' ');
  subjects.selectors.add(CSS.supports(`selector(${general})`) ? general : '*');
}

/**
 * The text of a computed `content`. Empty if it has only spaces and the glyphs of icon fonts.
 * @param {string} content
 */
export function wordsOfContent(content) {
  if (!content.includes('"')) return '';
  const tokens = [...(content.match(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^"])*?\)|"(?:\\.|[^"\\])*"|\//gs) ?? [])];
  // What follows a slash is the alternative for readers.
  const strings = tokens.slice(tokens.indexOf('/') + 1).filter(token => token.startsWith('"'));
  const unescape = (/** @type {string} */ text) =>
    text.replace(/\\(?:[\da-f]{1,2} ?|(.))/gs, (_, letter) => letter ?? ' ');
  const text = strings.map(token => unescape(token.slice(1, -1))).join('');
  return /[^\s\p{Co}]/u.test(text) ? text.toWellFormed() : '';
}
