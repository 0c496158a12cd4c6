import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {fieldOf} from '../../js/widgets/fields.js';
import {planFill} from '../../js/widgets/plan.js';
import {readBack} from '../../js/widgets/read-back.js';

const plan = (html, value) => planFill(show(html), value);
const SIZES = '<select><option>Small<option disabled>Huge</select>';
const SLIDER = '<div role=slider aria-valuemin=0 aria-valuemax=10></div>';
const PLAIN_TEXT = {text: {suggests: false, may_clamp: false}};
const segment = (name, max) => `<span role=spinbutton aria-label=${name} aria-valuemax=${max}></span>`;
const SEGMENTS = `<div>${segment('month', 12)}${segment('day', 31)}${segment('year', 9999)}</div>`;

test('a label stands for its field', () => {
  assert.equal(fieldOf(show('<label for=a>Name</label><input id=a>')).id, 'a');
});

test('a box stands for the one field that shows in it', () => {
  assert.equal(fieldOf(show('<div><input hidden><input id=a></div>')).id, 'a');
});

test('a box with two fields stands for neither', () => {
  assert.equal(fieldOf(show('<div id=box><input><input></div>')).id, 'box');
});

test('a paragraph of an editor stands for the editor', () => {
  assert.equal(fieldOf(show('<div id=editor contenteditable><p it>Text')).id, 'editor');
});

test('a plain input is typed into', () => {
  assert.deepEqual(plan('<input>', 'Oslo'), {...PLAIN_TEXT});
});

test('a combobox is typed into, and may suggest', () => {
  assert.deepEqual(plan('<input role=combobox>', 'Oslo'), {text: {suggests: true, may_clamp: false}});
});

test('a number beyond the bounds of its input may be clamped', () => {
  assert.deepEqual(
    ['5', '50'].map(value => plan('<input role=spinbutton aria-valuemax=10>', value).text.may_clamp),
    [false, true],
  );
});

test('a value that is too long is refused', () => {
  assert.match(plan('<input maxlength=3>', 'abcd').refuse, /at most 3 characters/);
});

test('a read-only text area is refused', () => {
  assert.deepEqual(plan('<textarea readonly></textarea>', 'x'), {refuse: 'It is read-only.'});
});

test('a read-only input is taken to open a list', () => {
  assert.equal(plan('<input readonly>', 'Oslo'), 'choose');
});

test('a closed list that shows the value is left alone', () => {
  assert.equal(plan('<div role=combobox>Oslo</div>', 'Oslo'), 'chosen');
});

test('an editable element takes rich text', () => {
  assert.equal(plan('<div contenteditable></div>', 'Dear Ada'), 'rich');
});

test('a speck of a text area takes the keys for an editor', () => {
  assert.equal(plan('<textarea data-box="0 0 1 1"></textarea>', 'let a'), 'rich');
});

test('a heading is no field', () => {
  assert.match(plan('<h1>Title</h1>', 'x').refuse, /^<h1> "Title" is not a field/);
});

test('a file input is refused with what to do instead', () => {
  assert.match(plan('<input type=file>', 'a.txt').refuse, /Upload a file/);
});

test('a submit button is refused with what to do instead', () => {
  assert.match(plan('<input type=submit>', 'x').refuse, /Click it/);
});

test('a native date is assigned', () => {
  assert.equal(plan('<input type=date>', '2026-03-31'), 'assign');
});

test('a native date in another form is refused with the right one', () => {
  assert.match(plan('<input type=date>', '31/03/2026').refuse, /Write it like: 2026-03-31/);
});

test('a word is refused by a field for numbers', () => {
  assert.match(plan('<input type=number>', 'ten').refuse, /malformed for a number field/);
});

