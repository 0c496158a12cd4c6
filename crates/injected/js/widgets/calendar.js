/* Picks a day in a calendar that a field opens. */

import {normalizeSpace} from '../base/text.js';
import {rectOf} from '../dom/boxes.js';
import {flatDescendants} from '../dom/flat-tree.js';
import {CALENDARS} from '../dom/kinds.js';
import {attributeOf, matches} from '../dom/members.js';
import {shownTexts} from '../dom/shown-text.js';
import {twoFrames, waitWhile} from '../dom/timing.js';
import {ancestry, deepElements, outermostOf, referencedBy} from '../dom/tree.js';
import {isPerceived, isShown} from '../dom/visibility.js';
import {noteChoice} from './choice.js';
import {datePatternIn, dayOf, firstDayUnder, spellDay, yearOf} from './dates.js';
import {floatingAround, popupsOf, unrelated} from './popups.js';
import {widgetOf} from './widget.js';

/** The first day that the calendar showed at the last turn, and for how many turns it has shown that. */
let lastTurn = {first: 0, turns: 0};

/**
 * The cells that show in the field's popups, each with its day.
 * @param {Element} field
 * @returns {[Element, number][]}
 */
function calendarCells(field) {
  const MIN_CELLS = 20;
  const dialogs = [...deepElements(document)].filter(
    each =>
      matches(each, CALENDARS) &&
      !unrelated.has(each) &&
      isShown(each) &&
      floatingAround(field, each.firstElementChild ?? each).length,
  );
  for (const popup of [...popupsOf(field), ...dialogs]) {
    const numbered = [...flatDescendants(popup).take(3000)].filter(each => isDayCell(each) && isShown(each));
    const labelOf = (/** @type {Element} */ each) =>
      ['aria-label', 'title', 'data-date', 'data-day', 'data-value', 'datetime']
        .map(name => dayOf(attributeOf(each, name)))
        .find(Boolean);
    const labelled = numbered.flatMap(each =>
      labelOf(each) ? [/** @type {[Element, number]} */ ([each, labelOf(each)])] : [],
    );
    const cells = labelled.length >= MIN_CELLS ? labelled : cellsUnderTitle(popup, numbered);
    if (cells.length >= MIN_CELLS) return cells;
  }
  return [];
}

/**
 * For a calendar whose cells have only their numbers: the run from 1 on is the month that its title names.
 * @param {Element} popup
 * @param {Element[]} numbered
 * @returns {[Element, number][]}
 */
function cellsUnderTitle(popup, numbered) {
  const selects = [...flatDescendants(popup).take(3000)].filter(each => each instanceof HTMLSelectElement);
  const title = [
    ...selects.map(each => each.selectedOptions[0]?.label),
    ...shownTexts(popup, each => each instanceof HTMLSelectElement).slice(0, 12),
  ].join(' ');
  const first = firstDayUnder(title);
  const leaves = numbered.filter(each => !each.firstElementChild);
  const fromFirst = leaves.slice(
    Math.max(
      0,
      leaves.findIndex(each => Number(each.textContent) === 1),
    ),
  );
  const end = fromFirst.findIndex((each, at) => Number(each.textContent) !== at + 1);
  return first ? fromFirst.slice(0, end < 0 ? undefined : end).map((each, at) => [each, first + at]) : [];
}

/**
 * The day's cell if that shows, or else the button that turns the calendar one month towards it.
 * @param {Element} field
 * @param {string} value
 */
