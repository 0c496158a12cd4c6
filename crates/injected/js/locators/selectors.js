/* A CSS selector for an element that will still fit in another run of the page. */

import {CONTROLS} from '../dom/kinds.js';
import {attributeOf, matches, memberOf, tagOf} from '../dom/members.js';
import {ancestry, openRoots} from '../dom/tree.js';
import {idOf} from '../mirror/ids.js';
import {isStableClass, isStableId} from './stable-names.js';

const TEST_ID_ATTRIBUTES = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

/**
 * Those that go by the element alone, the most lasting first.
 * @param {Element} element
 */
function ownSelectors(element) {
  const [tag, id] = [CSS.escape(tagOf(element)), attributeOf(element, 'id')];
  /** @type {(prefix: string, names: string[]) => string[]} */
  const byAttributes = (prefix, names) =>
    names.flatMap(name => {
      const value = attributeOf(element, name);
      return value && value.length <= 60 && !/[\p{Cc}]/u.test(value)
        ? `${prefix}[${name}=${JSON.stringify(value)}]`
        : [];
    });
  const classes = [...element.classList].filter(isStableClass).slice(0, 4);
  const named = [
    ...byAttributes('', TEST_ID_ATTRIBUTES),
    ...(id && isStableId(id) ? [`#${CSS.escape(id)}`] : []),
    ...byAttributes(tag, ['name', 'aria-label', 'title']),
  ];
  return {named, plain: [...byAttributes(tag, ['type']), ...classes.map(name => `${tag}.${CSS.escape(name)}`), tag]};
}

/**
 * It is the only match in `roots` if it can be, and else in its own root. `isNamed` if it goes by an id or the like.
 * @param {Element} element
 * @param {ParentNode[]} roots
 * @returns {{selector: string, isNamed: boolean, isUnique: boolean}}
 */
export function selectorFor(element, roots) {
  const isUnique = (/** @type {string} */ selector) =>
    roots.reduce((count, root) => count + root.querySelectorAll(selector).length, 0) === 1;
  const {named, plain} = ownSelectors(element);
  const own = [...named, ...plain].find(isUnique);
  if (own) return {selector: own, isNamed: named.includes(own), isUnique: true};
  let path = '';
  for (let each = /** @type {Element | null} */ (element); each; each = memberOf(each, 'parentElement')) {
    const forms = ownSelectors(each);
    const tails = path ? [...[...named, ...plain].map(it => ` ${it}`), path] : [];
    const found = [...forms.named, ...forms.plain].flatMap(head => tails.map(tail => head + tail)).find(isUnique);
    if (found) return {selector: found, isNamed: false, isUnique: true};
    const tag = tagOf(each);
    const twins = [...(memberOf(each, 'parentNode')?.children ?? [])].filter(it => tagOf(it) === tag);
    path = ` > ${CSS.escape(tag)}${twins.length > 1 ? `:nth-of-type(${twins.indexOf(each) + 1})` : ''}${path}`;
  }
  return {selector: path.slice(3), isNamed: false, isUnique: isUnique(path.slice(3))};
}

/**
 * What a later run needs to find the element: its ids and those of its ancestors in the mirror, and a selector.
 * @param {Element} element
 */
export function traitsOf(element) {
  const MAX_ANCESTORS = 8;
  const around = ancestry(element)
    .slice(0, MAX_ANCESTORS)
    .map(each => (each instanceof HTMLLabelElement && each.control) || each);
  const control = around.find(each => matches(each, CONTROLS));
  return {nodes: around.map(idOf), ...selectorFor(control ?? element.closest('svg') ?? element, openRoots())};
}
