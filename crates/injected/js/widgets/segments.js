/* What to type into the segments of a date or a time. It needs no DOM. */

/**
 * What to type into each segment, or nothing if the value does not fit them.
 * @param {Element[]} segments
 * @param {string} value
 */
export function segmentValues(segments, value) {
  const parts = [...(value.replace(/(?<=\d)T(?=\d)/, ' ').match(/\d+|\p{L}+/gu) ?? [])];
  const limit = (/** @type {Element} */ each) => Number(each.ariaValueMax ?? NaN);
  if (/^\d{4}-\d\d?-\d\d?/.test(value.trim())) {
    const [year, month, day] = parts.splice(0, 3);
    const date = segments
      .slice(0, 3)
      .map(each => (limit(each) > 31 ? year : limit(each) > 12 ? day : limit(each) === 12 ? month : undefined));
    if (date.includes(undefined)) return undefined;
    parts.unshift(.../** @type {string[]} */ (date));
  }
  // A time on the 24-hour clock, for a field with AM and PM.
  const hour = segments.length - parts.length === 1 ? (parts.length > 3 ? 3 : 0) : -1;
  if (hour >= 0 && /^\D+$/.test(segments.at(-1)?.textContent ?? '') && parts.length > hour + 1) {
    parts.push(Number(parts[hour]) < 12 ? 'AM' : 'PM');
    parts[hour] = String(Number(parts[hour]) % 12 || 12);
  }
  return parts.length === segments.length ? parts.map((part, at) => keysFor(segments[at], part)) : undefined;
}

/**
 * With leading zeros, so that the segment knows that the number is complete.
 * @param {Element} segment
 * @param {string} value
 */
export function keysFor(segment, value) {
  const digits = segment.ariaValueMax?.length === 2 ? 2 : 0;
  return /^\d+$/.test(value.trim()) ? value.trim().padStart(digits, '0') : value.trim();
}
