/* What to type into the segments of a date or a time. It needs no DOM. */

/**
 * What to type into each segment, or nothing if the value does not fit them.
 * @param {Element[]} segments
 * @param {string} value
 */
export function segmentValues(segments, value) {
  const parts = [...(value.replace(/(?<=\d)T(?=\d)/, ' ').match(/\d+|\p{L}+/gu) ?? [])];
  if (/^\d{4}-\d\d?-\d\d?/.test(value.trim())) {
    const [year, month, day] = parts.splice(0, 3);
    const limits = segments.slice(0, 3).map(each => Number(each.ariaValueMax ?? NaN));
    const places = [
      limits.findIndex(max => max > 31),
      limits.indexOf(12),
      limits.findIndex(max => max > 12 && max <= 31),
    ];
    if (places.includes(-1)) return undefined;
    parts.unshift(...[0, 1, 2].map(at => [year, month, day][places.indexOf(at)]));
  }
  // A time on the 24-hour clock, for a field with AM and PM.
  const time = /\d\d?(:\d\d){1,2}$/.exec(value.trim())?.[0];
  if (time && segments.length === parts.length + 1 && /^\D+$/.test(segments.at(-1)?.textContent ?? '')) {
    const hour = parts.length - time.split(':').length;
    if (Number(parts[hour]) > 23) return undefined;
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
