/* Picks a day in a calendar that a field opens. */

const CALENDARS = '[role=dialog], [role=grid]';

/** The first day that the calendar showed at the last turn, and for how many turns it has shown that. */
let turning = {first: 0, turns: 0};

/**
 * The day that a text names, as a number such as 20260331.
 * @param {string | null | undefined} text
 */
function dayOf(text) {
  const iso = /(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)/.exec(text ?? '');
  if (iso) return Number(iso.slice(1).join(''));
  const words = /\p{L}{3,}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d? \p{L}{3,}\.?,? \d{4}/u.exec(text ?? '')?.[0];
  const date = new Date(words?.replace(/(?<=\d)(st|nd|rd|th)/, '') ?? NaN);
  return Number.isNaN(date.getTime()) ? undefined : date.getFullYear() * 10_000 + (date.getMonth() + 1) * 100 + date.getDate();
}

/**
 * The cells that show in the field's popups, each with its day.
 * @param {Element} field
 * @returns {[Element, number][]}
 */
function calendarCells(field) {
  const MIN_CELLS = 20;
  const dialogs = [...everyElement(document)].filter(each => fits(each, CALENDARS) && !foreign.has(each) && isShown(each) && floatingAround(field, each.firstElementChild ?? each).length);
  for (const popup of [...popupsOf(field), ...dialogs]) {
    const numbered = [...drawnElements(popup).take(3000)].filter(each => /^\d\d?$/.test(squeeze(each.textContent)) && isShown(each));
    const labelOf = (/** @type {Element} */ each) => ['aria-label', 'title', 'data-date', 'data-day', 'data-value', 'datetime'].map(name => dayOf(attributeOf(each, name))).find(Boolean);
    const labelled = numbered.flatMap(each => (labelOf(each) ? [/** @type {[Element, number]} */ ([each, labelOf(each)])] : []));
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
  const selects = [...drawnElements(popup).take(3000)].filter(each => each instanceof HTMLSelectElement);
  const title = [...selects.map(each => each.selectedOptions[0]?.label), ...shownTexts(popup, each => each instanceof HTMLSelectElement).slice(0, 12)].join(' ');
  const year = /\b\d{4}\b/.exec(title)?.[0];
  const first = [...title.matchAll(/\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*/gi)].map(([month]) => dayOf(`${month} 1 ${year}`)).find(Boolean);
  const leaves = numbered.filter(each => !each.firstElementChild);
  const fromFirst = leaves.slice(Math.max(0, leaves.findIndex(each => Number(each.textContent) === 1)));
  const end = fromFirst.findIndex((each, at) => Number(each.textContent) !== at + 1);
  return first ? fromFirst.slice(0, end < 0 ? undefined : end).map((each, at) => [each, first + at]) : [];
}

/**
 * The day's cell if that shows, or else the button that turns the calendar one month towards it.
 * @param {Element} field
 * @param {string} value
 */
async function nextCalendarStep(field, value) {
  const MAX_IDLE_TURNS = 8;
  const day = dayOf(value);
  if (day) await jumpToYear(field, Math.floor(day / 10_000));
  const cells = calendarCells(field);
  if (!day || !cells.length) return undefined;
  const cell = cells.findLast(([, own]) => own === day)?.[0];
  if (cell) noteChoice(field, cell);
  if (cell) return cell;
  turning = {first: cells[0][1], turns: turning.first === cells[0][1] ? turning.turns + 1 : 0};
  if (turning.turns > MAX_IDLE_TURNS) return void (turning.turns = 0);
  const isBack = day < cells[0][1];
  const hintOf = (/** @type {Element} */ each) => [...each.attributes].filter(({name}) => /^(aria-label|title|class|name|id|part|data-.*)$/.test(name)).map(({value}) => value).join(' ');
  const turns = (/** @type {Element} */ each) => (isBack ? /prev/i : /next/i).test(hintOf(each)) && !/\d/.test(each.textContent ?? '') && !/year|decade/i.test(hintOf(each)) && isPerceived(each);
  const buttons = calendarBoxes(field, cells[0][0]).values().map(each => [...drawnElements(each)].filter(turns)).find(all => all.length) ?? [];
  // The buttons for months lie within those for years.
  const outer = buttons.filter(each => !buttons.some(other => other !== each && lineage(each).includes(other)));
  const [button] = outer.sort((a, b) => (sizeOf(a).x - sizeOf(b).x) * (isBack ? -1 : 1));
  return button && !fits(button, ':disabled, [aria-disabled=true]') && getComputedStyle(button).pointerEvents !== 'none' ? button : undefined;
}

/**
 * The boxes around a cell that do not hold the field.
 * @param {Element} field
 * @param {Element} cell
 */
function calendarBoxes(field, cell) {
  const own = lineage(field);
  return lineage(cell).filter(each => !own.includes(each));
}

/**
 * Sets the calendar's own select or input for the year, if it has one and shows a year far from this.
 * @param {Element} field
 * @param {number} year
 */
async function jumpToYear(field, year) {
  const [cell, shown] = calendarCells(field)[0] ?? [];
  if (!cell || Math.abs(Math.floor(shown / 10_000) - year) < 2) return;
  const controls = calendarBoxes(field, cell).values().flatMap(box => drawnElements(box).take(3000)).filter(each => each instanceof HTMLSelectElement || each instanceof HTMLInputElement);
  const control = controls.find(each => /^\d{4}$/.test(each.value));
  if (!control) return;
  // A select may offer only the years near the one that it shows.
  const years = control instanceof HTMLSelectElement ? [...control.options].map(option => Number(option.value)) : [year];
  control.value = String(years.sort((a, b) => Math.abs(a - year) - Math.abs(b - year))[0]);
  for (const type of ['input', 'change', 'keyup']) control.dispatchEvent(new Event(type, {bubbles: true, composed: true}));
  await nextFrame().then(nextFrame);
}

/**
 * The form of a date that a text tells, such as `['mm', '/', 'dd', '/', 'yyyy']`, in English letters.
 * @param {string} text
 */
function datePatternIn(text) {
  const part = '(dd?|tt|gg|mm?|yy(?:yy)?|aa(?:aa)?|jj(?:jj)?)';
  const found = new RegExp(`(?<!\\p{L})${part}([-./ ]+)${part}([-./ ]+)${part}(?!\\p{L})`, 'u').exec(text.toLowerCase())?.slice(1);
  // "j" is a day in French and a year in German.
  const isFrench = found?.some(each => each.startsWith('a'));
  const pattern = found?.map(each => each.replace(/[tg]/g, 'd').replace(/j/g, isFrench ? 'd' : 'y').replace(/a/g, 'y'));
  return pattern && ['d', 'm', 'y'].every(letter => pattern.some(each => each.startsWith(letter))) ? pattern : undefined;
}

/**
 * The form that the field asks for: in its placeholder, its description, its label, or a hint beside it.
 * @param {Element} field
 */
function datePatternOf(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const related = ['aria-describedby', 'aria-labelledby'].flatMap(name => attributeOf(field, name)?.split(/\s+/) ?? []).flatMap(id => root.getElementById(id) ?? []);
  const own = ['placeholder', 'aria-placeholder', 'aria-description', 'aria-label', 'title'].map(name => attributeOf(field, name));
  const around = [...related, ...(Reflect.get(field, 'labels') ?? []), widgetOf(field)].map(each => each.textContent?.slice(0, 500));
  return [...own, ...around].values().map(text => datePatternIn(squeeze(text))).find(Boolean);
}

/**
 * The ways to type a day like 2026-03-31 into a field, the likeliest first. Nothing for another value.
 * @param {Element} field
 * @param {string} value
 */
function daySpellings(field, value) {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value.trim()) ?? [];
  if (!year) return [];
  const pattern = datePatternOf(field);
  if (pattern) return [pattern.map(part => ({d: day, m: month, y: year.slice(part.length === 2 ? 2 : 0)})[part[0]] ?? part).join('')];
  return [value.trim(), new Date(Number(year), Number(month) - 1, Number(day)).toLocaleDateString(undefined, {year: 'numeric', month: '2-digit', day: '2-digit'})];
}

