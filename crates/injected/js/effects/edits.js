/* The fields whose content a reload would lose. */

import {describeField} from '../dom/descriptions.js';
import {FIELDS, TOGGLES} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {deepElements} from '../dom/tree.js';
import {isShown} from '../dom/visibility.js';
import {fieldWatcher} from '../secrets/watcher.js';

/** @param {Element} field */
function differsFromMarkup(field) {
  if (field instanceof HTMLSelectElement) return field.matches(':user-valid, :user-invalid');
  if (field instanceof HTMLInputElement && field.matches(TOGGLES)) return field.checked !== field.defaultChecked;
  const isTyped =
    (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.matches(':read-write');
  return (
    isTyped && !!field.value && (field.value !== field.defaultValue || field.matches(':user-valid, :user-invalid'))
  );
}

/** A description of the first field whose content a reload would lose. */
export function editedField() {
  const {edited} = fieldWatcher();
  /** @param {Element} field */
  const isEdited = field => {
    const [before, now] = [edited.get(field), Reflect.get(field, 'value') ?? field.textContent];
    if (before !== undefined) return field.matches(TOGGLES) || (!!now && now !== before);
    // The watcher misses what a script enters, and what was entered before it came.
    return navigator.userActivation.hasBeenActive && isShown(field) && differsFromMarkup(field);
  };
  const field = deepElements(document).find(each => (edited.has(each) || matches(each, FIELDS)) && isEdited(each));
  return field ? describeField(field) : null;
}
