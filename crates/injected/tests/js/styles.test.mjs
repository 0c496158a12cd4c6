import assert from 'node:assert/strict';
import {test} from 'node:test';
import {styleOf} from './page.mjs';
import {
  holdsPosition,
  isClippedAway,
  isConcealed,
  isTransparent,
  limitsOverflow,
  opacityOf,
} from '../../js/dom/styles.js';

const holds = declarations => ['absolute', 'fixed'].filter(position => holdsPosition(styleOf(declarations), position));
const those = (test, ...styles) => styles.filter(declarations => test(styleOf(declarations)));

test('a plain box holds no positioned descendant', () => {
  assert.deepEqual(holds('overflow: hidden'), []);
});

test('a positioned box holds an absolute descendant, but no fixed one', () => {
  assert.deepEqual(holds('position: relative'), ['absolute']);
});

test('a transform, a filter, containment or the promise of one holds both', () => {
  const styles = [
    'transform: scale(1)',
    'rotate: 1deg',
    'filter: blur(1px)',
    'contain: paint',
    'will-change: transform',
    'content-visibility: auto',
  ];
  assert.deepEqual(
    styles.filter(each => holds(each).length < 2),
    [],
  );
});

test('containing only its size holds nothing', () => {
  assert.deepEqual(holds('contain: size'), []);
});

test('a transform on an inline element holds nothing', () => {
  assert.deepEqual(holds('display: inline; transform: scale(2)'), []);
});

test('an element without a box holds nothing', () => {
  assert.deepEqual(holds('display: contents; position: relative'), []);
});

test('overflow has no effect on inline elements and on the rows of a table', () => {
  assert.deepEqual(
    those(
      limitsOverflow,
      'overflow: hidden',
      'display: inline; overflow: hidden',
      'display: table-row; overflow: hidden',
    ),
    ['overflow: hidden'],
  );
});

test('opacity has no effect on an element without a box', () => {
  assert.deepEqual(those(isTransparent, 'opacity: 0', 'opacity: 0; display: contents'), ['opacity: 0']);
});

test('clip hides only a box that is out of the flow', () => {
  assert.deepEqual(
    ['absolute', 'static'].map(position =>
      isClippedAway(styleOf(`position: ${position}; clip: rect(0px, 0px, 0px, 0px)`)),
    ),
    [true, false],
  );
});

test('a clip path hides only if it leaves nothing', () => {
  assert.deepEqual(
    those(
      isClippedAway,
      'clip-path: inset(50%)',
      'clip-path: circle(0px)',
      'clip-path: inset(5%)',
      'clip-path: circle(50%)',
    ),
    ['clip-path: inset(50%)', 'clip-path: circle(0px)'],
  );
});

test('what is next to transparent is concealed, and what is only faint is not', () => {
  assert.deepEqual(those(isConcealed, 'opacity: 0.01', 'filter: opacity(0)', 'opacity: 0.3'), [
    'opacity: 0.01',
    'filter: opacity(0)',
  ]);
});

test('the opacity of a colour is read in the old and the new syntax', () => {
  assert.deepEqual(['rgba(0, 0, 0, 0)', 'oklch(0.5 0.1 20 / 0.25)', 'rgb(0, 0, 0)'].map(opacityOf), [0, 0.25, 1]);
});
