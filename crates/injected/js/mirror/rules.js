/* What the style sheets say about whose look can change without a mutation. */

import {attributeOf, matches, tagOf} from '../dom/members.js';
import {
  CONCEALING_DECLARATION,
  INDIRECT_VALUE,
  LOOK_DECLARATION,
  addSubjects,
  blankLiterals,
  splitSelectors,
} from './css-syntax.js';

/** @import {Subjects} from './css-syntax.js' */

/**
 * @typedef {object} RuleIndex
 * @property {string} source The text of the sheets that it was made from.
 * @property {Subjects} volatile Elements whose look depends on a state, a sibling, a container or a variable.
 * @property {Subjects} generating Elements that may have words before or after them.
 * @property {Subjects} concealing Elements that may be hidden in one of the rarer ways.
 * @property {string} selectors Those of every rule that bears on a look.
 * @property {Map<string, MediaQueryList>} queries
 * @property {string} media Which of the queries held at the last reading.
 */

/** Reading the look of one element takes about as long as comparing this much CSS. */
const CSS_PER_ELEMENT = 400;
const MIN_INDEXED_ELEMENTS = 150;
let cssLength = 0;

/**
 * Copies of the sheets of other origins, by URL. `null` stands for one that could not be had.
 * @type {Map<string, CSSStyleSheet | null>}
 */
const foreignSheets = new Map();
/** @type {Set<string>} */
export const wantedSheets = new Set();

/**
 * @param {string} url
 * @param {string | null} text
 */
export function supplySheet(url, text) {
  // A constructed sheet drops its imports.
  const sheet = text === null || text.includes('@import') ? null : new CSSStyleSheet();
  sheet?.replaceSync(text ?? '');
  foreignSheets.set(url, sheet);
}

/**
 * The rules of a sheet and of those that it imports, or `null` if some cannot be read.
 * @param {CSSStyleSheet} sheet
 * @returns {{sheet: CSSStyleSheet, rules: CSSRule[]}[] | null}
 */
function readSheet(sheet) {
  let rules;
  try {
    rules = [...sheet.cssRules];
  } catch {
    const copy = foreignSheets.get(sheet.href ?? '');
    if (copy === undefined && sheet.href) wantedSheets.add(sheet.href);
    if (!copy) return null;
    rules = [...copy.cssRules];
  }
  const imported = rules.flatMap(rule =>
    rule instanceof CSSImportRule && rule.styleSheet ? [readSheet(rule.styleSheet)] : [],
  );
  return imported.includes(null) ? null : [{sheet, rules}, ...imported.flatMap(each => each ?? [])];
}

/**
 * `earlier` if the sheets and the media are as they were, else a new index. `null` if a sheet cannot be read, or if
 * reading every element's look is the cheaper way.
 * @param {RuleIndex | null} earlier
 * @param {number} elementCount
 * @returns {RuleIndex | null}
 */
export function currentRules(earlier, elementCount) {
  if (elementCount < MIN_INDEXED_ELEMENTS || elementCount * CSS_PER_ELEMENT < cssLength) return null;
  const read = [...document.styleSheets, ...document.adoptedStyleSheets]
    .filter(sheet => !sheet.disabled)
    .map(readSheet);
  if (read.includes(null)) return null;
  const sheets = read.flatMap(each => each ?? []);
  // An edit through the CSSOM is announced to nobody, so only the text can tell.
  const source = sheets
    .map(({sheet, rules}) => sheet.media.mediaText + rules.map(rule => rule.cssText).join(''))
    .join('\n');
  cssLength = source.length;
  const index = earlier?.source === source ? earlier : indexRules(sheets, source);
  const media = [...index.queries.values()].map(query => Number(query.matches)).join('');
  return index === earlier && media === index.media ? index : {...index, media};
}

/**
 * @param {{sheet: CSSStyleSheet, rules: CSSRule[]}[]} sheets
 * @param {string} source
 * @returns {RuleIndex}
 */
