import assert from 'node:assert/strict';
import {test} from 'node:test';
import {describeTools, executeTool} from '../../js/platform/page-tools.js';

const found = tool => Object.assign([{group: {name: 'Shop', description: 7}, tool}], {late: 2});
const ELEMENT = {localName: 'button'};
const inputOf = input => executeTool(found({execute: given => given}), 0, JSON.stringify(input), ['1_2'], ELEMENT);

test('a description that is no text is empty', () => {
  assert.deepEqual(describeTools(found({name: 'add'})), [
    [{name: 'add', description: '', inputSchema: {}, group: {name: 'Shop', description: ''}}],
    2,
  ]);
});

test('an element in a schema becomes a uid', () => {
  const [[tool]] = describeTools(found({inputSchema: {properties: {row: {'x-mcp-type': 'HTMLElement'}}}}));
  assert.deepEqual(tool.inputSchema.properties.row, {
    type: 'object',
    properties: {uid: {type: 'string'}},
    required: ['uid'],
  });
});

test('a uid in the input becomes its element', () => {
  assert.equal(inputOf({rows: [{uid: '1_2'}]}).rows[0], ELEMENT);
});

test('an object with more than a uid stays data', () => {
  assert.deepEqual(inputOf({user: {uid: '1_2', name: 'Ada'}}), {user: {uid: '1_2', name: 'Ada'}});
});