/** @param {Element} field */
function announcesCalendar(field) {
  return fits(field, '[aria-haspopup=dialog], [aria-haspopup=grid]');
}

/**
 * @param {Element} _field
 * @param {string} value
 */
function isDay(_field, value) {
  return !!dayOf(value);
}

/** @param {Element} element */
function isDayCell(element) {
  return /^\d\d?$/.test(squeeze(element.textContent));
}

/**
 * Whether the calendar still shows the cell, and says that it is not chosen.
 * @param {Element} cell
 */
async function staysUnchosen(cell) {
  const isUnchosen = () => cell.isConnected && isShown(cell) && lineage(cell).slice(0, 2).find(each => each.ariaSelected !== null)?.ariaSelected === 'false';
  for (let frames = 0; frames < 6 && isUnchosen(); frames++) await nextFrame();
  return isUnchosen();
}

/**
 * Whether the text shows that day: in the order of `pattern`, or else in one that some country writes.
 * @param {string} held
 * @param {string} value
 * @param {string[]} [pattern]
 */
function isSameDay(held, value, pattern) {
  const day = dayOf(value);
  if (!day || (value.match(/\d+/g)?.length ?? 0) > 3) return false;
  if (dayOf(held)) return dayOf(held) === day;
  const numbers = held.replace(/\d\d?:\d\d.*/, '').match(/\d+/g) ?? [];
  /** @type {Record<string, number>} */
  const wanted = {y: Math.floor(day / 10_000), m: Math.floor(day / 100) % 100, d: day % 100};
  const orders = pattern ? [[0, 2, 4].map(at => pattern[at][0]).join('')] : ['mdy', 'dmy', 'ymd'];
  const holdsIn = (/** @type {string} */ order) => numbers.every((text, at) => Number(text) === (text.length > 2 ? wanted[order[at]] : wanted[order[at]] % 100));
  return numbers.length === 3 && orders.some(holdsIn);
}

/** @param {Element} field */
function isCalendarOpen(field) {
  return calendarCells(field).length > 0;
}