function indexRules(sheets, source) {
  const none = () => ({classes: new Set(), selectors: new Set()});
  /** @type {RuleIndex} */
  const index = {
    source,
    volatile: none(),
    generating: none(),
    concealing: none(),
    selectors: '',
    queries: new Map(),
    media: '',
  };
  /**
   * @param {Iterable<CSSRule>} rules
   * @param {string[]} parents The selectors of the rule that these are nested in.
   * @param {string[]} conditions The media queries around them.
   * @param {boolean} isConditional They depend on a container or a scope.
   */
  const visit = (rules, parents, conditions, isConditional) => {
    for (const rule of rules) {
      if (rule instanceof CSSKeyframesRule || rule instanceof CSSPageRule || rule instanceof CSSFontFaceRule) continue;
      const nest = (/** @type {string} */ own) =>
        parents.length ? parents.map(parent => own.replaceAll('&', () => parent)) : [own.replaceAll('&', ':scope')];
      /** @type {string} */
      const text = Reflect.get(rule, 'style')?.cssText ?? '';
      const [declarations, conceals] = [text.match(LOOK_DECLARATION)?.join(''), CONCEALING_DECLARATION.test(text)];
      /** @type {CSSRuleList | undefined} */
      const inner = Reflect.get(rule, 'cssRules');
      if (!declarations && !conceals && !inner?.length) continue;
      const selectors = rule instanceof CSSStyleRule ? splitSelectors(rule.selectorText).flatMap(nest) : parents;
      if (declarations || conceals) {
        for (const query of conditions) if (!index.queries.has(query)) index.queries.set(query, matchMedia(query));
        for (const selector of selectors.length ? selectors : ['*'])
          indexSelector(index, selector, declarations ?? '', isConditional, conceals);
      }
      const isPlain = [CSSStyleRule, CSSMediaRule, CSSSupportsRule, CSSLayerBlockRule].some(
        kind => rule instanceof kind,
      );
      visit(
        inner ?? [],
        selectors,
        rule instanceof CSSMediaRule ? [...conditions, rule.conditionText] : conditions,
        isConditional || !isPlain,
      );
    }
  };
  for (const {sheet, rules} of sheets) {
    const conditions = [];
    for (let each = /** @type {CSSStyleSheet | null} */ (sheet); each; each = each.parentStyleSheet)
      conditions.push(each.media.mediaText || 'all');
    visit(rules, [], conditions, false);
  }
  return index;
}

/**
 * @param {RuleIndex} index
 * @param {string} selector
 * @param {string} declarations
 * @param {boolean} isConditional
 * @param {boolean} conceals
 */
function indexSelector(index, selector, declarations, isConditional, conceals) {
  index.selectors += `${selector},`;
  const syntax = blankLiterals(selector);
  const pseudoElement = /::([\w-]+)/.exec(syntax)?.[1];
  if (pseudoElement && !['before', 'after', 'details-content'].includes(pseudoElement)) return;
  const dependsOnMore = /[+~]|(?<!:):(?!:|not\(|is\(|where\(|root\b)/.test(syntax) || INDIRECT_VALUE.test(declarations);
  if (declarations && (isConditional || dependsOnMore)) addSubjects(index.volatile, selector);
  if (conceals && !pseudoElement) addSubjects(index.concealing, selector);
  if (pseudoElement && /(^|; )content: (?!none|normal|"[\s\p{Co}]*"( !important)?($|;))/u.test(declarations))
    addSubjects(index.generating, selector);
}

/**
 * @param {Subjects} subjects
 * @param {Element} element
 */
export function isSubject(subjects, element) {
  // Classes match in either case in quirks mode.
  const classes = subjects.classes.size ? attributeOf(element, 'class')?.toLowerCase().split(/\s+/) : undefined;
  subjects.joined ??= [...subjects.selectors].join(',');
  return (
    !!classes?.some(name => subjects.classes.has(name)) || (!!subjects.joined && matches(element, subjects.joined))
  );
}

/**
 * Whether the browser's own sheet, or the element's inline style, makes its look depend on something else.
 * @param {Element} element
 */
export function hasIndirectStyle(element) {
  if (tagOf(element) === 'dialog' || tagOf(element) === 'area') return true;
  if (!Element.prototype.hasAttributes.call(element)) return false;
  return attributeOf(element, 'popover') !== null || INDIRECT_VALUE.test(attributeOf(element, 'style') ?? '');
}

/**
 * @param {RuleIndex} index
 * @param {Element} element
 */
export function mayBeConcealed(index, element) {
  return isSubject(index.concealing, element) || CONCEALING_DECLARATION.test(attributeOf(element, 'style') ?? '');
}

/**
 * Whether a change of the attribute can alter which rules apply within the element.
 * @param {RuleIndex} index
 * @param {Element} element
 * @param {string} name
 * @param {string | null} oldValue
 */
export function bearsOnRules({selectors}, element, name, oldValue) {
  if (['id', 'open', 'slot', 'href'].includes(name) || selectors.includes(`[${name}`)) return true;
  if (name !== 'class') return false;
  const [before, now] = [oldValue, attributeOf(element, name)].map(list => new Set(list?.split(/\s+/).filter(Boolean)));
  return (
    document.compatMode === 'BackCompat' ||
    [...before.symmetricDifference(now)].some(each => selectors.includes(`.${CSS.escape(each)}`))
  );
}
