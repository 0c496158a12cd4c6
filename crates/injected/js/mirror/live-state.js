/* The state of an element that no mutation announces. */

import {attributeOf, matches, tagOf} from '../dom/members.js';
import {referencedBy} from '../dom/tree.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {boxState, isMeasured} from './box-state.js';
import {idOf} from './ids.js';
import {LOOK} from './look.js';

/** @import {Details} from './look.js' */

const STATEFUL_TAGS = new Set([
  'input',
  'textarea',
  'option',
  'select',
  'progress',
  'meter',
  'label',
  'dialog',
  'video',
  'audio',
]);

/**
 * Whether `liveState` can have something to say of the element.
 * @param {Element} element
 * @param {number} look
 */
export function hasLiveState(element, look) {
  const tag = tagOf(element);
  if (STATEFUL_TAGS.has(tag) || tag.includes('-') || isMeasured(element, look)) return true;
  return attributeOf(element, 'aria-labelledby') !== null || attributeOf(element, 'aria-describedby') !== null;
}

/**
 * Gives the flags that a script or the layout can change at any time, and adds to `details`.
 * @param {Element} element
 * @param {number} look
 * @param {Details} details
 * @param {string[]} revealedPasswords
 */
export function liveState(element, look, details, revealedPasswords) {
  const tag = tagOf(element);

  /** @type {(name: string, property: string) => number[] | undefined} */
  const named = (name, property) => {
    const ids = attributeOf(element, name);
    if (ids === null) return undefined;
    // A script that gives the elements themselves leaves the attribute empty.
    return (ids === '' ? Reflect.get(element, property) : referencedBy(element, name))?.map(idOf);
  };
  [details.labelledBy, details.describedBy] = [
    named('aria-labelledby', 'ariaLabelledByElements'),
    named('aria-describedby', 'ariaDescribedByElements'),
  ];
  let flags = isMeasured(element, look) ? boxState(element, look, details) : 0;
  if (tag.includes('-') && matches(element, ':defined')) flags |= LOOK.custom;
  if (!STATEFUL_TAGS.has(tag)) return flags;
  if (element instanceof HTMLLabelElement) details.control = element.control ? idOf(element.control) : undefined;
  if (element instanceof HTMLOptionElement && element.selected) flags |= LOOK.checked;
  if (element instanceof HTMLDialogElement && matches(element, ':modal')) flags |= LOOK.modal;
  if (element instanceof HTMLMediaElement && element.controls) details.value = element.paused ? 'paused' : 'playing';
  if (element instanceof HTMLMeterElement || (element instanceof HTMLProgressElement && element.position >= 0))
    details.value = String(element.value);
  if (!(
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  ))
    return flags;
  // A required field that is still empty is no mistake yet.
  if (element.willValidate && !element.validity.valid && !element.validity.valueMissing) flags |= LOOK.invalid;
  if (!(element instanceof HTMLSelectElement)) return flags | fieldState(element, details, revealedPasswords);
  details.value = element.value.toWellFormed();
  return flags;
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Details} details
 * @param {string[]} revealedPasswords
 */
function fieldState(field, details, revealedPasswords) {
  const {type, value} = field;
  if (field instanceof HTMLInputElement && (type === 'checkbox' || type === 'radio')) {
    return (field.checked ? LOOK.checked : 0) | (type === 'checkbox' && field.indeterminate ? LOOK.mixed : 0);
  }
  if (field instanceof HTMLInputElement && type === 'file') {
    details.value = [...(field.files ?? [])]
      .map(file => file.name)
      .join(', ')
      .toWellFormed();
    return 0;
  }
  if (!value || type === 'hidden') return 0;
  if (fieldWatcher().isPassword(field)) fieldWatcher().report(field);
  else if (!revealedPasswords.includes(value)) details.value = value.toWellFormed();
  return details.value ? 0 : LOOK.password;
}
