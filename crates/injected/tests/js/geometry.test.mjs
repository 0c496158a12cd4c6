import assert from 'node:assert/strict';
import {test} from 'node:test';
import {
  areaOf,
  boundsOf,
  centerOf,
  clamp,
  clipTo,
  containsPoint,
  gridPoints,
  hasArea,
  imageMapRect,
  inflate,
  intersection,
  overhang,
  sharedArea,
  translate,
  union,
} from '../../js/base/geometry.js';

const rect = (left, top, right, bottom) => ({left, top, right, bottom});
const SQUARE = rect(0, 0, 100, 100);

test('a value is clamped from either side', () => {
  assert.deepEqual(
    [-5, 5, 15].map(value => clamp(value, 0, 10)),
    [0, 5, 10],
  );
});

test('the lower bound wins over a smaller upper one', () => {
  assert.equal(clamp(5, 10, 0), 10);
});

test('the centre lies between the edges', () => {
  assert.deepEqual(centerOf(rect(-10, 20, 30, 25)), {x: 10, y: 22.5});
});

test('a rectangle whose edges are crossed on both axes has no area', () => {
  assert.equal(areaOf(rect(10, 10, 0, 0)), 0);
});

test('less than a pixel is no area', () => {
  assert.deepEqual([rect(0, 0, 50, 0.5), rect(0, 0, 1, 1)].map(hasArea), [false, true]);
});

test('the left and top edges are inside, and the others are not', () => {
  assert.deepEqual(
    [
      {x: 0, y: 0},
      {x: 100, y: 50},
      {x: 50, y: 100},
    ].map(point => containsPoint(SQUARE, point)),
    [true, false, false],
  );
});

test('an intersection is what two rectangles share', () => {
  assert.deepEqual(intersection(SQUARE, rect(60, -20, 160, 30)), rect(60, 0, 100, 30));
});

test('rectangles that lie apart or only touch share no area', () => {
  assert.deepEqual(
    [rect(200, 200, 300, 300), rect(100, 0, 200, 100)].map(other => sharedArea(SQUARE, other)),
    [0, 0],
  );
});

test('a union spans the gap between two rectangles', () => {
  assert.deepEqual(union(SQUARE, rect(150, -10, 160, 10)), rect(0, -10, 160, 100));
});

test('clipping along one axis leaves the other', () => {
  assert.deepEqual(clipTo(rect(-50, -50, 150, 150), SQUARE, true, false), rect(0, -50, 100, 150));
});

test('an overhang is that of the worse side, and negative within the frame', () => {
  assert.deepEqual(overhang(rect(-30, 10, 120, 80), SQUARE), {x: 30, y: -10});
});

test('a negative amount shrinks a rectangle on each side', () => {
  assert.deepEqual(inflate(SQUARE, -10), rect(10, 10, 90, 90));
});

test('a rectangle is scaled before it is moved', () => {
  assert.deepEqual(translate(rect(10, 10, 20, 30), {x: 100, y: 200}, 2), rect(120, 220, 140, 260));
});

test('a grid begins with its first share, and goes row by row', () => {
  assert.deepEqual(
    gridPoints(rect(0, 0, 100, 10), [0.5, 0.2]).map(({x, y}) => [x, y]),
    [
      [50, 5],
      [20, 5],
      [50, 2],
      [20, 2],
    ],
  );
});

test('bounds are a corner and a size', () => {
  assert.deepEqual(boundsOf(rect(10, 20, 40, 60)), [10, 20, 30, 40]);
});

test('a rectangle of an image map may name its corners in any order', () => {
  assert.deepEqual(imageMapRect('rect', '50, 40, 10, 20'), rect(10, 20, 50, 40));
});

test('a circle of an image map gives the square around it', () => {
  assert.deepEqual(imageMapRect('CIRCLE', '50,50,10'), rect(40, 40, 60, 60));
});

test('a polygon of an image map gives the rectangle around it', () => {
  assert.deepEqual(imageMapRect('poly', ' 10,0 30,15 -5,40'), rect(-5, 0, 30, 40));
});
