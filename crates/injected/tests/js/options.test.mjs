import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {nextCalendarStep} from '../../js/widgets/calendar.js';
import {findOption, optionNames, surveyOptions} from '../../js/widgets/options.js';
import {bareTagsOf, surplusOf, tagsOf} from '../../js/widgets/tags.js';

const withList = items =>
  show(`<input role=combobox aria-expanded=true aria-controls=list><div id=list>${items}</div>`);
const tag = name => `<span>${name}<button aria-label=Remove>×</button></span>`;

/** A field with an open calendar of 28 days. */
function withCalendar(title, cellOf) {
  const cells = Array.from({length: 28}, (_, at) => cellOf(at + 1)).join('');
  return withList(
    `<button title="Previous month">‹</button><p>${title}</p><button title="Next month">›</button><button title="Next year">»</button><div>${cells}</div>`,
  );
}
const inMarch = () => withCalendar('', day => `<button aria-label="March ${day}, 2026">${day}</button>`);

test('an option goes by its whole text, its first line and its value', () => {
  assert.deepEqual(
    [...new Set(optionNames(show('<div data-value=no><p>✓<p>Norway<p>+47')))],
    ['✓ Norway +47', 'Norway +47', 'Norway', 'no'],
  );
});

test('the option with the whole label is found', () => {
  assert.equal(findOption(withList('<p role=option>Paris, Texas<p role=option id=city>Paris'), 'Paris').id, 'city');
});

test('a hidden option is not found', () => {
  assert.equal(findOption(withList('<p role=option hidden>Paris<p role=option>Oslo'), 'Paris'), undefined);
});

test('the rows of a list without roles are its options', () => {
  assert.deepEqual(surveyOptions(withList('<ul><li><b>Os</b>lo<li>Bergen</ul>')).labels, ['Oslo', 'Bergen']);
});

test('a list that says so is still loading', () => {
  assert.deepEqual(
    ['<p>Searching…', '<p role=option aria-busy=true>Oslo', '<p role=option>Oslo'].map(
      items => surveyOptions(withList(items)).isLoading,
    ),
    [true, true, false],
  );
});

test('a tag is the text beside a control that removes it', () => {
  assert.deepEqual(
    tagsOf(show(`<div>${tag('Red')}${tag('Blue')}<input it></div>`)).map(({names}) => names[0]),
    ['Red', 'Blue'],
  );
});

test('a button that clears the whole field is no tag', () => {
  assert.deepEqual(tagsOf(show('<div><input it><button aria-label="Remove all">×</button></div>')), []);
});

test('a button that deletes the row is no tag', () => {
  assert.deepEqual(tagsOf(show(`<table><tr><td><input it><td>${tag('Order 7')}</table>`)), []);
});

test('the tags that are not wanted are the surplus', () => {
  assert.deepEqual(
    surplusOf(show(`<div>${tag('Red')}${tag('Blue')}<input it></div>`), ['blue']).map(({names}) => names[0]),
    ['Red'],
  );
});

test('tags without a control stand before the field, and a label or a count is none', () => {
  assert.deepEqual(
    bareTagsOf(show('<div><label>Colours</label><span>Red</span><span>+2 more</span><input it></div>')),
    ['Red'],
  );
});

test('a day is found by the label of its cell', async () => {
  assert.equal((await nextCalendarStep(inMarch(), '2026-03-14')).textContent, '14');
});

test('a day is found by the title of a calendar whose cells have only numbers', async () => {
  assert.equal(
    (
      await nextCalendarStep(
        withCalendar('March 2026', day => `<button>${day}</button>`),
        '2026-03-09',
      )
    ).textContent,
    '9',
  );
});

test('a calendar is turned by a month towards a later day', async () => {
  assert.equal((await nextCalendarStep(inMarch(), '2027-01-01')).title, 'Next month');
});

test('a calendar is turned back towards an earlier day', async () => {
  assert.equal((await nextCalendarStep(inMarch(), '2026-02-14')).title, 'Previous month');
});
