/* The recovery codes, authenticator keys and new tokens that a page shows for a person to copy. */

import {flatChildren, flatDescendants} from '../dom/flat-tree.js';
import {isElement, isText, matches, tagOf} from '../dom/members.js';
import {shownTexts} from '../dom/shown-text.js';
import {ancestry, deepElements} from '../dom/tree.js';
import {
  AUTHENTICATOR_WORDS,
  ONLY_ONCE_WORDS,
  RECOVERY_WORDS,
  isAuthenticatorKey,
  recoveryCodesIn,
  tokenShownOnce,
} from './codes.js';

/** @import {KeptValue} from './new-values.js' */

/** @param {Element} element */
function headingRank(element) {
  return Number(/^h([1-6])$/.exec(tagOf(element))?.[1] ?? Infinity);
}

/**
 * The elements whose own text has these words, but for links and buttons, which lead to another part of the app.
 * @param {Element[]} elements
 * @param {RegExp} words
 */
function labelsWith(elements, words) {
  const MAX_LABELS = 10;
  const ownText = (/** @type {Element} */ each) =>
    flatChildren(each)
      .map(child => (isText(child) ? child.data : ''))
      .join('');
  const leadsAway = (/** @type {Element} */ each) =>
    matches(each, 'a, button, nav, script, style, [role=tab], [role=menuitem]');
  return elements
    .values()
    .filter(each => words.test(ownText(each)) && !ancestry(each).some(leadsAway))
    .take(MAX_LABELS)
    .toArray();
}

/**
 * The lines from a label on, up to the next heading of its rank.
 * @param {Element} label
 */
function linesFrom(label) {
  const [MAX_LINES, MAX_LENGTH] = [120, 5000];
  const path = ancestry(label);
  const rank = Math.min(...path.slice(0, 3).map(headingRank), 6);
  const following = path.slice(1).flatMap((parent, at) => {
    const children = flatChildren(parent);
    return children.slice(children.indexOf(path[at]) + 1).slice(0, MAX_LINES);
  });
  /** @type {Set<string>} */
  const lines = new Set();
  for (const node of [label, ...following]) {
    const within = isElement(node) ? [node, ...flatDescendants(node).take(MAX_LINES * 5)] : [];
    const text = node.textContent ?? '';
    if (
      lines.size > MAX_LINES ||
      text.length > MAX_LENGTH ||
      (node !== label && within.some(each => headingRank(each) <= rank))
    )
      break;
    const values = within.map(each =>
      each instanceof HTMLTextAreaElement || each instanceof HTMLInputElement
        ? each.value
        : tagOf(each) === 'code'
          ? (each.textContent ?? '')
          : '',
    );
    const written = [text, ...values].flatMap(each => each.split('\n'));
    for (const line of [...(isElement(node) ? shownTexts(node) : []), ...written])
      if (line.trim()) lines.add(line.trim());
  }
  return [...lines];
}

/** @returns {KeptValue[]} */
export function listedCodes() {
  const elements = [...deepElements(document)];
  const text = [document.body, ...elements.map(each => each.shadowRoot)].map(root => root?.textContent ?? '').join();
  const sectionsAfter = (/** @type {RegExp} */ words) =>
    words.test(text) ? labelsWith(elements, words).map(linesFrom) : [];
  const codes = [
    ...sectionsAfter(RECOVERY_WORDS).flatMap(recoveryCodesIn),
    ...sectionsAfter(AUTHENTICATOR_WORDS).flat().filter(isAuthenticatorKey),
    ...sectionsAfter(ONLY_ONCE_WORDS).flatMap(tokenShownOnce),
  ];
  // By its name alone, one without a digit would pass for words.
  for (const code of codes) Reflect.get(globalThis, 'tabscopePassword')?.(code);
  return codes.map(code => ['recovery code', code]);
}
