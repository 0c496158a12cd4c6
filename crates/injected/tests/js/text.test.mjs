import assert from 'node:assert/strict';
import {test} from 'node:test';
import {normalizeSpace, truncate} from '../../js/base/text.js';

test('runs of white space become one space, and the ends lose theirs', () => {
  assert.equal(normalizeSpace('\n  Add\u00a0to \t cart '), 'Add to cart');
});

test('a missing text is empty', () => {
  assert.deepEqual([null, undefined].map(normalizeSpace), ['', '']);
});

test('a text of the full length is not truncated', () => {
  assert.equal(truncate('abcde', 5), 'abcde');
});

test('a truncated text ends in an ellipsis', () => {
  assert.equal(truncate('abcdef', 5), 'abcde…');
});

test('truncating leaves no half of a surrogate pair', () => {
  assert.ok(truncate('ab😀', 3).isWellFormed());
});
