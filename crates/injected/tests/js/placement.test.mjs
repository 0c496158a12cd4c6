import assert from 'node:assert/strict';
import {test} from 'node:test';
import {placeAtEdge, placeBeside} from '../../js/guide/placement.js';

const rect = (left, top, right, bottom) => ({left, top, right, bottom});
const VIEWPORT = rect(0, 0, 800, 600);
/** For a tip of 200 by 100. */
const fit = room => ({width: Math.min(room.width, 200), height: Math.min(room.height, 100)});
const place = (ring, sides = ['bottom', 'top', 'right', 'left']) => placeBeside(ring, VIEWPORT, sides, fit);

test('the tip goes on the first side with room, and points at the middle', () => {
  assert.deepEqual(place(rect(350, 100, 450, 140)), {side: 'bottom', x: 300, y: 153, arrow: 100});
});

test('the tip goes above an element at the bottom', () => {
  assert.deepEqual(place(rect(350, 550, 450, 590)), {side: 'top', x: 300, y: 437, arrow: 100});
});

test('the tip goes beside an element of full height', () => {
  assert.deepEqual(place(rect(0, 0, 200, 600)), {side: 'right', x: 213, y: 250, arrow: 50});
});

test('at a corner the tip stays in the viewport, and its arrow within the tip', () => {
  assert.deepEqual(place(rect(0, 0, 20, 20)), {side: 'bottom', x: 8, y: 33, arrow: 20});
});

test('where no side has room for all of it, the tip takes the larger one', () => {
  assert.equal(place(rect(0, 115, 800, 500)).side, 'top');
});

test('the tip of an element that fills the viewport lies in a corner', () => {
  assert.deepEqual(place(VIEWPORT), {side: 'none', x: 584, y: 484, arrow: 0});
});

test('the tip of an element out of view lies at the nearest edge', () => {
  assert.deepEqual(placeAtEdge(rect(350, -900, 450, -880), VIEWPORT, fit), {side: 'none', x: 300, y: 16, arrow: 0});
});
