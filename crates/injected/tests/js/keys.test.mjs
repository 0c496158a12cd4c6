import assert from 'node:assert/strict';
import {test} from 'node:test';
import {strokeOf} from '../../js/locators/keys.js';

const press = (key, ...modifiers) => ({key, isComposing: false, getModifierState: name => modifiers.includes(name)});

test('a capital is typed without its Shift', () => {
  assert.deepEqual(strokeOf(press('A', 'Shift'), true), {chord: 'A', isCharacter: true, isTyped: true});
});

test('a letter with Control is a chord', () => {
  assert.deepEqual(strokeOf(press('k', 'Shift', 'Control'), true), {
    chord: 'Control+Shift+k',
    isCharacter: true,
    isTyped: false,
  });
});

test('a named key keeps its Shift', () => {
  assert.equal(strokeOf(press('Tab', 'Shift'), false).chord, 'Shift+Tab');
});

test('the space bar has a name', () => {
  assert.equal(strokeOf(press(' '), false).chord, 'Space');
});

test('AltGr types a character', () => {
  assert.equal(strokeOf(press('@', 'Control', 'Alt', 'AltGraph'), false).chord, '@');
});

test('Alt types a character only in a text field', () => {
  assert.deepEqual(
    [true, false].map(isInField => strokeOf(press('ç', 'Alt'), isInField).chord),
    ['ç', 'Alt+ç'],
  );
});

test('a modifier or a dead key alone is not recorded', () => {
  assert.deepEqual(
    [press('Shift', 'Shift'), press('Dead')].map(event => strokeOf(event, true)),
    [undefined, undefined],
  );
});

test("the browser's own shortcuts are not recorded", () => {
  assert.deepEqual(
    [press('r', 'Control'), press('ArrowLeft', 'Alt'), press('F5')].map(event => strokeOf(event, false)),
    [undefined, undefined, undefined],
  );
});

test('a key of an input method is not recorded', () => {
  assert.equal(strokeOf({...press('a'), isComposing: true}, true), undefined);
});
