/* What a page does with a drag: whether it follows the pointer, and what of that lasts. */

import {normalizeSpace} from '../base/text.js';
import {boundingBox, boxesOf, rectOf} from '../dom/boxes.js';
import {describeAt, describeElement} from '../dom/descriptions.js';
import {deepElementAt} from '../dom/hit-test.js';
import {attributeOf, matches} from '../dom/members.js';
import {ALL_CHANGES, HAS_SCRIPTS} from '../dom/timing.js';
import {ancestry, contains, elementOf} from '../dom/tree.js';

/**
 * @typedef {object} DragWatch
 * @property {Node} node
 * @property {DOMRect} box Where it was.
 * @property {string} selection
 * @property {Map<Node, Map<string, string | null>>} values The first value of each attribute that has changed, and under "" of a text.
 * @property {Map<Node, {parent: Node, after: Node | null} | null>} places Where each node that came, went or moved was, if it was there.
 * @property {boolean} hasLasted Something has happened that cannot be taken back, or too much to follow.
 * @property {boolean} hasFollowed
 * @property {Event} [start] The `dragstart` event.
 * @property {boolean} wasTakenOver The browser has cancelled the pointer.
 * @property {AbortController} end
 */

/** @type {DragWatch | undefined} */
let currentDrag;

/** @param {Node} node */
export function watchDrag(node) {
  const [MAX_NODES, MAX_TIME] = [5000, 60_000];
  currentDrag?.end.abort();
  /** @type {DragWatch} */
  const drag = (currentDrag = {
    node,
    box: boundingBox(node),
    selection: String(getSelection()),
    values: new Map(),
    places: new Map(),
    hasLasted: !HAS_SCRIPTS,
    hasFollowed: false,
    wasTakenOver: false,
    end: new AbortController(),
  });
  if (!HAS_SCRIPTS) return;
  const observer = new MutationObserver(records => {
    drag.hasLasted ||= drag.values.size + drag.places.size + records.length > MAX_NODES;
    if (!drag.hasLasted) records.forEach(record => noteFirstState(drag, record));
  });
  for (const root of new Set([
    document,
    ...ancestry(node).flatMap(each => [each.getRootNode(), each.shadowRoot ?? document]),
  ])) {
    observer.observe(root, {...ALL_CHANGES, attributeOldValue: true, characterDataOldValue: true});
  }
  const options = {
    capture: true,
    passive: true,
    signal: AbortSignal.any([drag.end.signal, AbortSignal.timeout(MAX_TIME)]),
  };
  options.signal.addEventListener('abort', () => observer.disconnect());
  addEventListener('dragstart', event => (drag.start = event), options);
  addEventListener('pointercancel', () => (drag.wasTakenOver = !drag.start), options);
  for (const type of ['input', 'drop', 'scroll']) addEventListener(type, () => (drag.hasLasted = true), options);
}

/**
 * @param {DragWatch} drag
 * @param {MutationRecord} record
 */
function noteFirstState(
  {values, places},
  {type, target, attributeName, oldValue, addedNodes, removedNodes, previousSibling},
) {
  // Sensors announce a cancelled drag too, and write their style sheets anew.
  if (
    ancestry(target).some(
      each => matches(each, 'head') || (matches(each, '[aria-live]:not([aria-live=off])') && rectOf(each).height <= 1),
    )
  )
    return;
  for (const node of removedNodes) if (!places.has(node)) places.set(node, {parent: target, after: previousSibling});
  for (const node of addedNodes) if (!places.has(node)) places.set(node, null);
  if (type === 'childList') return;
  const first = values.get(target) ?? new Map();
  if (!first.has(attributeName ?? '')) values.set(target, first.set(attributeName ?? '', oldValue));
}

/**
 * Just before the release: notes whether the node, or a copy of it, has gone along with the pointer.
 * @param {Node} node
 */
export function noteFollowing(node) {
  if (!currentDrag) return;
  const isCopy = (/** @type {Node} */ added) =>
    added instanceof Element && added.isConnected && added.textContent === elementOf(node)?.textContent;
  currentDrag.hasFollowed =
    Math.hypot(...displacementOf(node, currentDrag.box).moved) > 2 ||
    [...currentDrag.places].some(([each, place]) => !place && isCopy(each));
}

/**
 * What lies under the pointer, beneath whatever has followed it there.
 * @param {number} x
 * @param {number} y
 */
export function describeDropAt(x, y) {
  const carried = currentDrag?.hasFollowed ? elementOf(currentDrag.node) : null;
  const isCarried = (/** @type {Element | null} */ each) => contains(carried, each);
  const beneath = isCarried(deepElementAt(x, y)) && document.elementsFromPoint(x, y).find(each => !isCarried(each));
  return beneath ? describeElement(beneath) : describeAt(x, y);
}

/**
 * @param {Node} node
 * @param {DOMRect} box Where it was.
 */
function displacementOf(node, box) {
  const now = node.isConnected && boxesOf(node).length ? boundingBox(node) : box;
  const change = (/** @type {'x' | 'y' | 'width' | 'height'} */ side) => Math.round(now[side] - box[side]);
  return {moved: [change('x'), change('y')], grown: [change('width'), change('height')]};
}

/**
 * An attribute's value in one spelling. A style loses what sensors leave behind and nobody sees.
 * @param {string} name
 * @param {string | null} value
 */
function canonicalAttribute(name, value) {
  if (name !== 'style') return normalizeSpace(value);
  const {style} = new Image();
  style.cssText = value ?? '';
  const isUnseen = (/** @type {string} */ property) =>
    /^(transition|will-change|touch-action|cursor|pointer-events)|user-select/.test(property) ||
    /^translate(3d)?\((0px(, )?)+\)$/.test(style.getPropertyValue(property));
  [...style].filter(isUnseen).forEach(property => style.removeProperty(property));
  return style.cssText;
}

/**
 * Whether the document is not as it was before the drag. What was only made for the drag does not count.
 * @param {DragWatch} drag
 */
function differsFromStart({values, places}) {
  const hasNewPlace = [...places].some(([node, was]) =>
    was
      ? was.parent.isConnected &&
        (node.parentNode !== was.parent || (node.previousSibling !== was.after && !places.has(was.after ?? node)))
      : node.isConnected,
  );
  const valueOf = (/** @type {Node} */ node, /** @type {string} */ name) =>
    node instanceof Element ? attributeOf(node, name) : node.nodeValue;
  return (
    hasNewPlace ||
    [...values].some(
      ([node, first]) =>
        node.isConnected &&
        [...first].some(
          ([name, value]) => canonicalAttribute(name, value) !== canonicalAttribute(name, valueOf(node, name)),
        ),
    )
  );
}

/**
 * Ends the watch, once the page has reacted to the release.
 * @param {Node} node
 */
export function dragResult(node) {
  const drag = currentDrag;
  currentDrag = undefined;
  if (!drag) return null;
  drag.end.abort();
  const selected = String(getSelection());
  const refusal =
    drag.start?.defaultPrevented && !drag.hasFollowed
      ? 'cancelledStart'
      : drag.hasFollowed
        ? 'putBack'
        : drag.wasTakenOver
          ? 'takenOver'
          : null;
  return {
    ...displacementOf(node, drag.box),
    selected: selected === drag.selection ? 0 : [...selected.trim()].length,
    hasChanged: drag.hasLasted || differsFromStart(drag),
    refusal,
  };
}
