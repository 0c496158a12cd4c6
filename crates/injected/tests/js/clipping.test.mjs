import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {boundsOf} from '../../js/base/geometry.js';
import {clipRectOf, clippingAncestors, scrollportOf} from '../../js/dom/clipping.js';
import {readScene} from '../../js/layout/scene.js';

/** The ids of the boxes that clip the element, on which the layout checks must agree. */
function clippersOf(element) {
  const ids = [...clippingAncestors(element)].map(container => container.element.id);
  const inScene = [];
  for (
    let clipper = readScene().find(part => part.element === element).around;
    clipper?.part.parent;
    clipper = clipper.outer
  )
    inScene.push(clipper.part.element.id);
  assert.deepEqual(inScene, ids);
  return ids;
}

test('each ancestor that clips counts, the nearest first', () => {
  assert.deepEqual(
    clippersOf(show('<div id=a style="overflow: auto"><div><div id=b style="overflow: hidden"><p it>')),
    ['b', 'a'],
  );
});

test('an element does not clip itself', () => {
  assert.deepEqual(clippersOf(show('<p style="overflow: hidden">')), []);
});

test('an absolute box escapes up to its positioned ancestor', () => {
  assert.deepEqual(
    clippersOf(
      show(
        '<div id=a style="overflow: hidden; position: relative"><div id=b style="overflow: hidden"><p it style="position: absolute">',
      ),
    ),
    ['a'],
  );
});

test('the content of an absolute box escapes with it', () => {
  assert.deepEqual(clippersOf(show('<div id=a style="overflow: hidden"><div style="position: absolute"><p it>')), []);
});

test('above its positioned ancestor an absolute box is clipped again', () => {
  assert.deepEqual(
    clippersOf(
      show('<div id=a style="overflow: hidden"><div style="position: relative"><p it style="position: absolute">'),
    ),
    ['a'],
  );
});

test('a fixed box escapes a positioned ancestor', () => {
  assert.deepEqual(
    clippersOf(show('<div id=a style="overflow: hidden; position: relative"><p it style="position: fixed">')),
    [],
  );
});

test('a transform catches a fixed box', () => {
  assert.deepEqual(
    clippersOf(show('<div id=a style="overflow: hidden; transform: scale(1)"><p it style="position: fixed">')),
    ['a'],
  );
});

test('a sticky box escapes nothing', () => {
  assert.deepEqual(clippersOf(show('<div id=a style="overflow: auto"><p it style="position: sticky">')), ['a']);
});

test('the overflow of the body is that of the viewport', () => {
  const element = show('<p>');
  element.parentElement.setAttribute('style', 'overflow: hidden');
  assert.deepEqual(clippersOf(element), []);
});

test('a box in a shadow tree clips what is slotted into it', () => {
  const element = show('<div><p it></div>');
  element.parentElement.attachShadow({mode: 'open'}).innerHTML = '<div id=a style="overflow: hidden"><slot>';
  assert.deepEqual(clippersOf(element), ['a']);
});

test('without a clipping ancestor the whole viewport is left', () => {
  assert.deepEqual(boundsOf(clipRectOf(show('<p>'))), [0, 0, 800, 600]);
});

test('what is left lies within each clipping ancestor and the viewport', () => {
  assert.deepEqual(
    boundsOf(
      clipRectOf(
        show(
          '<div style="overflow: auto" data-box="100 500 300 300"><div style="overflow: hidden" data-box="0 0 200 900"><p it>',
        ),
      ),
    ),
    [100, 500, 100, 100],
  );
});

test('a box that clips only sideways leaves the full height', () => {
  assert.deepEqual(
    boundsOf(clipRectOf(show('<div style="overflow: clip visible" data-box="100 100 50 50"><p it>'))),
    [100, 0, 50, 600],
  );
});

test('a scrollport goes by the boxes that scroll, and not by those that only cut', () => {
  assert.deepEqual(
    boundsOf(
      scrollportOf(
        show(
          '<div style="overflow: auto" data-box="0 0 300 300"><div style="overflow: hidden" data-box="0 0 50 50"><p it>',
        ),
      ),
    ),
    [0, 0, 300, 300],
  );
});
