/* What an exported test needs to know of an element. */

import {centerOf} from '../base/geometry.js';
import {boxesOf, rectOf} from '../dom/boxes.js';
import {hitAt} from '../dom/hit-test.js';
import {FIELDS} from '../dom/kinds.js';
import {attributeOf, matches, memberOf} from '../dom/members.js';
import {contains, elementOf} from '../dom/tree.js';
import {isShown} from '../dom/visibility.js';
import {currentAim} from '../input/aim.js';
import {hitQuality} from '../input/points.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {fieldLabelOf, isKnownRole} from './aria.js';
import {Finder} from './finder.js';
import {MAX_NAME_LENGTH, normalText, startOf} from './queries.js';
import {traitsOf} from './selectors.js';

/** @param {Node} node */
export function locatorOf(node) {
  const element = elementOf(node);
  const whole =
    matches(element, FIELDS) || element.querySelector('script, style')
      ? ''
      : normalText(memberOf(element, 'textContent'));
  const text = whole.length <= MAX_NAME_LENGTH || !(node instanceof Text) ? whole : normalText(node.data);
  return {
    chains: new Finder().chainsTo(element),
    text: startOf(text),
    isTextWhole: startOf(text) === whole,
    label: fieldLabelOf(element),
    isPassword: fieldWatcher().isPassword(element),
    isInput: matches(element, 'input:not([type=file]), textarea'),
    isShown: isShown(element),
    isSelect: element instanceof HTMLSelectElement,
    ariaStates: ['expanded', 'pressed', 'selected'].filter(name => attributeOf(element, `aria-${name}`) === 'true'),
    traits: traitsOf(element),
  };
}

/**
 * What has just been aimed at. Playwright clicks the middle, so `point` is given if something else lies there.
 * @param {Node} wanted
 */
export function locatorOfAim(wanted) {
  const {node = wanted, point = undefined} = currentAim ?? {};
  const element = elementOf(node);
  const [box, [first = box]] = [rectOf(element), boxesOf(element)];
  const hit = hitAt(element, centerOf(first));
  const isClear = !point || (contains(element, hit) && hitQuality(node, centerOf(first)) === 2);
  return {...locatorOf(element), point: isClear ? null : [Math.round(point.x - box.x), Math.round(point.y - box.y)]};
}

/**
 * A query for what has gone, if nothing matches it now.
 * @param {string} role Empty for text.
 * @param {string} text
 */
export function absenceOf(role, text) {
  const query = role
    ? {by: 'role', role, text: startOf(normalText(text))}
    : {by: 'text', text: startOf(normalText(text))};
  const found = (role ? isKnownRole(role) : query.text) ? new Finder().matches(query) : null;
  return found && found.length <= 1 && !found.some(isShown) ? query : null;
}

/** @param {string[]} texts */
export function hasAnyText(texts) {
  return texts.some(text => new Finder().matches({by: 'text', text: normalText(text)}).some(isShown));
}
