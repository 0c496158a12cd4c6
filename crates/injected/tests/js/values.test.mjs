import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {describeLogged, describeValue} from '../../js/values/describe.js';
import {serialize} from '../../js/values/serialize.js';

class Cart {
  total = 5;
}

test('a result has its maps and sets as lists', () => {
  assert.equal(serialize({map: new Map([[1, 2]]), set: new Set(['a'])}), '{"map":[[1,2]],"set":["a"]}');
});

test('a number that JSON lacks is told from null', () => {
  assert.equal(serialize([NaN, -Infinity, 5n, null]), '["NaN","-Infinity","5n",null]');
});

test('an error in a result has its name, its message and its fields', () => {
  assert.equal(
    serialize(Object.assign(new TypeError('no'), {code: 7})),
    '{"name":"TypeError","message":"no","code":7}',
  );
});

test('a result that holds itself is cut there', () => {
  const map = new Map();
  map.set('self', map);
  assert.equal(serialize({map}), '{"map":[["self","[Circular]"]]}');
});

test('an object that a result holds twice is no circle', () => {
  const shared = {a: 1};
  assert.equal(serialize([shared, shared]), '[{"a":1},{"a":1}]');
});

test('half a surrogate pair in a result is mended', () => {
  assert.equal(serialize(['\ud83d']), '["\ufffd"]');
});

test('the nodes of a result follow its text', () => {
  const button = show('<button>Save</button>');
  assert.deepEqual(serialize({button}), ['{"button":"\\u0000tabscope-node"}', button]);
});

test('past 200 nodes a result has only their tags', () => {
  const [text, ...nodes] = serialize(show(`<ul>${'<li>'.repeat(201)}`).children);
  assert.deepEqual([JSON.parse(text).at(-1), nodes.length], ['<li>', 200]);
});

test('the window is not walked', () => {
  assert.equal(serialize({window: globalThis.window}), '{"window":"[Window]"}');
});

test('a value is described as a console shows it', () => {
  assert.equal(
    describeValue({text: 'a', big: 1n, list: [undefined], at: new Date(0)}, 3),
    '{text: "a", big: 1n, list: [undefined], at: 1970-01-01T00:00:00.000Z}',
  );
});

test('maps and sets are described with their sizes', () => {
  assert.equal(describeValue([new Map([[1, 2]]), new Set(['x'])], 3), '[Map(1) {1 => 2}, Set(1) {"x"}]');
});

test('an instance is described with its class', () => {
  assert.equal(describeValue(new Cart(), 3), 'Cart {total: 5}');
});

test('what lies too deep is only named', () => {
  assert.equal(describeValue({a: {}, b: [1, 2], c: new Cart()}, 1), '{a: {…}, b: Array(2), c: Cart {…}}');
});

test('a long list is cut', () => {
  assert.equal(describeValue([1, 2, 3], 1, 2), '[1, 2, …]');
});

test('a getter is not called', () => {
  assert.equal(
    describeValue(
      {
        get price() {
          throw new Error('Called');
        },
      },
      1,
    ),
    '{price: accessor}',
  );
});

test('a circle is described as one', () => {
  const node = {};
  node.next = node;
  assert.equal(describeValue(node, 5), '{next: [Circular]}');
});

test('a field is described without its value', () => {
  assert.equal(describeValue(show('<input type=password value=hunter2>'), 1), '<input type="password">');
});

test('the causes of a logged error end even if they form a circle', () => {
  const error = new Error('Outer');
  error.cause = error;
  assert.equal(describeLogged(error, 1).causes.length, 5);
});

test('a cause that is no error is described', () => {
  assert.deepEqual(describeLogged(new Error('Failed', {cause: {status: 500}}), 2).causes, ['{status: 500}']);
});
