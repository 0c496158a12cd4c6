import assert from 'node:assert/strict';
import {test} from 'node:test';
import {callingFirst, wrap} from '../../js/wrappers/proxies.js';

const DOUBLING = {apply: (target, self, args) => 2 * Reflect.apply(target, self, args)};

test('a wrapped function keeps its name and its length', () => {
  const object = {add: (a, b) => a + b};
  wrap(object, 'add', DOUBLING);
  assert.deepEqual([object.add(1, 2), object.add.name, object.add.length], [6, 'add', 2]);
});

test('a function is wrapped where it is defined', () => {
  const object = Object.create({one: () => 1});
  wrap(object, 'one', DOUBLING);
  assert.deepEqual([object.one(), Object.keys(object)], [2, []]);
});

test('a wrapped class is still the constructor of its instances', () => {
  const scope = {Socket: class {}};
  wrap(scope, 'Socket', {});
  assert.equal(new scope.Socket().constructor, scope.Socket);
});

test('undoing a wrapper puts the function back', () => {
  const one = () => 1;
  const object = {one};
  wrap(object, 'one', DOUBLING)();
  assert.equal(object.one, one);
});

test('undoing a wrapper leaves what the page has put in its place', () => {
  const object = {one: () => 1};
  const undo = wrap(object, 'one', DOUBLING);
  object.one = () => 7;
  undo();
  assert.equal(object.one(), 7);
});

test('a function that the browser lacks is not made up', () => {
  const object = {};
  wrap(object, 'missing', DOUBLING)();
  assert.deepEqual(object, {});
});

test('a callback runs after our call, with its own arguments', () => {
  const calls = [];
  new Proxy(
    name => calls.push(name),
    callingFirst(() => calls.push('ours')),
  )('own');
  assert.deepEqual(calls, ['ours', 'own']);
});
