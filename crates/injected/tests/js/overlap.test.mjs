import assert from 'node:assert/strict';
import {test} from 'node:test';
import {holdsPart, overlapsSeriously, remainderOf} from '../../js/layout/overlap.js';

const rect = (left, top, right, bottom) => ({left, top, right, bottom});
const clipper = (edges, x, y, outer = null) => ({part: {parent: {}}, edges, x, y, outer});
const shape = (ink, traits) => ({ink, shown: ink, scroller: null, ...traits});
const [PANE, LARGE, BUTTON] = [rect(0, 0, 100, 100), rect(50, 50, 300, 300), rect(0, 0, 100, 40)];
const isFault = (other, isHollow = false) => overlapsSeriously(shape(BUTTON), other, () => isHollow);

test('a box that clips leaves what lies within it', () => {
  assert.deepEqual(remainderOf(LARGE, clipper(PANE, 'hidden', 'hidden'), true), rect(50, 50, 100, 100));
});

test('a scroller leaves only what it shows now', () => {
  assert.deepEqual(remainderOf(LARGE, clipper(PANE, 'auto', 'auto'), false), rect(50, 50, 100, 100));
});

test('scrolling frees a box along the axis that scrolls', () => {
  assert.deepEqual(remainderOf(LARGE, clipper(PANE, 'hidden', 'auto'), true), rect(50, 50, 100, 300));
});

test('what a scroller can bring into view is not cut by the boxes around that', () => {
  assert.deepEqual(
    remainderOf(LARGE, clipper(PANE, 'auto', 'auto', clipper(PANE, 'hidden', 'hidden')), true),
    rect(50, 50, 300, 300),
  );
});

test("the page's own scrolling hides nothing", () => {
  assert.deepEqual(
    remainderOf(LARGE, {...clipper(PANE, 'auto', 'auto'), part: {parent: null}}, false),
    rect(50, 50, 300, 300),
  );
});

test('a part holds itself and those up to its last descendant', () => {
  assert.deepEqual(
    [2, 3, 7, 8].map(order => holdsPart({order: 3, last: 7}, {order})),
    [false, true, true, false],
  );
});

test('a shared border is no overlap', () => {
  assert.equal(isFault(shape(rect(98, 0, 200, 40), {isControl: true})), false);
});

test('a badge on a control is no overlap', () => {
  assert.equal(isFault(shape(rect(80, 0, 100, 20))), false);
});

test('a fifth of a control under another control is an overlap', () => {
  assert.equal(isFault(shape(rect(80, 0, 200, 40), {isControl: true})), true);
});

test('a fifth of a control under plain content is no overlap', () => {
  assert.equal(isFault(shape(rect(80, 0, 200, 40))), false);
});

test('a button may lie within a field, but not within another button', () => {
  assert.deepEqual(
    [true, false].map(isHollow => isFault(shape(rect(0, 0, 400, 40), {isControl: true}), isHollow)),
    [false, true],
  );
});

test('a transparent layer overlaps only what it covers whole', () => {
  assert.deepEqual(
    [rect(0, 0, 100, 40), rect(30, 0, 400, 40)].map(ink => isFault(shape(ink, {isClear: true}))),
    [true, false],
  );
});

test('what another scroller has scrolled away overlaps nothing', () => {
  assert.equal(isFault(shape(BUTTON, {scroller: {}, shown: rect(0, 40, 100, 40)})), false);
});
