/* Reading, writing and comparing days. It needs no DOM. */

/**
 * A day as a number, such as 20260331, so that days compare as numbers do.
 * @typedef {number} Day
 */

/**
 * The parts and separators of a date in English letters, such as `['mm', '/', 'dd', '/', 'yyyy']`.
 * @typedef {string[]} DatePattern
 */

/** The names of each month in English, and in the languages whose name begins alike. "Decade" is none of them. */
const MONTH_NAMES = [
  'jan(?:v|uary?|uari|vier|eiro)?',
  'feb(?:r|ruary?|ruari|rero|braio)?',
  'mar(?:ch|s|t|zo|ço)?',
  'apr(?:ile?)?',
  'mayo?',
  'jun(?:e|io?|ho)?',
  'jul(?:y|io?|ho)?',
  'aug(?:ust(?:i|us)?)?',
  'sep(?:t|tember|ti?embre)?',
  'oct(?:ober|obre|ubre)?',
  'nov(?:ember|i?embre|embro)?',
  'dec(?:ember)?',
];

/**
 * Nothing for a day that the calendar lacks, such as 31 February.
 * @param {number} year
 * @param {number} month From 1.
 * @param {number} day
 * @returns {Day | undefined}
 */
function makeDay(year, month, day) {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? year * 10_000 + month * 100 + day : undefined;
}

/** @param {Day} day */
export function yearOf(day) {
  return Math.floor(day / 10_000);
}

/**
 * From 1, or 0 for a word that is no month's name.
 * @param {string} word
 */
function monthOf(word) {
  return MONTH_NAMES.findIndex(name => new RegExp(`^${name}$`, 'i').test(word)) + 1;
}

/**
 * The first day that a text names beyond doubt: as 2026-03-31, or with the name of its month.
 * @param {string | null | undefined} text
 */
export function dayOf(text) {
  const iso = /(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)/.exec(text ?? '');
  if (iso) return makeDay(Number(iso[1]), Number(iso[2]), Number(iso[3]));
  const month = `(?<!\\p{L})(?<month>${MONTH_NAMES.join('|')})\\.?`;
  const [day, year] = ['(?<!\\d)(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?', '(?<year>\\d{4})(?!\\d)'];
  for (const form of [`${month} ${day},? ${year}`, `${day} ${month},? ${year}`]) {
    const parts = new RegExp(form, 'iu').exec(text ?? '')?.groups;
    if (parts) return makeDay(Number(parts.year), monthOf(parts.month), Number(parts.day));
  }
  return undefined;
}

/**
 * The first day of the month that a calendar's title names.
 * @param {string} title
 */
export function firstDayUnder(title) {
  const year = /\b\d{4}\b/.exec(title)?.[0];
  const month = title
    .match(/\p{L}{3,}/gu)
    ?.map(monthOf)
    .find(Boolean);
  return year && month ? makeDay(Number(year), month, 1) : undefined;
}

/**
 * The form of a date that a hint such as "TT.MM.JJJJ" asks for.
 * @param {string} text
 * @returns {DatePattern | undefined}
 */
export function datePatternIn(text) {
  const part = '(dd?|tt|gg|mm?|yy(?:yy)?|aa(?:aa)?|jj(?:jj)?)';
  const found = new RegExp(`(?<!\\p{L})${part}([-./ ]+)${part}([-./ ]+)${part}(?!\\p{L})`, 'u').exec(
    text.toLowerCase(),
  );
  if (!found) return undefined;
  // "j" is a day in French and a year in German.
  const isFrench = found[0].includes('a');
  const pattern = found.slice(1).map(each =>
    each
      .replace(/[tg]/g, 'd')
      .replace(/j/g, isFrench ? 'd' : 'y')
      .replace(/a/g, 'y'),
  );
  return ['d', 'm', 'y'].every(letter => pattern.some(each => each.startsWith(letter))) ? pattern : undefined;
}

/**
 * The ways to type a day like 2026-03-31, the likeliest first. Nothing for another value.
 * @param {string} value
 * @param {() => DatePattern | undefined} findPattern
 * @param {string} [locale]
 */
export function spellDay(value, findPattern, locale) {
  const iso = value.trim();
  if (!/^\d{4}-\d\d-\d\d$/.test(iso) || !dayOf(iso)) return [];
  const pattern = findPattern();
  if (!pattern) {
    return [
      iso,
      new Date(iso).toLocaleDateString(locale, {year: 'numeric', month: '2-digit', day: '2-digit', timeZone: 'UTC'}),
    ];
  }
  const [year, month, day] = iso.split('-');
  /** @type {Record<string, string>} */
  const parts = {d: day, dd: day, m: month, mm: month, yy: year.slice(2), yyyy: year};
  return [pattern.map(part => parts[part] ?? part).join('')];
}

/**
 * Whether the text is a day and nothing more, such as a time, a second day or other words. Its weekday may lead it.
 * @param {string} text
 */
export function isOnlyDay(text) {
  const words = text.replace(/^\s*(mon|tue|wed|thu|fri|sat|sun)\p{L}*/iu, '').match(/\d+(st|nd|rd|th)?|\p{L}+/giu);
  return words?.length === 3 && !!dayOf(text);
}

/**
 * Whether a field's text shows the day: in the order of `pattern`, or else in one that some country writes.
 * @param {string} held
 * @param {Day | undefined} day
 * @param {DatePattern} [pattern]
 */
export function showsDay(held, day, pattern) {
  if (!day) return false;
  if (dayOf(held)) return dayOf(held) === day;
  const numbers = held.replace(/\d\d?:\d\d.*/, '').match(/\d+/g);
  if (numbers?.length !== 3) return false;
  /** @type {Record<string, number>} */
  const wanted = {y: yearOf(day), m: Math.floor(day / 100) % 100, d: day % 100};
  const holdsIn = (/** @type {string} */ order) =>
    numbers.every((text, at) => Number(text) === (text.length > 2 ? wanted[order[at]] : wanted[order[at]] % 100));
  if (numbers[0].length === 4) return holdsIn('ymd');
  if (pattern) return holdsIn([0, 2, 4].map(at => pattern[at][0]).join(''));
  // Only a whole year can be told from a day: 26/03/04 is 26 March 2004 to most, and not 4 March 2026.
  return holdsIn('mdy') || holdsIn('dmy');
}

/**
 * The three numbers of a date that is written in digits, in their order. Nothing for another text.
 * @param {string} text
 */
export function numbersOfDate(text) {
  const isDate = /^(\d\d?([-./])\d\d?\2\d\d(\d\d)?|\d{4}([-./])\d\d?\4\d\d?)$/.test(text.trim());
  return isDate ? text.split(/[-./]/).map(Number) : undefined;
}