test('a colour must be given in hexadecimal', () => {
  assert.match(plan('<input type=color>', 'red').refuse, /#0066cc/);
});

test('a native slider names the nearest value that it has', () => {
  assert.match(plan('<input type=range max=5>', '9').refuse, /nearest value is 5/);
});

test('an option of a select is assigned', () => {
  assert.equal(plan(SIZES, 'Small'), 'assign');
});

test('a missing option is refused with those that there are', () => {
  assert.deepEqual(plan(SIZES, 'Medium'), {refuse: 'It has no option "Medium". Options: ["Small","Huge"].'});
});

test('a disabled option is refused', () => {
  assert.deepEqual(plan(SIZES, 'Huge'), {refuse: 'The option "Huge" is disabled.'});
});

test('a disabled select is blamed, and not its option', () => {
  assert.equal(plan('<select disabled><option>Small</select>', 'Small'), 'disabled');
});

test('a checkbox is clicked only if it differs', () => {
  assert.deepEqual(
    ['true', 'false'].map(value => plan('<input type=checkbox>', value)),
    [{toggle: 1}, {toggle: 0}],
  );
});

test('a mixed checkbox is clicked twice to clear it', () => {
  assert.deepEqual(plan('<div role=checkbox aria-checked=mixed></div>', 'false'), {toggle: 2});
});

test('a checkbox refuses another word', () => {
  assert.match(plan('<input type=checkbox>', 'maybe').refuse, /"true" or "false"/);
});

test('a radio is chosen by its label', () => {
  assert.deepEqual(plan('<label><input it type=radio> Pro</label>', 'Pro'), {toggle: 1});
});

test('a radio cannot be cleared', () => {
  assert.match(plan('<input type=radio checked>', 'false').refuse, /choosing another/);
});

test('a slider slides to a number', () => {
  assert.deepEqual(plan(SLIDER, '7'), {slide: 7});
});

test('a slider refuses a number out of its range', () => {
  assert.deepEqual(plan(SLIDER, '11'), {refuse: '11 is out of range. It goes from 0 to 10.'});
});

test('a slider refuses a word', () => {
  assert.match(plan(SLIDER, 'high').refuse, /a number from 0 to 10/);
});

test('one segment takes its keys alone', () => {
  assert.deepEqual(plan(segment('day', 31), '7'), {segment: '07'});
});

test('a group of segments takes a part for each', () => {
  assert.deepEqual(plan(SEGMENTS, '2026-03-14'), {parts: ['03', '14', '2026']});
});

test('a group of segments is named where a value does not fit', () => {
  assert.match(plan(SEGMENTS, 'soon').refuse, /these parts: month, day, year/);
});

test('a code is spread over its boxes', () => {
  assert.deepEqual(plan(`<div><input it maxlength=1 value=9>${'<input maxlength=1>'.repeat(3)}</div>`, '48 15'), {
    code: {characters: ['4', '8', '1', '5'], filled: 1},
  });
});

test('small fields with names of their own do not share a value', () => {
  const fields = ['Width', 'Height', 'Depth'].map(name => `<input it aria-label=${name} data-box="0 0 30 20">`);
  assert.deepEqual(plan(`<div>${fields.join('')}</div>`, '120'), {...PLAIN_TEXT});
});

test('a day is typed as the placeholder shows', () => {
  assert.deepEqual(plan('<input placeholder=DD.MM.YYYY>', '2026-03-04'), {day: ['04.03.2026']});
});

test('a day is typed as the description says', () => {
  assert.deepEqual(plan('<input aria-describedby=hint><p id=hint>Format: mm/dd/yyyy', '2027-03-14'), {
    day: ['03/14/2027'],
  });
});

test('a day in the form that was asked for reads back as exact', async () => {
  assert.deepEqual(await readBack(show('<input placeholder=DD.MM.YYYY value=04.03.2026>'), '2026-03-04'), {
    exact: true,
    alike: true,
    value: '04.03.2026',
  });
});

test('a formatted value reads back as alike', async () => {
  assert.deepEqual(await readBack(show('<input value=555-0123>'), '5550123'), {
    exact: false,
    alike: true,
    value: '555-0123',
  });
});

test('another day with the same numbers reads back as wrong', async () => {
  assert.deepEqual(await readBack(show('<input value=03/26/2004>'), '2026-03-04'), {
    exact: false,
    alike: false,
    value: '03/26/2004',
  });
});

test('a password reads back without its value, and is never only alike', async () => {
  assert.deepEqual(await readBack(show('<input type=password value=HUNTER2>'), 'hunter2'), {
    exact: false,
    alike: false,
    value: null,
  });
});

test('a text area reads back with either kind of line break', async () => {
  assert.equal((await readBack(show('<textarea>a\nb</textarea>'), 'a\r\nb')).exact, true);
});

test('a field that was drawn anew reads back from its replacement', async () => {
  const field = show('<input name=city>');
  show('<input name=city value=Oslo>');
  assert.equal((await readBack(field, 'Oslo')).exact, true);
});

test('a field that has gone reads back as nothing', async () => {
  const field = show('<input name=city>');
  field.remove();
  assert.equal(await readBack(field, 'Oslo'), null);
});
