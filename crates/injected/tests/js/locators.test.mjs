import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {ariaNameOf, ariaRoleOf, fieldLabelOf} from '../../js/locators/aria.js';
import {Finder} from '../../js/locators/finder.js';
import {absenceOf} from '../../js/locators/locators.js';
import {normalText, startOf} from '../../js/locators/queries.js';

const nameOf = (html, role = 'button') => ariaNameOf(show(html), role);
/** The best chain of queries, as Rust gets it. */
const bestChain = html => {
  const element = show(html);
  return JSON.parse(JSON.stringify(new Finder().chainsTo(element)[0]));
};

test('a text is matched without its soft hyphens and spaces of no width', () => {
  assert.equal(normalText(' Check\u00adout\u200b  now'), 'Checkout now');
});

test('a long text is cut at the end of a word', () => {
  assert.equal(startOf('sentence '.repeat(20)), 'sentence '.repeat(8).trim());
});

test('an element has the role of its tag and its type', () => {
  assert.deepEqual(
    ['<input>', '<input type=submit>', '<input list=a>', '<select multiple></select>', '<a>'].map(html =>
      ariaRoleOf(show(html)),
    ),
    ['textbox', 'button', 'combobox', 'listbox', undefined],
  );
});

test('the first role that is given wins over the tag', () => {
  assert.equal(ariaRoleOf(show('<a href=# role="tab link">')), 'tab');
});

test('a role that Playwright may not know is none', () => {
  assert.equal(ariaRoleOf(show('<button role=doc-noteref>')), undefined);
});

test('what labels an element wins over its own label and text', () => {
  assert.equal(nameOf('<button aria-labelledby=a aria-label=Own>Text</button><p id=a>Other').text, 'Other');
});

test('a name has the text of images, and a space between blocks', () => {
  assert.equal(nameOf('<button><img alt=Cart><div>2</div><b>it</b>ems</button>').text, 'Cart 2 items');
});

test('hidden text is no part of a name', () => {
  assert.equal(nameOf('<button>Save<span aria-hidden=true>✓</span><span hidden>d</span></button>').text, 'Save');
});

test('a name with a title within it may not be whole', () => {
  assert.deepEqual(nameOf('<button>Save<i title=Disk></i></button>'), {text: 'Save', isWhole: false});
});

test('a field without a label is named by its placeholder', () => {
  assert.equal(nameOf('<input placeholder=Search>', 'textbox').text, 'Search');
});

test('the options of a select are no part of its label', () => {
  assert.equal(fieldLabelOf(show('<label>Size <select it><option>Small</select></label>')), 'Size');
});

test('a control is found by its role and its name', () => {
  assert.deepEqual(bestChain('<button>Save</button><a href=#>Save</a>'), [{by: 'role', role: 'button', text: 'Save'}]);
});

test('a name that another contains must match exactly', () => {
  assert.deepEqual(bestChain('<button>Save</button><button>Save all</button>'), [
    {by: 'role', role: 'button', text: 'Save', exact: true},
  ]);
});

test('a name with a number always matches exactly', () => {
  assert.deepEqual(bestChain('<button>Page 1</button>'), [{by: 'role', role: 'button', text: 'Page 1', exact: true}]);
});

test('a hidden twin is no rival by role', () => {
  assert.deepEqual(bestChain('<button>Save</button><button hidden>Save</button>'), [
    {by: 'role', role: 'button', text: 'Save'},
  ]);
});

test('a password field is found by its label', () => {
  assert.deepEqual(bestChain('<label>Password <input it type=password></label>'), [{by: 'label', text: 'Password'}]);
});

test('an element without a role is found by its test id before its text', () => {
  assert.deepEqual(bestChain('<div data-testid=total>Total</div>'), [{by: 'testId', text: 'total'}]);
});

test('plain text is found in its innermost element', () => {
  assert.deepEqual(bestChain('<div><p it>Thank you</p></div>'), [{by: 'text', text: 'Thank you'}]);
});

test('one of several alike is found within its row', () => {
  assert.deepEqual(bestChain('<ul><li>Milk <button>Remove</button><li>Tea <button it>Remove</button></ul>'), [
    {by: 'role', role: 'listitem', text: '', hasText: 'Tea'},
    {by: 'role', role: 'button', text: 'Remove'},
  ]);
});

test('one of several alike without a row is found by its place', () => {
  assert.deepEqual(bestChain('<button>Add</button><button it>Add</button>'), [
    {by: 'role', role: 'button', text: 'Add', exact: true, nth: 1},
  ]);
});

test('an id is better than a place', () => {
  assert.deepEqual(bestChain('<button>Add</button><button it id=more>Add</button>'), [{by: 'css', text: '#more'}]);
});

test('a text is absent if it is gone or hidden', () => {
  show('<p hidden>Saving');
  assert.deepEqual(absenceOf('', 'Saving'), {by: 'text', text: 'Saving'});
});

test('a text is not absent while another element shows it', () => {
  show('<p>Saving changes');
  assert.equal(absenceOf('', 'Saving'), null);
});
