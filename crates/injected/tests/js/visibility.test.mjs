import assert from 'node:assert/strict';
import {test} from 'node:test';
import {show} from './page.mjs';
import {shownTexts} from '../../js/dom/shown-text.js';
import {isCssVisible, isPerceived, isRendered, isShown} from '../../js/dom/visibility.js';

/** The name of the last layer of visibility that the element reaches. */
function layerOf(html) {
  const element = show(html);
  const layers = {rendered: isRendered, visible: isCssVisible, shown: isShown, perceived: isPerceived};
  return Object.keys(layers).findLast(name => layers[name](element)) ?? 'none';
}

test('a plain element is perceived', () => {
  assert.equal(layerOf('<p>Text'), 'perceived');
});

test('nothing within display: none is rendered', () => {
  assert.equal(layerOf('<div hidden><p it>Text'), 'none');
});

test('a hidden element is only rendered', () => {
  assert.equal(layerOf('<div style="visibility: hidden"><p it>Text'), 'rendered');
});

test('a visible element within a hidden one is perceived', () => {
  assert.equal(layerOf('<div style="visibility: hidden"><p it style="visibility: visible">Text'), 'perceived');
});

test('an element without an area is not shown', () => {
  assert.equal(layerOf('<div data-box="0 0 200 0"></div>'), 'visible');
});

test('an element without an area is shown by what sticks out of it', () => {
  assert.equal(layerOf('<div data-box="0 0 200 0"><p>Float'), 'perceived');
});

test('an element without a box is perceived by its children', () => {
  assert.equal(layerOf('<div style="display: contents"><p>Text'), 'perceived');
});

test('an element without a box is not rendered where its parent is not', () => {
  assert.equal(layerOf('<div hidden><div it style="display: contents"><p>Text'), 'none');
});

test('a transparent control is perceived, since it lies over its face', () => {
  assert.equal(layerOf('<input style="opacity: 0">'), 'perceived');
});

test('text for screen readers is not perceived', () => {
  assert.equal(layerOf('<p style="overflow: hidden" data-box="0 0 1 1">Skip'), 'shown');
});

test('what a folded panel holds is not perceived', () => {
  assert.equal(layerOf('<div style="overflow: hidden" data-box="0 0 200 0"><p it>Text'), 'shown');
});

test('what escapes a folded panel is perceived', () => {
  assert.equal(
    layerOf('<div style="overflow: hidden" data-box="0 0 200 0"><p it style="position: absolute">Text'),
    'perceived',
  );
});

test('a panel without height hides nothing if it clips only sideways', () => {
  assert.equal(layerOf('<div style="overflow: clip visible" data-box="0 0 200 0"><p it>Text'), 'perceived');
});

test('what is pushed off the left of the page is not perceived', () => {
  assert.equal(layerOf('<p data-box="-9999 0 200 20">Text'), 'shown');
});

test('what lies below the fold is perceived', () => {
  assert.equal(layerOf('<p data-box="0 5000 200 20">Text'), 'perceived');
});

test('inline text is one run, and each block another', () => {
  assert.deepEqual(shownTexts(show('<div>Ada <b>Love</b>lace<p>London</p>UK<br>Europe')), [
    'Ada Lovelace',
    'London',
    'UK',
    'Europe',
  ]);
});

test('hidden text and scripts do not show', () => {
  assert.deepEqual(shownTexts(show('<div>A<p hidden>B</p><p style="visibility: hidden">C</p><style>D</style>')), ['A']);
});

test('the glyph of an icon font is no shown text', () => {
  assert.deepEqual(shownTexts(show('<div><i>\ue001</i> Save')), ['Save']);
});

test('slotted text shows in the place of its slot', () => {
  const host = show('<div>Ada</div>');
  host.attachShadow({mode: 'open'}).innerHTML = '<p>Dear</p><slot></slot><p>Bye</p>';
  assert.deepEqual(shownTexts(host), ['Dear', 'Ada', 'Bye']);
});
