import assert from 'node:assert/strict';
import {test} from 'node:test';
import {indexOfOption, isAmong, optionsNamed, showsName} from '../../js/widgets/labels.js';

const OPTIONS = [
  {label: 'Small', value: 'Large'},
  {label: ' Large ', value: 'l'},
  {label: 'Tall, slim', value: 't'},
];
const valuesNamed = (value, multiple = false) =>
  optionsNamed({options: OPTIONS, multiple}, value).map(option => option?.value);

test('a name is among the wanted in any case and spacing', () => {
  assert.equal(isAmong(['New York'], [' new  york ']), true);
});

test('a part of a name is not among the wanted', () => {
  assert.equal(isAmong(['New York'], ['York']), false);
});

test('a label names an option before a value does', () => {
  assert.deepEqual(valuesNamed('Large'), ['l']);
});

test('a value names an option if no label does', () => {
  assert.deepEqual(valuesNamed('t'), ['t']);
});

test('an unknown label names no option', () => {
  assert.deepEqual(valuesNamed('Huge'), [undefined]);
});

test('a JSON array names several options', () => {
  assert.deepEqual(valuesNamed('["Large", "Tall, slim"]', true), ['l', 't']);
});

test('commas part several options', () => {
  assert.deepEqual(valuesNamed('Large, t', true), ['l', 't']);
});

test('a label with a comma is one option', () => {
  assert.deepEqual(valuesNamed('Tall, slim', true), ['t']);
});

test('commas part nothing in a select for one value', () => {
  assert.deepEqual(valuesNamed('Large, t'), [undefined]);
});

test('an empty list names no option', () => {
  assert.deepEqual(
    ['', '[]'].map(value => valuesNamed(value, true)),
    [[], []],
  );
});

test('the whole label wins over an earlier option that starts with it', () => {
  assert.equal(indexOfOption([['Paris, Texas', 'Paris'], ['Paris']], 'Paris'), 1);
});

test('the only option with the name in another case is found', () => {
  assert.equal(indexOfOption([['Oslo'], ['PARIS']], 'paris'), 1);
});

test('an option is found by its first line', () => {
  assert.equal(
    indexOfOption(
      [
        ['Ada ada@example.com', 'Ada'],
        ['Bo bo@example.com', 'Bo'],
      ],
      'Bo',
    ),
    1,
  );
});

test('of two options with the same first line neither is found', () => {
  assert.equal(
    indexOfOption(
      [
        ['Paris Texas', 'Paris'],
        ['Paris France', 'Paris'],
      ],
      'Paris',
    ),
    -1,
  );
});

test('the start of a label finds no option', () => {
  assert.equal(indexOfOption([['Paris']], 'Par'), -1);
});

test('a widget shows a name that it lists', () => {
  assert.equal(showsName(['Red, Green; Blue'], 'green', false), true);
});

test('a widget shows a name beside the cross that removes it', () => {
  assert.equal(showsName(['Green ×'], 'Green', false), true);
});

test('words around a name count only if they are allowed', () => {
  assert.deepEqual(
    [true, false].map(mayHaveMore => showsName(['Germany (+49)'], 'Germany', mayHaveMore)),
    [true, false],
  );
});

test('a longer word does not show a name', () => {
  assert.equal(showsName(['Nigeria'], 'Niger', true), false);
});

test('the signs of a short name matter', () => {
  assert.deepEqual(
    ['C# language', 'C++ language'].map(text => showsName([text], 'C++', true)),
    [false, true],
  );
});
