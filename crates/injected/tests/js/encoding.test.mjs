import assert from 'node:assert/strict';
import {test} from 'node:test';
import {decodeValue, encodeValue, isPlainJson} from '../../js/storage/encoding.js';

const throughFile = value => decodeValue(JSON.parse(JSON.stringify(encodeValue(value))));

test('nested lists and objects are plain JSON', () => {
  assert.equal(isPlainJson({a: [1, 'x', null, {b: true}]}), true);
});

test('what JSON would change is not plain', () => {
  assert.deepEqual(
    [NaN, -0, undefined, new Date(0), Array(1), {a: 1n}].filter(value => isPlainJson(value)),
    [],
  );
});

test('a value that holds itself is not plain', () => {
  const list = [];
  list.push(list);
  assert.equal(isPlainJson(list), false);
});

test('an object is encoded as its keys and values', () => {
  assert.deepEqual(encodeValue({a: 1, b: null}), {
    o: [
      {k: 'a', v: 1},
      {k: 'b', v: {v: 'null'}},
    ],
    id: 1,
  });
});

test('only the bytes that a view covers are encoded', () => {
  assert.deepEqual(encodeValue(new Uint8Array([1, 2, 3, 4]).subarray(1, 3)), {ta: {b: 'AgM=', k: 'ui8'}});
});

test('a kind that the format lacks is named', () => {
  assert.throws(() => encodeValue({file: new Blob([])}), {message: 'Blob'});
});

test('the numbers that JSON lacks come back', () => {
  assert.deepEqual(throughFile([NaN, -Infinity, -0, 10n ** 20n, undefined]), [
    NaN,
    -Infinity,
    -0,
    10n ** 20n,
    undefined,
  ]);
});

test('a date comes back', () => {
  assert.deepEqual(throughFile(new Date(86_400_000)), new Date(86_400_000));
});

test('an invalid date comes back invalid', () => {
  assert.equal(throughFile(new Date(NaN)).getTime(), NaN);
});

test('a regular expression comes back with its flags', () => {
  assert.equal(String(throughFile(/a\/b/gi)), '/a\\/b/gi');
});

test('an error comes back with its name', () => {
  assert.equal(String(throughFile(new RangeError('Too far'))), 'RangeError: Too far');
});

test('maps and sets come back', () => {
  assert.deepEqual(throughFile(new Map([[{id: 1}, new Set(['a'])]])), new Map([[{id: 1}, new Set(['a'])]]));
});

test('typed arrays and buffers come back', () => {
  assert.deepEqual(throughFile([new Float64Array([1.5]), new Uint8Array([255]).buffer]), [
    new Float64Array([1.5]),
    new Uint8Array([255]).buffer,
  ]);
});

test('a value that holds itself comes back so', () => {
  const node = {children: []};
  node.children.push(node);
  const copy = throughFile(node);
  assert.equal(copy.children[0], copy);
});

test('the newer spelling is read', () => {
  assert.deepEqual(decodeValue(['o', 'tags', ['s', 'a'], 'at', {d: '1970-01-01T00:00:00.000Z'}]), {
    tags: new Set(['a']),
    at: new Date(0),
  });
});

test('in the newer spelling a reference counts containers', () => {
  const [first, second] = decodeValue(['a', ['o'], {ref: 2}]);
  assert.equal(second, first);
});

test('a key named __proto__ stays a key', () => {
  assert.deepEqual(Object.keys(decodeValue({o: [{k: '__proto__', v: 1}], id: 1})), ['__proto__']);
});

test('an unknown spelling is refused', () => {
  assert.throws(() => decodeValue({z: 1}), /not known/);
});
