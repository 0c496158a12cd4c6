/* What a page tells its user besides its lasting content: text that passes, and what is wrong with a form. */

import {normalizeSpace, truncate} from '../base/text.js';
import {describeField} from '../dom/descriptions.js';
import {FIELDS} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {ancestry, referencedBy} from '../dom/tree.js';
import {isCssVisible, isShown} from '../dom/visibility.js';

const LIVE_REGIONS = '[role=alert], [role=status], [aria-live]:not([aria-live=off]), output';

/**
 * The short text that an element shows, if any.
 * @param {Element} element
 */
function noticeOf(element) {
  const isShort = (element.textContent ?? '').length <= 400;
  return isShort && element instanceof HTMLElement && isCssVisible(element) ? normalizeSpace(element.innerText) : '';
}

/** Gives a function that takes batches of mutations, and reports each short text that comes and then goes. */
export function passingTextReporter() {
  const [MAX_REPORTS, MAX_CANDIDATES] = [5, 20];
  /** @type {Map<Element, string>} */
  const shown = new Map();
  const before = new Map(
    [...document.querySelectorAll(LIVE_REGIONS)].slice(0, MAX_CANDIDATES).map(region => [region, noticeOf(region)]),
  );
  let reports = 0;
  return (/** @type {MutationRecord[]} */ records) => {
    if (reports >= MAX_REPORTS) return;
    for (const [element, text] of shown) {
      if (element.isConnected && noticeOf(element).includes(text)) continue;
      shown.delete(element);
      // A framework may have drawn the same text anew.
      const isRedrawn = !element.isConnected && normalizeSpace(document.body?.innerText).includes(text);
      if (!isRedrawn && reports++ < MAX_REPORTS) Reflect.get(globalThis, 'tabscopeTextPassed')?.(truncate(text, 400));
    }
    const regions = records
      .slice(0, 200)
      .flatMap(({target}) => ancestry(target).find(each => matches(each, LIVE_REGIONS)) ?? []);
    const added = records.flatMap(record => [...record.addedNodes]).filter(node => node instanceof Element);
    // A list that is drawn is no notice.
    const candidates = new Set([
      ...regions,
      ...(added.length <= 3 ? added : added.slice(0, 200).filter(each => matches(each, LIVE_REGIONS))),
    ]);
    for (const element of [...candidates].slice(0, MAX_CANDIDATES - shown.size)) {
      const text = noticeOf(element);
      if (text && before.get(element) !== text && ![...shown.values()].includes(text)) shown.set(element, text);
    }
  };
}

/**
 * Such as `<input#email> "Email": Enter an address.`
 * @param {Element} field
 */
export function describeInvalid(field) {
  const descriptions = ['aria-errormessage', 'aria-describedby'].flatMap(name => referencedBy(field, name));
  const described = descriptions.map(noticeOf).filter(Boolean).join(' ');
  const why =
    field.ariaInvalid === 'true' && described ? described : (Reflect.get(field, 'validationMessage') ?? described);
  return `Invalid field ${describeField(field)}${why ? `: ${truncate(why, 300)}` : ''}`;
}

/**
 * The alerts and invalid fields of a new document.
 * @param {boolean} wasPosted The document answers a form, so a class that says "error" is taken at its word.
 */
export function formProblems(wasPosted) {
  const fields = [...document.querySelectorAll('[aria-invalid=true]')]
    .filter(isShown)
    .slice(0, 10)
    .map(describeInvalid);
  const marked = [
    ...document.querySelectorAll(wasPosted ? '[role=alert], [class*=error i], [class*=invalid i]' : '[role=alert]'),
  ];
  const texts = marked
    .slice(0, 100)
    .filter(each => !each.querySelector(FIELDS) && !matches(each, 'label'))
    .map(noticeOf);
  const alerts = [...new Set(texts)].filter(text => text && !fields.some(field => field.includes(text)));
  return [...alerts.slice(0, 5).map(text => `Alert: ${truncate(text, 300)}`), ...fields];
}