export async function nextCalendarStep(field, value) {
  const MAX_IDLE_TURNS = 8;
  const day = dayOf(value);
  if (day) await jumpToYear(field, yearOf(day));
  const cells = calendarCells(field);
  if (!day || !cells.length) return undefined;
  const cell = cells.findLast(([, own]) => own === day)?.[0];
  if (cell) {
    noteChoice(field, cell);
    return cell;
  }
  lastTurn = {first: cells[0][1], turns: lastTurn.first === cells[0][1] ? lastTurn.turns + 1 : 0};
  if (lastTurn.turns > MAX_IDLE_TURNS) {
    lastTurn.turns = 0;
    return undefined;
  }
  const isBack = day < cells[0][1];
  const hintOf = (/** @type {Element} */ each) =>
    [...each.attributes]
      .filter(({name}) => /^(aria-label|title|class|name|id|part|data-.*)$/.test(name))
      .map(({value}) => value)
      .join(' ');
  const turns = (/** @type {Element} */ each) =>
    (isBack ? /prev/i : /next/i).test(hintOf(each)) &&
    !/\d/.test(each.textContent ?? '') &&
    !/year|decade/i.test(hintOf(each)) &&
    isPerceived(each);
  const buttons =
    calendarBoxes(field, cells[0][0])
      .values()
      .map(each => [...flatDescendants(each)].filter(turns))
      .find(all => all.length) ?? [];
  // The buttons for months lie within those for years.
  const [button] = outermostOf(buttons).sort((a, b) => (rectOf(a).x - rectOf(b).x) * (isBack ? -1 : 1));
  return button &&
    !matches(button, ':disabled, [aria-disabled=true]') &&
    getComputedStyle(button).pointerEvents !== 'none'
    ? button
    : undefined;
}

/**
 * The boxes around a cell that do not hold the field.
 * @param {Element} field
 * @param {Element} cell
 */
function calendarBoxes(field, cell) {
  const own = ancestry(field);
  return ancestry(cell).filter(each => !own.includes(each));
}

/**
 * Sets the calendar's own select or input for the year, if it has one and shows a year far from this.
 * @param {Element} field
 * @param {number} year
 */
async function jumpToYear(field, year) {
  const [cell, shown] = calendarCells(field)[0] ?? [];
  if (!cell || Math.abs(yearOf(shown) - year) < 2) return;
  const controls = calendarBoxes(field, cell)
    .values()
    .flatMap(box => flatDescendants(box).take(3000))
    .filter(each => each instanceof HTMLSelectElement || each instanceof HTMLInputElement);
  const control = controls.find(each => /^\d{4}$/.test(each.value));
  if (!control) return;
  // A select may offer only the years near the one that it shows.
  const years =
    control instanceof HTMLSelectElement ? [...control.options].map(option => Number(option.value)) : [year];
  control.value = String(years.sort((a, b) => Math.abs(a - year) - Math.abs(b - year))[0]);
  for (const type of ['input', 'change', 'keyup'])
    control.dispatchEvent(new Event(type, {bubbles: true, composed: true}));
  await twoFrames();
}

/**
 * The form that the field asks for: in its placeholder, its description, its label, or a hint beside it.
 * @param {Element} field
 */
export function datePatternOf(field) {
  const related = ['aria-describedby', 'aria-labelledby'].flatMap(name => referencedBy(field, name));
  const own = ['placeholder', 'aria-placeholder', 'aria-description', 'aria-label', 'title'].map(name =>
    attributeOf(field, name),
  );
  const around = [...related, ...(Reflect.get(field, 'labels') ?? []), widgetOf(field)].map(each =>
    each.textContent?.slice(0, 500),
  );
  return [...own, ...around]
    .values()
    .map(text => datePatternIn(normalizeSpace(text)))
    .find(Boolean);
}

/**
 * The ways to type a day like 2026-03-31 into a field, the likeliest first. Nothing for another value.
 * @param {Element} field
 * @param {string} value
 */
export function daySpellings(field, value) {
  return spellDay(value, () => datePatternOf(field));
}

/** @param {Element} field */
export function announcesCalendar(field) {
  return matches(field, '[aria-haspopup=dialog], [aria-haspopup=grid]');
}

/**
 * @param {Element} _field
 * @param {string} value
 */
export function isDay(_field, value) {
  return !!dayOf(value);
}

/** @param {Element} element */
export function isDayCell(element) {
  return /^\d\d?$/.test(normalizeSpace(element.textContent));
}

/**
 * Whether the calendar still shows the cell, and says that it is not chosen.
 * @param {Element} cell
 */
export async function staysUnchosen(cell) {
  const isUnchosen = () =>
    cell.isConnected &&
    isShown(cell) &&
    ancestry(cell)
      .slice(0, 2)
      .find(each => each.ariaSelected !== null)?.ariaSelected === 'false';
  await waitWhile(isUnchosen, 6);
  return isUnchosen();
}

/** @param {Element} field */
export function isCalendarOpen(field) {
  return calendarCells(field).length > 0;
}
