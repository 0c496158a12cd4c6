import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {selectorFor} from '../../js/locators/selectors.js';
import {isStableClass, isStableId} from '../../js/locators/stable-names.js';

const selectorOf = html => {
  const element = show(html);
  return selectorFor(element, [element.ownerDocument]).selector;
};

test('ids that a person wrote are stable', () => {
  assert.deepEqual(
    ['email', 'billing-address', 'step_two', 'address2'].filter(id => !isStableId(id)),
    [],
  );
});

test('ids that a framework made are not stable', () => {
  assert.deepEqual([':r1:', '«r1»', '_r_1_', 'mui-12', 'ember123', 'v-0', 'field-8f3a2c1'].filter(isStableId), []);
});

test('classes that a build made are not stable', () => {
  assert.deepEqual(['css-1x2y3z', 'sc-bdVaJa', 'Button_root__a1b2c', 'svelte-1abc2d'].filter(isStableClass), []);
});

test('classes of a state or a utility are not stable', () => {
  assert.deepEqual(['is-active', 'ng-touched', 'md:flex', 'w-1/2', 'card'].filter(isStableClass), ['card']);
});

test('a test id comes before an id', () => {
  assert.equal(selectorOf('<button id=save data-cy=submit>'), '[data-cy="submit"]');
});

test('a generated id gives way to a name', () => {
  assert.equal(selectorOf('<input id=":r1:" name=email>'), 'input[name="email"]');
});

test('a class of a state gives way to a lasting one', () => {
  assert.equal(selectorOf('<a class="active home"></a><a></a>'), 'a.home');
});

test('an element without a mark goes by an ancestor that has one', () => {
  assert.equal(selectorOf('<div><b></b></div><div id=cart><b it></b></div>'), '#cart b');
});

test('one of several alike goes by its place', () => {
  assert.equal(selectorOf('<ul id=list><li><li it></ul>'), '#list > li:nth-of-type(2)');
});

test('an id that two elements have is not used alone', () => {
  assert.equal(selectorOf('<b id=x></b><i id=x it></i>'), 'i');
});
