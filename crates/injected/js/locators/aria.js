/* Roles and names by Playwright's rules, which differ from Chrome's. */

import {flatChildren, flatDescendants} from '../dom/flat-tree.js';
import {attributeOf, isText, matches, tagOf} from '../dom/members.js';
import {ancestry, referencedBy} from '../dom/tree.js';
import {isCssVisible} from '../dom/visibility.js';
import {normalText, startOf} from './queries.js';

/**
 * The elements that have each role without saying so.
 * @type {Record<string, string>}
 */
export const NATIVE_ROLES = {
  button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
  link: 'a[href], area[href]',
  checkbox: 'input[type=checkbox]',
  radio: 'input[type=radio]',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  listbox: 'select:is([multiple], [size]:not([size="0"], [size="1"]))',
  combobox: 'select, input[list]',
  searchbox: 'input[type=search]',
  textbox: 'textarea, input:not([type=hidden])',
  heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img:not([alt=""])',
  option: 'option',
  dialog: 'dialog',
  row: 'tr',
  listitem: 'li',
  article: 'article',
  navigation: 'nav',
  main: 'main',
  group: 'fieldset',
  status: 'output',
};
const NAMED_BY_CONTENT =
  /^(button|link|checkbox|radio|switch|heading|option|tab|menuitem.*|treeitem|gridcell|columnheader|tooltip)$/;
const OTHER_ROLES = /^(alert|alertdialog|form|grid|menu|progressbar|region|tabpanel|toolbar|tree)$/;

/**
 * Whether elements can be looked up by this role as Playwright would.
 * @param {string} role
 */
export function isKnownRole(role) {
  return Object.hasOwn(NATIVE_ROLES, role) || NAMED_BY_CONTENT.test(role) || OTHER_ROLES.test(role);
}

/** @param {Element} element */
export function ariaRoleOf(element) {
  const given = attributeOf(element, 'role')?.trim().split(' ')[0];
  if (given) return isKnownRole(given) ? given : undefined;
  return Object.keys(NATIVE_ROLES).find(role => matches(element, NATIVE_ROLES[role]));
}

/** @param {Element} element */
export function isAriaHidden(element) {
  return !isCssVisible(element) || ancestry(element).some(each => attributeOf(each, 'aria-hidden') === 'true');
}

/**
 * The runs of text, and of what stands for text, that make up an element's content.
 * @param {Element} top
 * @param {Element} field Whose own value is no part of its name.
 * @returns {string[]}
 */
function contentRuns(top, field) {
  return flatChildren(top).flatMap(child => {
    if (isText(child)) return child.data;
    if (child === field || attributeOf(child, 'aria-hidden') === 'true' || getComputedStyle(child).display === 'none')
      return [];
    const runs = [attributeOf(child, 'aria-label') || attributeOf(child, 'alt') || contentRuns(child, field)].flat();
    return getComputedStyle(child).display === 'inline' && tagOf(child) !== 'br' ? runs : ['\0', ...runs, '\0'];
  });
}

/**
 * @param {Element} element
 * @returns {Element[]}
 */
export function labelsOf(element) {
  const referred = referencedBy(element, 'aria-labelledby');
  if (referred.length || attributeOf(element, 'aria-label')?.trim()) return referred;
  return [...(Reflect.get(element, 'labels') ?? [])];
}

/**
 * Its accessible name, and whether nothing that is hard to foresee, such as an icon, joins that.
 * @param {Element} element
 * @param {string} role
 */
export function ariaNameOf(element, role) {
  const [labels, own] = [labelsOf(element), normalText(attributeOf(element, 'aria-label'))];
  if (!labels.length && own) return {text: own, isWhole: true};
  const legend = element.querySelector(':scope > legend');
  const content = NAMED_BY_CONTENT.test(role) ? [element] : [];
  const sources = [labels, legend ? [legend] : [], content].find(each => each.length) ?? [];
  const text = normalText(
    sources
      .map(it => (it === element ? '' : attributeOf(it, 'aria-label')) || contentRuns(it, element).join(''))
      .join(' ')
      .replaceAll('\0', ' '),
  );
  /** @param {Element} each */
  const addsText = each => each !== element && matches(each, 'input, select, textarea, [title], [aria-labelledby]');
  const generates = (/** @type {Element} */ each) =>
    ['::before', '::after'].some(it => !/^(none|normal|"\s*")$/.test(getComputedStyle(each, it).content));
  if (text)
    return {
      text,
      isWhole: !sources.flatMap(it => [it, ...flatDescendants(it).take(50)]).some(it => addsText(it) || generates(it)),
    };
  const fallback = [
    matches(element, 'input:is([type=button], [type=submit], [type=reset])') ? 'value' : 'alt',
    'title',
    'placeholder',
  ]
    .map(name => normalText(attributeOf(element, name)))
    .find(Boolean);
  // An icon that a style rule draws is a name already.
  return {
    text: fallback && ![element, ...flatDescendants(element).take(50)].some(generates) ? fallback : '',
    isWhole: true,
  };
}

/** @param {Element} field */
export function fieldLabelOf(field) {
  const [label] = labelsOf(field);
  const names = [
    attributeOf(field, 'aria-label'),
    label && contentRuns(label, field).join('').replaceAll('\0', ' '),
    ...['name', 'placeholder', 'id'].map(name => attributeOf(field, name)),
  ];
  return startOf(names.map(normalText).find(Boolean) ?? '');
}
