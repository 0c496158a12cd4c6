/* Where to point at an element, and proof that the pointer got there. */

import {areaOf, centerOf, distance} from '../base/geometry.js';
import {boundingBox, boxesOf, rectOf, shorterSideOf} from '../dom/boxes.js';
import {describeAt, describeElement} from '../dom/descriptions.js';
import {hitAt} from '../dom/hit-test.js';
import {FIELDS, TYPED_FIELDS} from '../dom/kinds.js';
import {attributeOf, matches} from '../dom/members.js';
import {HAS_SCRIPTS, nextFrame, twoFrames} from '../dom/timing.js';
import {ancestry, contains, elementOf, focusedElement} from '../dom/tree.js';
import {layoutViewport} from '../dom/viewport.js';
import {isCssVisible, isShown} from '../dom/visibility.js';
import {MAX_WIDGET_LEVELS, isHelper, widgetOf} from '../widgets/widget.js';
import {captionChange, captionOf, otherTargetAt} from './own-part.js';
import {bestPoint, bringPointIntoView, hitQuality, pointsOn, scrollToNode, visiblePoint} from './points.js';

/** @import {Point} from '../base/geometry.js' */
/** @import {Offset, Purpose} from './points.js' */

/** @typedef {'landed' | 'moved' | 'pressedOnly' | 'onlyOnce' | {stolen: string} | {relabelled: string} | {releasedOn: string}} Verdict */
/** @typedef {{at: Point} | {problem: string} | {never: string} | 'gone'} Aim */

/**
 * The aim being taken: what stands for the element and what it says, the point, and the frame time at which it was found.
 * @type {{node: Node, caption: string, hasRival: boolean, point: Point, box: DOMRect | undefined, time: unknown, pointer: Point | null, verdict: Verdict, end: AbortController, tapped?: Promise<unknown>} | undefined}
 */
export let currentAim;

/**
 * Whether a transition or a finite animation is moving the node.
 * @param {Node} node
 */
function isMoving(node) {
  const moves = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height|max)/;
  return ancestry(node).some(each =>
    each.getAnimations().some(({playState, effect}) => {
      const ends =
        playState === 'running' && effect instanceof KeyframeEffect && effect.getComputedTiming().endTime !== Infinity;
      return ends && effect.getKeyframes().some(frame => Object.keys(frame).some(name => moves.test(name)));
    }),
  );
}

/**
 * Why no press reaches the node.
 * @param {Node} node
 * @param {Point | undefined} point
 */
function obstacle(node, point) {
  const hit = point && hitAt(node, point);
  const own = ancestry(node);
  if (!hit) return 'It is outside the viewport, and scrolling does not bring it in.';
  const modal = document.querySelector('dialog:modal');
  if (modal && !own.includes(modal))
    return `It is behind the modal dialog ${describeElement(modal)}. Close that first.`;
  if (own.some(each => each.hasAttribute('inert'))) return 'It is inert.';
  if (own.includes(hit)) {
    return getComputedStyle(own[0]).pointerEvents === 'none'
      ? 'It has pointer-events: none.'
      : `It is clipped or covered by ${describeElement(hit)}, which holds it.`;
  }
  const rival = otherTargetAt(node, point);
  if (rival)
    return `A press on it would go to ${describeElement(rival)}, which it holds. Name the part that you mean, or give x and y.`;
  const layers = ancestry(hit).filter(each => !own.includes(each));
  const cover = layers.findLast(each => getComputedStyle(each).position !== 'static') ?? hit;
  return `It is covered by ${describeElement(cover)}. Dismiss that first.`;
}

/**
 * Scrolls if need be, and finds a point at which the node takes input.
 * @param {Node} wanted
 * @param {Purpose} purpose
 * @param {number} attempt
 * @param {Offset} offset
 * @returns {Aim}
 */
