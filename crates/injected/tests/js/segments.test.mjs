import assert from 'node:assert/strict';
import {test} from 'node:test';
import {keysFor, segmentValues} from '../../js/widgets/segments.js';

const upTo = max => ({ariaValueMax: String(max), textContent: '1'});
const [DAY, MONTH, YEAR, HOUR, MINUTE] = [31, 12, 9999, 12, 59].map(upTo);
const PERIOD = {ariaValueMax: '12', textContent: 'AM'};

test('a day goes into segments that have the month first', () => {
  assert.deepEqual(segmentValues([MONTH, DAY, YEAR], '2026-03-14'), ['03', '14', '2026']);
});

test('a day goes into segments that have the day first', () => {
  assert.deepEqual(segmentValues([DAY, MONTH, YEAR], '2026-03-14'), ['14', '03', '2026']);
});

test('the segment for the day is known in a short month', () => {
  assert.deepEqual(segmentValues([YEAR, MONTH, upTo(28)], '2026-3-4'), ['2026', '03', '04']);
});

test('a day fits no segments whose limits do not tell their order', () => {
  assert.equal(segmentValues([{}, {}, {}], '2026-03-14'), undefined);
});

test('other numbers go into the segments in their own order', () => {
  assert.deepEqual(segmentValues([DAY, MONTH, YEAR], '4.3.2026'), ['04', '03', '2026']);
});

test('too few numbers fit no segments', () => {
  assert.equal(segmentValues([DAY, MONTH, YEAR], '4.3.'), undefined);
});

test('an afternoon on the 24-hour clock becomes PM', () => {
  assert.deepEqual(segmentValues([HOUR, MINUTE, PERIOD], '13:30'), ['01', '30', 'PM']);
});

test('midnight is 12 AM and noon is 12 PM', () => {
  assert.deepEqual(
    ['00:05', '12:05'].map(time => segmentValues([HOUR, MINUTE, PERIOD], time)),
    [
      ['12', '05', 'AM'],
      ['12', '05', 'PM'],
    ],
  );
});

test('a time with its own period stays', () => {
  assert.deepEqual(segmentValues([HOUR, MINUTE, PERIOD], '1:30 PM'), ['01', '30', 'PM']);
});

test('an hour that no clock has is not turned into one that exists', () => {
  assert.equal(segmentValues([HOUR, MINUTE, PERIOD], '25:00'), undefined);
});

test('a day and a time fill one row of segments', () => {
  assert.deepEqual(segmentValues([MONTH, DAY, YEAR, HOUR, MINUTE, PERIOD], '2026-03-14T18:05'), [
    '03',
    '14',
    '2026',
    '06',
    '05',
    'PM',
  ]);
});

test('only a segment of two digits gets a leading zero', () => {
  assert.deepEqual(
    [MONTH, YEAR].map(segment => keysFor(segment, ' 7 ')),
    ['07', '7'],
  );
});
