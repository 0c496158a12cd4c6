/* Short descriptions of elements, for replies. */

import {normalizeSpace, truncate} from '../base/text.js';
import {deepElementAt} from './hit-test.js';
import {isPageRoot} from './tree.js';

/**
 * Such as `div#banner.top`.
 * @param {Element} element
 */
export function selectorOf(element) {
  const id = element.getAttribute('id');
  const classes = [...element.classList].slice(0, 2).map(name => `.${name}`);
  return truncate(`${element.localName}${id ? `#${id}` : ''}${classes.join('')}`, 80);
}

/**
 * Such as `<div#banner.top> "We use cookies"`.
 * @param {Element} element
 */
export function describeElement(element) {
  const shown = element instanceof HTMLElement && !isPageRoot(element);
  const text = normalizeSpace(element.getAttribute('aria-label') ?? (shown ? element.innerText : ''));
  return `<${selectorOf(element)}>${text ? ` ${JSON.stringify(truncate(text, 60))}` : ''}`;
}

/**
 * @param {number} x
 * @param {number} y
 */
export function describeAt(x, y) {
  const element = deepElementAt(x, y);
  return element && describeElement(element);
}

/**
 * Such as `<input#email> "Email"`, without what it holds.
 * @param {Element} field
 */
export function describeField(field) {
  const label =
    field.ariaLabel ??
    Reflect.get(field, 'labels')?.[0]?.innerText ??
    field.getAttribute('placeholder') ??
    field.getAttribute('name');
  return `<${selectorOf(field)}>${label ? ` ${JSON.stringify(truncate(normalizeSpace(label), 60))}` : ''}`;
}
