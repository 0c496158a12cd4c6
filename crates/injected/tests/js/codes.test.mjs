import assert from 'node:assert/strict';
import {test} from 'node:test';
import {
  ONLY_ONCE_WORDS,
  RECOVERY_WORDS,
  isAuthenticatorKey,
  recoveryCodesIn,
  tokenShownOnce,
} from '../../js/secrets/codes.js';
import {unreported} from '../../js/secrets/new-values.js';

test('recovery codes are announced under several names', () => {
  assert.deepEqual(
    ['Your recovery codes', 'Backup verification codes', 'Discount codes'].map(text => RECOVERY_WORDS.test(text)),
    [true, true, false],
  );
});

test('a notice says in several ways that something is shown once', () => {
  assert.deepEqual(
    ['It won’t be shown again', "You won't be able to see it again", 'Visible only once', 'Do not show again'].map(
      text => ONLY_ONCE_WORDS.test(text),
    ),
    [true, true, true, false],
  );
});

test('recovery codes are lines of one shape, with or without a digit', () => {
  assert.deepEqual(recoveryCodesIn(['Keep them safe', '7d1e4-b92fa', 'fbdca-ebacd']), ['7d1e4-b92fa', 'fbdca-ebacd']);
});

test('recovery codes may be numbered, and stand in columns', () => {
  assert.deepEqual(recoveryCodesIn(['1. 5821 9937   2. 2150 2846']), ['5821 9937', '2150 2846']);
});

test('recovery codes may be parted by commas or single spaces', () => {
  assert.deepEqual(recoveryCodesIn(['a1b2c3d4, e5f6a7b8 c9d0e1f2']), ['a1b2c3d4', 'e5f6a7b8', 'c9d0e1f2']);
});

test('a short code alone is no recovery code', () => {
  assert.deepEqual(recoveryCodesIn(['4f9c2-a71be']), []);
});

test('a long code alone is a recovery code', () => {
  assert.deepEqual(recoveryCodesIn(['4F9C-A71B-0D3E-55C1']), ['4F9C-A71B-0D3E-55C1']);
});

test('words of one length are no recovery codes', () => {
  assert.deepEqual(recoveryCodesIn(['Download', 'Continue', 'Settings']), []);
});

test('six hyphenated codes without a digit are recovery codes', () => {
  const codes = [...'abcdef'].map(letter => `kqzw${letter}-mtrpl`);
  assert.deepEqual(recoveryCodesIn(codes), [...codes]);
});

test('numbers within a sentence are no recovery codes', () => {
  assert.deepEqual(recoveryCodesIn(['Order 10048213 is paid', 'Order 10048214 is due']), []);
});

test('an authenticator key may come in groups', () => {
  assert.deepEqual(['ytcu lutp vgfp obpz', 'JBSW-Y3DP-EHPK-3PXP'].map(isAuthenticatorKey), [true, true]);
});

test('an authenticator key may come in one run', () => {
  assert.equal(isAuthenticatorKey('JBSWY3DPEHPK3PXP'), true);
});

test('words in mixed case, or one long word, are no authenticator key', () => {
  assert.deepEqual(['Scan this code with', 'internationalization'].map(isAuthenticatorKey), [false, false]);
});

test('the first long word after a notice is its token', () => {
  assert.equal(
    tokenShownOnce(['Your token will not be shown again.', 'e1b687658332c0a5ca1bbb53', '9fceb02d0ae598e95dc970b7']),
    'e1b687658332c0a5ca1bbb53',
  );
});

test('a key in brackets within the notice is its token', () => {
  assert.equal(tokenShownOnce(['Store your key (GLQMSHYCGA) safely, as it will not be shown again.']), 'GLQMSHYCGA');
});

test('a notice about no credential has no token', () => {
  assert.deepEqual(tokenShownOnce(['This tip is shown once.', 'e1b687658332c0a5ca1bbb53']), []);
});

test('a value is reported once', () => {
  const report = () => unreported([['session', 'first value']], 100);
  assert.deepEqual([report(), report()], [[['session', 'first value']], []]);
});

test('a value is reported again when it has changed', () => {
  unreported([['csrf', 'one']], 100);
  assert.deepEqual(unreported([['csrf', 'two']], 100), [['csrf', 'two']]);
});

test('a large value does not crowd out a small one', () => {
  assert.deepEqual(
    unreported(
      [
        ['cache', 'x'.repeat(200)],
        ['token', 'abc'],
      ],
      100,
    ),
    [['token', 'abc']],
  );
});

test('an empty value is not reported', () => {
  assert.deepEqual(unreported([['draft', '']], 100), []);
});
