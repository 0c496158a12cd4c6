/* Reading, writing and comparing days. It needs no DOM. */

/**
 * The day that a text names, as a number such as 20260331.
 * @param {string | null | undefined} text
 */
export function dayOf(text) {
  const iso = /(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)/.exec(text ?? '');
  if (iso) return Number(iso.slice(1).join(''));
  const words = /\p{L}{3,}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d? \p{L}{3,}\.?,? \d{4}/u.exec(text ?? '')?.[0];
  const date = new Date(words?.replace(/(?<=\d)(st|nd|rd|th)/, '') ?? NaN);
  return Number.isNaN(date.getTime())
    ? undefined
    : date.getFullYear() * 10_000 + (date.getMonth() + 1) * 100 + date.getDate();
}

/**
 * The form of a date that a text tells, such as `['mm', '/', 'dd', '/', 'yyyy']`, in English letters.
 * @param {string} text
 */
export function datePatternIn(text) {
  const part = '(dd?|tt|gg|mm?|yy(?:yy)?|aa(?:aa)?|jj(?:jj)?)';
  const found = new RegExp(`(?<!\\p{L})${part}([-./ ]+)${part}([-./ ]+)${part}(?!\\p{L})`, 'u')
    .exec(text.toLowerCase())
    ?.slice(1);
  // "j" is a day in French and a year in German.
  const isFrench = found?.some(each => each.startsWith('a'));
  const pattern = found?.map(each =>
    each
      .replace(/[tg]/g, 'd')
      .replace(/j/g, isFrench ? 'd' : 'y')
      .replace(/a/g, 'y'),
  );
  return pattern && ['d', 'm', 'y'].every(letter => pattern.some(each => each.startsWith(letter)))
    ? pattern
    : undefined;
}

/**
 * Whether the text shows that day: in the order of `pattern`, or else in one that some country writes.
 * @param {string} held
 * @param {string} value
 * @param {string[]} [pattern]
 */
export function isSameDay(held, value, pattern) {
  const day = dayOf(value);
  if (!day || (value.match(/\d+/g)?.length ?? 0) > 3) return false;
  if (dayOf(held)) return dayOf(held) === day;
  const numbers = held.replace(/\d\d?:\d\d.*/, '').match(/\d+/g) ?? [];
  /** @type {Record<string, number>} */
  const wanted = {y: Math.floor(day / 10_000), m: Math.floor(day / 100) % 100, d: day % 100};
  const orders = pattern ? [[0, 2, 4].map(at => pattern[at][0]).join('')] : ['mdy', 'dmy', 'ymd'];
  const holdsIn = (/** @type {string} */ order) =>
    numbers.every((text, at) => Number(text) === (text.length > 2 ? wanted[order[at]] : wanted[order[at]] % 100));
  return numbers.length === 3 && orders.some(holdsIn);
}
