import assert from 'node:assert/strict';
import {test} from 'node:test';
import {datePatternIn, dayOf, firstDayUnder, isOnlyDay, showsDay, spellDay} from '../../js/widgets/dates.js';

const spelled = (value, hint, locale) => spellDay(value, () => datePatternIn(hint), locale);

test('a day is read in the order of ISO', () => {
  assert.equal(dayOf('2026-03-04'), 20260304);
});

test('a day is read from a timestamp', () => {
  assert.equal(dayOf('2026-03-04T23:30:00Z'), 20260304);
});

test('a day is read with its month first', () => {
  assert.equal(dayOf('March 4, 2026'), 20260304);
});

test('a day is read with its month second', () => {
  assert.equal(dayOf('26 March 2004'), 20040326);
});

test('a day is read from the label of a cell', () => {
  assert.equal(dayOf('Choose Wednesday, March 4th, 2026'), 20260304);
});

test('a month may be cut short', () => {
  assert.deepEqual(['Sep 9 2026', 'Sept. 9, 2026', '9. SEP 2026'].map(dayOf), [20260909, 20260909, 20260909]);
});

test('a month is read in a language that spells it alike', () => {
  assert.deepEqual(['4. Januar 2026', '4 mars 2026'].map(dayOf), [20260104, 20260304]);
});

test('a word that only begins like a month names no day', () => {
  assert.deepEqual(['Marketing 4, 2026', '3 Decks 2026', '4. marraskuuta 2026'].map(dayOf), [
    undefined,
    undefined,
    undefined,
  ]);
});

test('a word that only ends like a month names no day', () => {
  assert.equal(dayOf('Omar 4, 2026'), undefined);
});

test('numbers in an unknown order name no day', () => {
  assert.equal(dayOf('03/04/2026'), undefined);
});

test('a month alone names no day', () => {
  assert.equal(dayOf('March 2026'), undefined);
});

test('a day that the calendar lacks is none', () => {
  assert.deepEqual(['2026-02-30', '2026-13-01', '31 April 2026'].map(dayOf), [undefined, undefined, undefined]);
});

test('29 February is a day only in a leap year', () => {
  assert.deepEqual(['2028-02-29', '2100-02-29'].map(dayOf), [20280229, undefined]);
});

test('a part of a longer number is no day', () => {
  assert.deepEqual(['12026-03-04', '2026-03-045', '104 March 2026'].map(dayOf), [undefined, undefined, undefined]);
});

test('a missing attribute names no day', () => {
  assert.equal(dayOf(null), undefined);
});

test('a day may come with its weekday and still be only a day', () => {
  assert.equal(isOnlyDay('Wednesday, March 4th, 2026'), true);
});

test('a day with a time, another day or words is more than a day', () => {
  assert.deepEqual(['2026-03-04 10:30', '2026-03-04 to 2026-03-09', 'Invoice 2026-03-04'].map(isOnlyDay), [
    false,
    false,
    false,
  ]);
});

test('a title gives the first day of its month', () => {
  assert.equal(firstDayUnder('‹ March 2026 › Su Mo Tu'), 20260301);
});

test('a title may have its year first', () => {
  assert.equal(firstDayUnder('2026 Oct'), 20261001);
});

test('a button in a title is not taken for its month', () => {
  assert.equal(firstDayUnder('Decade view March 2026'), 20260301);
});

test('a title without a year gives no day', () => {
  assert.equal(firstDayUnder('March'), undefined);
});

test('a pattern is found within a hint', () => {
  assert.deepEqual(datePatternIn('Format: MM/DD/YYYY, please'), ['mm', '/', 'dd', '/', 'yyyy']);
});

test('in a German pattern J is the year', () => {
  assert.deepEqual(datePatternIn('TT.MM.JJJJ'), ['dd', '.', 'mm', '.', 'yyyy']);
});

test('in a French pattern J is the day', () => {
  assert.deepEqual(datePatternIn('jj/mm/aaaa'), ['dd', '/', 'mm', '/', 'yyyy']);
});

test('in an Italian pattern G is the day', () => {
  assert.deepEqual(datePatternIn('gg-mm-aa'), ['dd', '-', 'mm', '-', 'yy']);
});

test('a pattern needs a day, a month and a year', () => {
  assert.deepEqual(['MM/YY', 'dd/mm/dd'].map(datePatternIn), [undefined, undefined]);
});

test('a day is typed as its pattern shows', () => {
  assert.deepEqual(spelled('2026-03-04', 'DD.MM.YYYY'), ['04.03.2026']);
});

test('a short year is typed short', () => {
  assert.deepEqual(spelled('2026-03-04', 'mm/dd/yy'), ['03/04/26']);
});

test('without a pattern a day is typed as it is, and then as the locale writes it', () => {
  assert.deepEqual(spelled('2026-03-04', '', 'en-GB'), ['2026-03-04', '04/03/2026']);
});

test('a day that the calendar lacks is not spelled', () => {
  assert.deepEqual(spelled('2026-02-30', 'dd/mm/yyyy'), []);
});

test('a day with a time is not spelled', () => {
  assert.deepEqual(spelled('2026-03-04T10:30', 'dd/mm/yyyy'), []);
});

test('26 March 2004 is not 4 March 2026 in any spelling', () => {
  const spellings = ['26/03/04', '26.03.2004', '03/26/2004', '03/26/04', '26 March 2004', '2004-03-26', '2004/03/26'];
  assert.deepEqual(
    spellings.filter(held => showsDay(held, 20260304)),
    [],
  );
});

test('a day shows with its month or its day first', () => {
  assert.deepEqual(
    ['3/4/2026', '04.03.26'].map(held => showsDay(held, 20260304)),
    [true, true],
  );
});

test('a day shows with a whole year first, whatever the pattern', () => {
  assert.equal(showsDay('2026/3/4', 20260304, datePatternIn('dd/mm/yyyy')), true);
});

test('a short year comes first only where the pattern says so', () => {
  assert.equal(showsDay('26/03/04', 20260304, datePatternIn('yy/mm/dd')), true);
});

test('a pattern tells the day from the month', () => {
  assert.equal(showsDay('04/03/2026', 20260304, datePatternIn('mm/dd/yyyy')), false);
});

test('the day of another century does not show', () => {
  assert.equal(showsDay('03/04/1926', 20260304), false);
});

test('a day shows before a time that the field has added', () => {
  assert.equal(showsDay('03/04/2026 12:00 AM', 20260304), true);
});

test('a day shows by the name of its month', () => {
  assert.equal(showsDay('Wed, Mar 4, 2026', 20260304), true);
});

test('a day without its year does not show', () => {
  assert.equal(showsDay('03/04', 20260304), false);
});
