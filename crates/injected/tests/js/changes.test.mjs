import assert from 'node:assert/strict';
import {test} from 'node:test';
import './page.mjs';
import {changesOf, dataOf, leavesOf, unwrap} from '../../js/explain/values.js';

const told = (before, after) =>
  changesOf('state', before, after).map(change =>
    change.after ? `${change.name}: ${change.before.text} to ${change.after.text}` : change,
  );
const rows = count => Array.from({length: count}, (_, id) => ({id, name: `Row number ${id}`}));

test('the same value has no change', () => {
  assert.deepEqual(told(NaN, NaN), []);
});

test('a change is named by its path', () => {
  assert.deepEqual(told({cart: {total: 1, tax: 2}}, {cart: {total: 3, tax: 2}}), ['state.cart.total: 1 to 3']);
});

test('a new object with the same content is told as equal', () => {
  assert.deepEqual(told({a: [1]}, {a: [1]}), [{name: 'state.a', isEqual: true}]);
});

test('a new function is told as one', () => {
  assert.deepEqual(told({save() {}}, {save() {}}), [{name: 'state.save', isFunction: true}]);
});

test('a changed value comes before a new function', () => {
  assert.equal(told({save() {}, count: 1}, {save() {}, count: 2})[0], 'state.count: 1 to 2');
});

test('a long list that has grown is told by its length', () => {
  assert.deepEqual(told(rows(20), rows(21)), ['state.length: 20 to 21']);
});

test('a long list is told by the item that changed', () => {
  assert.deepEqual(told(rows(20), rows(20).with(15, {id: 15, name: 'New'})), ['state[15].name: Row number 15 to New']);
});

test('objects that keep something to themselves are not called equal', () => {
  assert.deepEqual(told(new WeakMap(), new WeakMap()), [{name: 'state'}]);
});

test('a ref stands for its value', () => {
  assert.equal(unwrap({__v_isRef: true, _rawValue: 5}), 5);
});

test('a signal stands for its value', () => {
  assert.equal(unwrap(Object.assign(() => {}, {[Symbol('SIGNAL')]: {value: 5}})), 5);
});

test('pairs of strings stand for an object, so that their names can tell of a secret', () => {
  assert.deepEqual(unwrap([['authorization', 'x']]), {authorization: 'x'});
});

test('the data of a component lacks its functions and the fields of its framework', () => {
  assert.deepEqual(dataOf({count: 1, save() {}, $el: 2, _uid: 3}), [['count', 1]]);
});

test('the leaves of a state go by their paths, with the length of each list', () => {
  assert.deepEqual(Object.fromEntries(leavesOf({user: {name: 'Ada'}, tags: ['a']})), {
    'user.name': 'Ada',
    'tags.length': 1,
    'tags.0': 'a',
  });
});
