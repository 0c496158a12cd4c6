import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {describeElement, describeField} from '../../js/dom/descriptions.js';
import {flatChildren, flatDescendants} from '../../js/dom/flat-tree.js';
import {ancestry, contains, outermostOf, referencedBy, selectAll} from '../../js/dom/tree.js';
import {contentOf} from '../../js/mirror/content.js';

const tagsOf = elements => [...elements].map(element => element.localName);

function showHost(light, shadow) {
  const host = show(`<div>${light}</div>`);
  host.attachShadow({mode: 'open'}).innerHTML = shadow;
  return host;
}

test('the ancestors of a slotted element lead through its slot', () => {
  assert.deepEqual(tagsOf(ancestry(showHost('<b></b>', '<p><slot></slot></p>').firstChild)), [
    'b',
    'slot',
    'p',
    'div',
    'body',
    'html',
  ]);
});

test('a host contains what is in its shadow tree', () => {
  const host = showHost('', '<p>Text</p>');
  assert.equal(contains(host, host.shadowRoot.firstChild.firstChild), true);
});

test('a child that no slot takes is not drawn', () => {
  assert.deepEqual(tagsOf(flatDescendants(showHost('<b></b><i slot=icon></i>', '<slot name=icon></slot>'))), [
    'slot',
    'i',
  ]);
});

test('an empty slot draws its own content', () => {
  assert.deepEqual(tagsOf(flatDescendants(showHost('', '<slot><b></b></slot>'))), ['slot', 'b']);
});

test("scripts, comments and the guide's overlay are no children", () => {
  assert.deepEqual(tagsOf(flatChildren(show('<div><script></script><!-- x --><tabscope-guide></tabscope-guide><p>'))), [
    'p',
  ]);
});

test('a selector is matched in open shadow trees too', () => {
  showHost('<b class=x></b>', '<i class=x></i>');
  assert.deepEqual(tagsOf(selectAll('.x')), ['b', 'i']);
});

test('references keep their order, and skip an id that is missing', () => {
  assert.deepEqual(
    tagsOf(referencedBy(show('<b id=a></b><i id=b></i><input it aria-labelledby="b gone a">'), 'aria-labelledby')),
    ['i', 'b'],
  );
});

test('a removed element refers to nothing', () => {
  const field = show('<b id=a></b><input it aria-labelledby=a>');
  field.remove();
  assert.deepEqual(referencedBy(field, 'aria-labelledby'), []);
});

test('the outermost elements lie in none of the others', () => {
  show('<p><b></b></p><i></i>');
  assert.deepEqual(tagsOf(outermostOf(selectAll('b, p, i'))), ['p', 'i']);
});

test('an element is described by its id, two classes and its text', () => {
  assert.equal(
    describeElement(show('<div id=banner class="top wide dark"> We use\n cookies')),
    '<div#banner.top.wide> "We use cookies"',
  );
});

test('the page as a whole is described without its text', () => {
  assert.equal(describeElement(show('<p>Text').parentElement), '<body>');
});

test('a field is described by its label, and never by its value', () => {
  assert.equal(
    describeField(show('<label>Email <input it id=email value=ada@example.com></label>')),
    '<input#email> "Email"',
  );
});

test('the mirror takes neither the value of a field nor unknown attributes', () => {
  assert.deepEqual(contentOf(show('<input type=password value=hunter2 data-token=abc aria-label=Password>'), [])[2], [
    ['type', 'password'],
    ['aria-label', 'Password'],
  ]);
});