export function aim(wanted, purpose, attempt, offset) {
  currentAim?.end.abort();
  if (!wanted.isConnected) return 'gone';
  const own = ancestry(wanted);
  const isOff = (/** @type {Element} */ each) => matches(each, ':disabled:not(fieldset), [aria-disabled=true]');
  if (['press', 'tap', 'type'].includes(purpose) && own.some(isOff))
    return {problem: 'It is disabled. Do what enables it first.'};
  // A styled checkbox is often hidden, and worked through its label.
  const labels =
    wanted instanceof HTMLInputElement && ['checkbox', 'radio', 'file'].includes(wanted.type)
      ? [...(wanted.labels ?? [])]
      : [];
  const nodes = [wanted instanceof Document ? own[0] : wanted, ...labels].filter(isShown);
  // A field may be only a speck within the widget that draws it.
  if (wanted instanceof Element && matches(wanted, TYPED_FIELDS) && isCssVisible(wanted) && !labels.some(isShown)) {
    const isSpeck = isHelper(wanted) || shorterSideOf(wanted) <= 2;
    const drawn =
      isSpeck &&
      (isHelper(wanted)
        ? widgetOf(wanted)
        : own.slice(1, MAX_WIDGET_LEVELS).find(each => shorterSideOf(each) > 8 && contains(widgetOf(wanted), each)));
    if (drawn && isShown(drawn)) nodes.unshift(drawn);
  }
  if (!nodes.length) return {problem: 'It is not visible.'};
  const hasOffset = offset.x !== null || offset.y !== null;
  if (hasOffset) {
    const {width, height} = boundingBox(nodes[0]);
    const isOutside = (/** @type {number | null} */ at, /** @type {number} */ size) =>
      at !== null && (at < 0 || at > Math.ceil(size));
    if (isOutside(offset.x, width) || isOutside(offset.y, height))
      return {never: `The point is outside it: it is ${Math.round(width)} by ${Math.round(height)} pixels.`};
    bringPointIntoView(nodes[0], offset);
  }

  /** @type {ScrollLogicalPosition[]} */
  const places = ['center', 'end', 'start'];
  // Only an outer frame knows that it hides the point, so a later attempt scrolls in any case.
  if (attempt > 0 && window !== top && purpose !== 'wheel') scrollToNode(nodes[0], places[(attempt - 1) % 3]);
  for (const node of nodes) {
    let point = bestPoint(node, purpose, offset);
    for (const place of point ? [] : places) {
      scrollToNode(node, place);
      if ((point = bestPoint(node, purpose, offset))) break;
    }
    if (purpose === 'type') point ??= pointsOn(node).find(each => !isBarred(node, each));
    if (!point) continue;
    if (purpose !== 'type' && attempt < 10 && isMoving(node)) return {problem: 'It is still moving.'};
    /** @type {NonNullable<typeof currentAim>} */
    const taken = {
      node,
      caption: purpose === 'press' ? captionOf(node) : '',
      hasRival: !!otherTargetAt(node, point),
      point,
      box: boxesOf(node)[0],
      time: document.timeline.currentTime,
      pointer: null,
      verdict: 'landed',
      end: new AbortController(),
    };
    currentAim = taken;
    /** @param {MouseEvent} event */
    const follow = event => event.isTrusted && (taken.pointer = {x: event.clientX, y: event.clientY});
    if (HAS_SCRIPTS) {
      addEventListener('mousemove', follow, {capture: true, signal: taken.end.signal});
      // A call that is cancelled must not leave its guard on a person's clicks.
      setTimeout(() => taken.end.abort(), 5000);
    }
    return {at: point};
  }
  scrollToNode(nodes[0], 'center');
  bringPointIntoView(nodes[0], offset);
  return {problem: obstacle(nodes[0], visiblePoint(nodes[0], offset) ?? undefined)};
}

/**
 * Whether a dialog, or a layer over the whole page, keeps people from the node, with the keyboard too.
 * @param {Node} node
 * @param {Point} point
 */
function isBarred(node, point) {
  const own = ancestry(node);
  const modal = document.querySelector('dialog:modal');
  const bars = (/** @type {Element} */ each) =>
    matches(each, '[aria-modal=true]') ||
    (getComputedStyle(each).position !== 'static' && areaOf(rectOf(each)) >= 0.8 * areaOf(layoutViewport()));
  return (
    (!!modal && !own.includes(modal)) ||
    own.some(each => each.hasAttribute('inert')) ||
    ancestry(hitAt(node, point)).some(each => !own.includes(each) && bars(each))
  );
}

/**
 * Why a point of a child frame, given in this frame's terms, takes no input.
 * @param {Element} frame
 * @param {number | null} x
 * @param {number | null} y
 */
export function frameProblem(frame, x, y) {
  const point = {x: x ?? -1, y: y ?? -1};
  return hitAt(frame, point) === frame ? null : obstacle(frame, point);
}

/**
 * After the pointer has moved: checks that it is on the node and that the node holds still, and arms the guard.
 * @param {Node} wanted
 * @param {Purpose} purpose
 * @returns {Promise<Aim>}
 */
