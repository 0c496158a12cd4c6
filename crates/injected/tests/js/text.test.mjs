import assert from 'node:assert/strict';
import {test} from 'node:test';
import {hasOtherWords, hasPhrase, hasWords, normalizeSpace, truncate} from '../../js/base/text.js';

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
  assert.equal(truncate('ab😀', 3), 'ab\ufffd…');
});

test('letters and digits of any script are words, and signs are not', () => {
  assert.deepEqual(['東京', '7', '×', ' | '].map(hasWords), [true, true, false, false]);
});

test('a word in place of another is a change of words', () => {
  assert.equal(hasOtherWords('Following', 'Unfollow'), true);
});

test('an added hint is no change of words', () => {
  assert.equal(hasOtherWords('Save', 'Save (Ctrl+S)'), false);
});

test('another count is no change of words', () => {
  assert.equal(hasOtherWords('3 likes', '4 Likes'), false);
});

test('a phrase is not found within a longer number', () => {
  assert.deepEqual(
    ['Row 15', 'Row 1 of 9'].map(text => hasPhrase(text, 'Row 1')),
    [false, true],
  );
});

test('a phrase is not found at the end of a longer number', () => {
  assert.equal(hasPhrase('115 items', '15 items'), false);
});

test('the signs in a phrase stand for themselves', () => {
  assert.deepEqual(
    ['Total (net): $5', 'Total net: 5'].map(text => hasPhrase(text, '(net): $5')),
    [true, false],
  );
});
