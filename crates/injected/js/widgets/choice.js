/* What a field showed before an option was chosen, and whether it shows the choice afterwards. */

import {normalizeSpace, truncate} from '../base/text.js';
import {flatDescendants} from '../dom/flat-tree.js';
import {CALENDARS, INLINE_LISTS, LIST_OPENERS, OPTIONS} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {nextFrame, waitWhile} from '../dom/timing.js';
import {ancestry, deepElements} from '../dom/tree.js';
import {isPerceived, isShown} from '../dom/visibility.js';
import {dayOf} from './dates.js';
import {isChecked, labelOfOption} from './fields.js';
import {showsName} from './labels.js';
import {isOneOfChosen, optionNames, shownOptions} from './options.js';
import {elementsBeside, floatingAround, isOpen, popupsOf, setUnrelated, widgetTexts} from './popups.js';
import {bareTagsOf, surplusOf, tagsOf} from './tags.js';
import {replacementOf} from './widget.js';

/**
 * The button that stood beside the option or the day that was found last, to confirm it.
 * @type {Element | undefined}
 */
let toConfirm;

/**
 * What each field showed before it was touched, and what it held when an option was found.
 * @type {WeakMap<Element, {shown: string, hadInlineList: boolean, typed?: string}>}
 */
const beforeChoice = new WeakMap();

/**
 * Tells what belongs to the field afterwards from what was there before.
 * @param {Element} field
 * @param {string} value
 */
export function noteSurroundings(field, value) {
  setUnrelated([]);
  toConfirm = undefined;
  const opensList = matches(field, LIST_OPENERS);
  const hadInlineList =
    opensList && isOpen(field) && shownOptions(field).some(option => !floatingAround(field, option).length);
  beforeChoice.set(field, {shown: opensList ? widgetTexts(field).join(' ') : '', hadInlineList});
  if (isOpen(field)) return;
  const others =
    opensList || dayOf(value)
      ? [...deepElements(document)].filter(each => matches(each, `${OPTIONS}, ${CALENDARS}`) && isShown(each))
      : [];
  setUnrelated([...others, ...elementsBeside(field)]);
}

/**
 * Whether the closed field shows that this option is chosen. A second click might drop it.
 * @param {Element} field
 * @param {string} value
 */
export function showsChoice(field, value) {
  return (
    !!value &&
    !isOpen(field) &&
    matches(field, LIST_OPENERS) &&
    ([Reflect.get(field, 'value'), ...widgetTexts(field)].includes(value) ||
      tagsOf(field).some(({names}) => names.includes(value))) &&
    !popupsOf(field).length
  );
}

/**
 * The name to look for in the widget afterwards, and whether a click would undo an earlier choice.
 * @param {Element} field
 * @param {Element} option
 */
export function describeOption(field, option) {
  const names = optionNames(option);
  const before = beforeChoice.get(field);
  const isTyped = matches(field, 'input:read-write');
  if (before && isTyped) before.typed = Reflect.get(field, 'value');
  const isMarked = option.ariaChecked === 'true' || isOneOfChosen(field, option);
  // The text in a field may be only what was typed to search.
  const isShownChosen = !matches(field, INLINE_LISTS) && widgetTexts(field).some(text => names.includes(text));
  const isDisabled =
    matches(option, '[disabled], [aria-disabled=true]') || getComputedStyle(option).pointerEvents === 'none';
  const leadsAway = [...ancestry(option).slice(0, 2), ...flatDescendants(option)].some(each =>
    matches(each, '[role=menuitem], a[href]:not([href="#"], [href^=javascript])'),
  );
  noteChoice(field, option);
  return {
    names,
    isDisabled,
    isCommand: isTyped && (leadsAway || !!before?.hadInlineList),
    isChosen: isMarked,
    mayBeChosen: isShownChosen || option.ariaSelected === 'true',
  };
}

/**
 * @param {Element} field
 * @param {Element} choice
 */
export function noteChoice(field, choice) {
  const confirms = (/** @type {Element} */ each) =>
    matches(each, 'button, [role=button]') &&
    !matches(each, OPTIONS) &&
    /^(ok|okay|done|apply|confirm|select|choose|set)$/i.test(normalizeSpace(each.textContent));
  const popups = matches(field, INLINE_LISTS) ? [] : floatingAround(field, choice);
  const button = popups
    .values()
    .map(popup =>
      flatDescendants(popup)
        .take(5000)
        .find(each => confirms(each) && isPerceived(each)),
    )
    .find(Boolean);
  toConfirm = button === choice ? undefined : button;
}

/** The button with which the popup, if it is still open, wants a choice confirmed. */
export async function confirmingButton() {
  const button = toConfirm;
  if (!button) return undefined;
  // The popup may be closing by itself.
  const closing = Promise.allSettled(
    ancestry(button)
      .slice(1)
      .flatMap(each => each.getAnimations())
      .map(each => each.finished),
  );
  await Promise.race([closing, new Promise(done => setTimeout(done, 500))]);
  await nextFrame();
  return button.isConnected && isPerceived(button) && !matches(button, ':disabled') ? button : undefined;
}

/**
 * Whether the widget shows that an option with one of these names is chosen, and what it shows.
 * @param {HTMLElement} field
 * @param {string[]} names
 */
export async function readChoice(field, names) {
  await waitWhile(() => currentChoice(field, names)?.isChosen === false, 6);
  return currentChoice(field, names);
}

/**
 * @param {HTMLElement} touched
 * @param {string[]} names
 */
function currentChoice(touched, names) {
  const field = touched.isConnected ? touched : replacementOf(touched);
  if (!field) return null;
  const [before, options, value] = [beforeChoice.get(touched), shownOptions(field), Reflect.get(field, 'value') ?? ''];
  let shown;
  let hasChanged = false;
  if (matches(field, INLINE_LISTS)) {
    shown = options
      .filter(each => each.ariaSelected === 'true' || isChecked(each))
      .flatMap(each => optionNames(each).slice(0, 1));
  } else {
    // Search text that is still there, under a list that is still open, is no choice.
    const held = value === before?.typed && options.length ? '' : value;
    const texts = widgetTexts(field);
    shown = [held, ...texts].map(normalizeSpace).filter(Boolean);
    hasChanged = texts.join(' ') !== before?.shown || held !== (before?.typed ?? '');
  }
  const marked = options.filter(each => isChecked(each) || isOneOfChosen(field, each)).flatMap(optionNames);
  const all = [...shown, ...marked];
  return {isChosen: names.some(name => showsName(all, name, hasChanged)), shown: truncate(shown.join(' '), 300)};
}

/**
 * The widget that stands in for a hidden select, if it does not show what that select now holds.
 * @param {Element} select
 */
export async function staleStandIn(select) {
  if (!(select instanceof HTMLSelectElement) || select.tabIndex >= 0) return undefined;
  const beside = select.nextElementSibling
    ? [select.nextElementSibling, ...flatDescendants(select.nextElementSibling).take(300)]
    : [];
  const widget = [...ancestry(select).slice(1, 4), ...beside].find(each => matches(each, '[role=combobox]'));
  if (!widget) return undefined;
  const labels = [...select.selectedOptions].map(labelOfOption).filter(Boolean);
  const isStale = () =>
    !labels.every(label =>
      [Reflect.get(widget, 'value'), ...widgetTexts(widget)].some(text => text?.includes(label)),
    ) ||
    (select.multiple &&
      surplusOf(widget, labels).length + bareTagsOf(widget).filter(text => !labels.includes(text)).length > 0);
  await waitWhile(isStale, 6);
  return isStale() ? widget : undefined;
}