export async function confirmAim(wanted, purpose) {
  const taken = currentAim;
  if (taken?.time === document.timeline.currentTime) await nextFrame();
  if (!taken || purpose === 'wheel') return {at: {x: 0, y: 0}};
  const {node, point, pointer, box} = taken;
  const arrived =
    purpose === 'tap'
      ? true
      : pointer
        ? distance(pointer, point) < 6
        : elementOf(node)?.matches(':hover:not(:root:empty)');
  // What a hover brings up may well cover or replace the element.
  if (purpose === 'hover' && arrived) return {at: point};
  if (!wanted.isConnected) return 'gone';
  const relabelled = captionChange(node, taken.caption);
  if (relabelled) return {never: relabelled};
  if (hasMoved(node, box)) return {problem: 'It keeps moving.'};
  if (hasLost(taken)) return {problem: obstacle(node, point)};
  if (!arrived && !(hitAt(node, point) instanceof HTMLIFrameElement))
    return {problem: 'The pointer does not reach it.'};
  if ((purpose === 'press' || purpose === 'tap') && HAS_SCRIPTS) armGuard(taken);
  if (purpose === 'tap' && HAS_SCRIPTS) taken.tapped = whenTapped(taken.end.signal);
  return {at: point};
}

/**
 * Whether the point now belongs to something else than when it was chosen.
 * @param {NonNullable<typeof currentAim>} taken
 */
function hasLost({node, point, hasRival}) {
  return !hitQuality(node, point) || (!hasRival && !!otherTargetAt(node, point));
}

/**
 * @param {Node} node
 * @param {DOMRect | undefined} box Where it was.
 */
function hasMoved(node, box) {
  const [now] = boxesOf(node);
  return !box || !now || distance(centerOf(now), centerOf(box)) > 1.5;
}

/**
 * Keeps a press from the page if something else is under the pointer when it comes, and notes a release that misses.
 * @param {NonNullable<typeof currentAim>} taken
 */
function armGuard(taken) {
  const {node, point, box} = taken;
  let [presses, swallows] = [0, false];
  const stateOf = () =>
    ancestry(node)
      .slice(0, 3)
      .flatMap(each =>
        ['expanded', 'checked', 'selected', 'pressed', 'valuenow'].map(name => attributeOf(each, `aria-${name}`)),
      )
      .join();
  const [state, wasTyping] = [stateOf(), !!focusedElement()?.matches(FIELDS)];
  /** @param {Event} event */
  const guard = event => {
    if (!event.isTrusted) return;
    const misses = () => !swallows && hasLost(taken);
    const other = () => describeAt(point.x, point.y) ?? 'something';
    const relabelled = event.type === 'pointerdown' && ++presses === 1 && captionChange(node, taken.caption);
    if (relabelled) {
      [swallows, taken.verdict] = [true, {relabelled}];
    } else if (event.type === 'pointerdown' && misses()) {
      swallows = true;
      if (taken.verdict === 'landed') taken.verdict = presses > 1 ? 'onlyOnce' : {stolen: other()};
    } else if (event.type === 'pointerup' && presses === 1 && node.isConnected && isShown(node) && misses()) {
      // The press took the focus from a field, say, whose error message pushed the node away.
      taken.verdict = !hasMoved(node, box)
        ? {releasedOn: other()}
        : wasTyping && state === stateOf()
          ? 'moved'
          : 'pressedOnly';
    }
    if (!swallows) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of [
    'pointerdown',
    'mousedown',
    'pointerup',
    'mouseup',
    'click',
    'dblclick',
    'auxclick',
    'contextmenu',
  ]) {
    addEventListener(type, guard, {capture: true, signal: taken.end.signal});
  }
}

/**
 * A tap's click comes after the touch has ended, unless the page has taken the touch for itself.
 * @param {AbortSignal} signal
 */
function whenTapped(signal) {
  const MAX_DELAY = 450;
  return new Promise(done => {
    const options = {capture: true, passive: true, signal};
    addEventListener('click', done, options);
    addEventListener(
      'touchend',
      event => setTimeout(() => setTimeout(done, event.defaultPrevented ? 0 : MAX_DELAY)),
      options,
    );
    signal.addEventListener('abort', done);
  });
}

/** @returns {Promise<Verdict>} */
export async function disarmGuard() {
  const taken = currentAim;
  currentAim = undefined;
  await taken?.tapped;
  taken?.end.abort();
  return taken?.verdict ?? 'landed';
}

/**
 * Scrolls the node into view, and gives the corners of its box.
 * @param {Node} wanted
 */
export async function revealCorners(wanted) {
  const node = wanted instanceof Document ? wanted.documentElement : wanted;
  if (!isShown(node)) return null;
  scrollToNode(node, 'nearest');
  if (!bestPoint(node, 'hover') && !bestPoint(node, 'wheel')) {
    const isCovered = pointsOn(node).length > 0;
    if (
      !isCovered ||
      ancestry(hitAt(node, pointsOn(node)[0]) ?? node).some(each =>
        ['fixed', 'sticky'].includes(getComputedStyle(each).position),
      )
    )
      scrollToNode(node, 'center');
  }
  // Frames in other processes scroll a moment later.
  if (window !== top) await twoFrames();
  const {left, right, top: upper, bottom} = boundingBox(node);
  return [left, right].flatMap(x => [upper, bottom].map(y => ({x, y})));
}
