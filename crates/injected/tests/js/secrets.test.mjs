import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {listedCodes} from '../../js/secrets/listed-codes.js';
import {fieldWatcher} from '../../js/secrets/watcher.js';

const isPassword = html => fieldWatcher().isPassword(show(html));
const boxes = (count, attributes = 'maxlength=1') => `<input it ${attributes}>`.repeat(count);

function codesIn(html) {
  show(html);
  return listedCodes().map(([, code]) => code);
}

/** What the watcher tells the server while the work runs. */
function reportedBy(work) {
  const reported = [];
  globalThis.tabscopePassword = value => reported.push(value);
  work();
  return reported;
}

function enter(field, value) {
  field.value = value;
  field.dispatchEvent(new Event('input', {bubbles: true}));
}

test("a field is a password's by its type, its autocomplete or its style", () => {
  assert.deepEqual(
    ['type=password', 'autocomplete=new-password', 'style="-webkit-text-security: disc"', 'type=text'].map(attributes =>
      isPassword(`<input ${attributes}>`),
    ),
    [true, true, true, false],
  );
});

test('a password field stays one when it is revealed', () => {
  const field = show('<input type=password>');
  enter(field, 'hunter2');
  field.type = 'text';
  assert.equal(fieldWatcher().isPassword(field), true);
});

test('six boxes of one character hold a secret', () => {
  assert.equal(isPassword(`<div>${boxes(6)}</div>`), true);
});

test('four boxes hold a secret only under words for one', () => {
  assert.deepEqual(
    ['Your PIN', 'Year'].map(words => isPassword(`<p>${words}</p><div>${boxes(4)}</div>`)),
    [true, false],
  );
});

test('the boxes of a postcode hold no secret', () => {
  assert.equal(isPassword(`<p>Postcode</p><div>${boxes(6)}</div>`), false);
});

test('the boxes of a puzzle hold no secret', () => {
  assert.equal(isPassword(`<div>${boxes(16)}</div>`), false);
});

test('boxes that only their legend tells as a code hold a secret', () => {
  assert.equal(isPassword(`<fieldset><legend>Verification code</legend>${boxes(6, '')}</fieldset>`), true);
});

test('a password is reported once for each value', () => {
  const field = show('<input type=password>');
  assert.deepEqual(
    reportedBy(() => ['one', 'one', 'two'].forEach(value => enter(field, value))),
    ['one', 'two'],
  );
});

test('ordinary text is not reported', () => {
  assert.deepEqual(
    reportedBy(() => enter(show('<input>'), 'Oslo')),
    [],
  );
});

test('a code in boxes is reported when it is whole', () => {
  const fields = show(`<div>${boxes(6)}</div>`).parentElement.children;
  assert.deepEqual(
    reportedBy(() => [...'481937'].forEach((digit, at) => enter(fields[at], digit))),
    ['481937'],
  );
});

test('the names of a field tell of a card in other languages too', () => {
  assert.equal(fieldWatcher().namesOf(show('<label>Numéro de carte<input it></label>')), 'Numéro de carte\n\ncard');
});

test('recovery codes end at the next heading of their rank', () => {
  assert.deepEqual(
    codesIn('<h2>Your recovery codes</h2><ul><li>4f9c2-a71be<li>0d3e8-55c1a</ul><h2>Orders</h2><p>ab123-cd456'),
    ['4f9c2-a71be', '0d3e8-55c1a'],
  );
});

test('recovery codes go on past a lesser heading', () => {
  assert.deepEqual(codesIn('<h2>Recovery codes</h2><h3>Keep them safe</h3><p>7d1e4-b92fa<p>fbdca-ebacd'), [
    '7d1e4-b92fa',
    'fbdca-ebacd',
  ]);
});

test('recovery codes are read across the elements that part them', () => {
  assert.deepEqual(codesIn('<h2>Recovery <!-- -->codes</h2><p><b>9b3e1</b>-<b>4c7d2</b><p><b>1f8a6</b>-<b>d05b9</b>'), [
    '9b3e1-4c7d2',
    '1f8a6-d05b9',
  ]);
});

test('recovery codes are read from a text area', () => {
  assert.deepEqual(codesIn('<p>Backup codes</p><textarea>58219937\n21502846</textarea>'), ['58219937', '21502846']);
});

test('recovery codes are read in a shadow tree', () => {
  show('<div></div>').attachShadow({mode: 'open'}).innerHTML = '<h2>Recovery codes</h2><p>6f2d8-b01c4<p>e3a95-7d2f1';
  assert.deepEqual(
    listedCodes().map(([, code]) => code),
    ['6f2d8-b01c4', 'e3a95-7d2f1'],
  );
});

test('a link or a mention announces no recovery codes', () => {
  assert.deepEqual(
    codesIn(
      '<a href=#>Backup codes</a><p>10048213<p>10048214<p>You have 8 recovery codes left<h4>Sessions</h4><p>Windows11<p>Android14',
    ),
    [],
  );
});

test('a key of letters alone is known only after words that announce it', () => {
  assert.deepEqual(
    codesIn(
      '<h1>Set up your authenticator app</h1><p>Key: <code>ytcu lutp vgfp obpz</code><h1>Shop</h1><p>THIS WEEK ONLY SALE',
    ),
    ['ytcu lutp vgfp obpz'],
  );
});

test('a token that is shown only once is known, and a later hash is not', () => {
  assert.deepEqual(
    codesIn(
      '<div><p>Your new token will not be shown again.</div><p>e1b687658332c0a5ca1bbb53<h4>Commits</h4><p>9fceb02d0ae598e95dc970b7',
    ),
    ['e1b687658332c0a5ca1bbb53'],
  );
});
