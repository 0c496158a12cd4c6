import assert from 'node:assert/strict';
import {test} from 'node:test';
import './page.mjs';
import {
  CONCEALING_DECLARATION,
  LOOK_DECLARATION,
  addSubjects,
  splitSelectors,
  wordsOfContent,
} from '../../js/mirror/css-syntax.js';

function subjectsOf(selector) {
  const subjects = {classes: new Set(), selectors: new Set()};
  addSubjects(subjects, selector);
  return [...[...subjects.classes].map(name => `class ${name}`), ...subjects.selectors];
}

test('a list of selectors is split at its commas', () => {
  assert.deepEqual(splitSelectors('a, .b > c'), ['a', '.b > c']);
});

test('a comma in a function, a string or an escape splits nothing', () => {
  assert.deepEqual(splitSelectors(':is(a, b), [title="x, y"], .a\\,b'), [':is(a, b)', '[title="x, y"]', '.a\\,b']);
});

test('the subjects of a selector go by its last class', () => {
  assert.deepEqual(subjectsOf('.menu:hover .Item'), ['class item']);
});

test('the escapes in a class are read', () => {
  assert.deepEqual(['.hover\\:block:hover', '.\\32 xl'].flatMap(subjectsOf), ['class hover:block', 'class 2xl']);
});

test('the subjects of a selector without a class are those of any state', () => {
  assert.deepEqual(subjectsOf('nav li:hover > ul'), ['nav li > ul']);
});

test('a sibling is taken to be there', () => {
  assert.deepEqual(subjectsOf('form input:checked + label'), ['form label']);
});

test('a class within :not() is no subject', () => {
  assert.deepEqual(subjectsOf('p:not(.open)'), ['p']);
});

test('each alternative of :is() is a subject', () => {
  assert.deepEqual(subjectsOf(':is(.a, .b):hover'), ['class a', 'class b']);
});

test('a state alone may hold for any element', () => {
  assert.deepEqual(subjectsOf(':focus-within'), ['*']);
});

test("a host is no subject of the document's sheets", () => {
  assert.deepEqual(subjectsOf(':host(.dark)'), []);
});

test('only the declarations that decide a look are kept', () => {
  assert.deepEqual('color: red; display: none; text-overflow: clip'.match(LOOK_DECLARATION), ['; display: none']);
});

test('the rarer ways to hide are known by their values', () => {
  assert.deepEqual(
    ['font-size: 0', 'left: -9999px', 'transform: scale(0)', 'filter: opacity(0)', 'scale: var(--x)'].filter(
      text => !CONCEALING_DECLARATION.test(text),
    ),
    [],
  );
});

test('ordinary values of the same properties hide nothing', () => {
  assert.deepEqual(
    ['font-size: 0.8rem', 'left: -2px', 'transform: scale(0.5)'].filter(text => CONCEALING_DECLARATION.test(text)),
    [],
  );
});

test('the strings of generated content are joined', () => {
  assert.equal(wordsOfContent('"Step " counter(n) ": "'), 'Step : ');
});

test('the alternative of generated content stands for it', () => {
  assert.equal(wordsOfContent('"★" / "Favourite"'), 'Favourite');
});

test('the address of a generated image is no text', () => {
  assert.equal(wordsOfContent('url("a/b.png")'), '');
});

test('the glyph of an icon font is no text', () => {
  assert.equal(wordsOfContent('"\ue001 "'), '');
});

test('an escaped quote in generated content is a quote', () => {
  assert.equal(wordsOfContent('"say \\"hi\\""'), 'say "hi"');
});
