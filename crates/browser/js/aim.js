/* Where to point at an element, and proof that the pointer got there. */

/** @typedef {'press' | 'hover' | 'type' | 'wheel'} Purpose */
/** @typedef {'landed' | 'moved' | 'onlyOnce' | {stolen: string} | {releasedOn: string}} Verdict */
/** @typedef {{at: Point} | {problem: string} | 'gone'} Aim */

/**
 * The aim being taken: what stands for the element, the point, and the frame time at which it was found.
 * @type {{node: Node, point: Point, box: DOMRect | undefined, time: unknown, pointer: Point | null, verdict: Verdict, end: AbortController} | undefined}
 */
let aiming;
/** @type {boolean} */
let dropped;

const CONTROLS = 'a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox]';

/**
 * The element that a press at a point would go to, seen from the node's own tree.
 * @param {Node} node
 * @param {Point} point
 */
function hitAt(node, {x, y}) {
  const root = node.getRootNode();
  if (!(root instanceof ShadowRoot) || root.mode === 'open') return deepestAt(x, y);
  return root.elementsFromPoint(x, y).find(each => each !== root.host) ?? null;
}

/**
 * 2 if a press at the point goes to the node, 1 if it goes to another control within it, else 0.
 * @param {Node} node
 * @param {Point} point
 */
function hitQuality(node, point) {
  const [own] = lineage(node);
  const hit = hitAt(node, point);
  const path = hit ? lineage(hit) : [];
  const slotted = (/** @type {Element} */ each) => [...own.querySelectorAll('slot')].some(slot => slot.assignedNodes().includes(each));
  const at = path.findIndex(each => each === own || (each instanceof HTMLLabelElement && each.control === own) || slotted(each));
  if (at >= 0) return path.slice(0, at).some(each => fits(each, CONTROLS)) ? 1 : 2;
  // Text that lets the pointer through belongs to the control around it.
  return node instanceof Text && hit?.matches(CONTROLS) && lineage(node).includes(hit) ? 2 : 0;
}

/**
 * Points on the part of the node that is within the viewport, the middle first.
 * @param {Node} node
 */
function pointsOn(node) {
  const boxes = node === document.documentElement || node === document.scrollingElement ? [new DOMRect(0, 0, innerWidth, innerHeight)] : boxesOf(node);
  return boxes.slice(0, 8).flatMap(box => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    const shares = width >= 1 && height >= 1 ? [0.5, 0.2, 0.8, 0.04, 0.96] : [];
    return shares.flatMap(down => shares.map(across => ({x: left + width * across, y: top + height * down})));
  });
}

/**
 * @param {Node} node
 * @param {Purpose} purpose
 */
function bestPoint(node, purpose) {
  const points = pointsOn(node);
  const isBest = purpose === 'wheel' ? (/** @type {Point} */ point) => scrollsAt(node, point) : (/** @type {Point} */ point) => hitQuality(node, point) === 2;
  return points.find(isBest) ?? points.find(point => hitQuality(node, point) > 0);
}

/**
 * Scrolls every container around the node, in other frames too.
 * @param {Node} node
 * @param {ScrollLogicalPosition} place
 */
function bringTo(node, place) {
  lineage(node).find(each => each.getClientRects().length)?.scrollIntoView({block: place, inline: place === 'nearest' ? place : 'center', behavior: 'instant'});
  const [box] = boxesOf(node);
  if (node instanceof Text && box && (box.bottom < 0 || box.top > innerHeight)) {
    scrollerOf(node, 0, 1).scrollBy({top: box.top - innerHeight / 2, behavior: 'instant'});
  }
}

/**
 * Whether a transition or a finite animation is moving the node.
 * @param {Node} node
 */
function isMoving(node) {
  const moves = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height|max)/;
  return lineage(node).some(each =>
    each.getAnimations().some(({playState, effect}) => {
      const ends = playState === 'running' && effect instanceof KeyframeEffect && effect.getComputedTiming().endTime !== Infinity;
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
  const own = lineage(node);
  if (!hit) return 'It is outside the viewport, and scrolling does not bring it in.';
  const modal = document.querySelector('dialog:modal');
  if (modal && !own.includes(modal)) return `It is behind the modal dialog ${describeElement(modal)}. Close that first.`;
  if (own.some(each => each.hasAttribute('inert'))) return 'It is inert.';
  if (own.includes(hit)) {
    return getComputedStyle(own[0]).pointerEvents === 'none' ? 'It has pointer-events: none.' : `It is clipped or covered by ${describeElement(hit)}, which holds it.`;
  }
  const layers = lineage(hit).filter(each => !own.includes(each));
  const cover = layers.findLast(each => getComputedStyle(each).position !== 'static') ?? hit;
  return `It is covered by ${describeElement(cover)}. Dismiss that first.`;
}

/**
 * Scrolls if need be, and finds a point at which the node takes input.
 * @param {Node} wanted
 * @param {Purpose} purpose
 * @param {number} attempt
 * @returns {Aim}
 */
function aim(wanted, purpose, attempt) {
  aiming?.end.abort();
  if (!wanted.isConnected) return 'gone';
  const own = lineage(wanted);
  const isOff = (/** @type {Element} */ each) => fits(each, ':disabled:not(fieldset), [aria-disabled=true]');
  if ((purpose === 'press' || purpose === 'type') && own.some(isOff)) return {problem: 'It is disabled. Do what enables it first.'};
  // A styled checkbox is often hidden, and worked through its label.
  const labels = wanted instanceof HTMLInputElement && ['checkbox', 'radio', 'file'].includes(wanted.type) ? [...(wanted.labels ?? [])] : [];
  const nodes = [wanted instanceof Document ? own[0] : wanted, ...labels].filter(isShown);
  if (!nodes.length) return {problem: 'It is not visible.'};

  /** @type {ScrollLogicalPosition[]} */
  const places = ['center', 'end', 'start'];
  // Only an outer frame knows that it hides the point, so a later attempt scrolls in any case.
  if (attempt > 0 && window !== top && purpose !== 'wheel') bringTo(nodes[0], places[(attempt - 1) % 3]);
  for (const node of nodes) {
    let point = bestPoint(node, purpose);
    for (const place of point ? [] : places) {
      bringTo(node, place);
      if ((point = bestPoint(node, purpose))) break;
    }
    if (!point) continue;
    if (purpose !== 'type' && attempt < 10 && isMoving(node)) return {problem: 'It is still moving.'};
    /** @type {NonNullable<typeof aiming>} */
    const taken = {node, point, box: boxesOf(node)[0], time: document.timeline.currentTime, pointer: null, verdict: 'landed', end: new AbortController()};
    aiming = taken;
    /** @param {MouseEvent} event */
    const follow = event => event.isTrusted && (taken.pointer = {x: event.clientX, y: event.clientY});
    if (HAS_SCRIPTS) {
      addEventListener('mousemove', follow, {capture: true, signal: taken.end.signal});
      // A call that is cancelled must not leave its guard on a person's clicks.
      setTimeout(() => taken.end.abort(), 5000);
    }
    return {at: point};
  }
  bringTo(nodes[0], 'center');
  return {problem: obstacle(nodes[0], pointsOn(nodes[0])[0])};
}

/**
 * Why a point of a child frame, given in this frame's terms, takes no input.
 * @param {Element} frame
 * @param {number | null} x
 * @param {number | null} y
 */
function frameProblem(frame, x, y) {
  const point = {x: x ?? -1, y: y ?? -1};
  return hitAt(frame, point) === frame ? null : obstacle(frame, point);
}

/**
 * After the pointer has moved: checks that it is on the node and that the node holds still, and arms the guard.
 * @param {Node} wanted
 * @param {Purpose} purpose
 * @returns {Promise<Aim>}
 */
async function confirmAim(wanted, purpose) {
  const taken = aiming;
  if (taken?.time === document.timeline.currentTime) await nextFrame();
  if (!taken || purpose === 'wheel') return {at: {x: 0, y: 0}};
  const {node, point, pointer, box} = taken;
  const arrived = pointer ? Math.hypot(pointer.x - point.x, pointer.y - point.y) < 6 : lineage(node)[0]?.matches(':hover:not(:root:empty)');
  // What a hover brings up may well cover or replace the element.
  if (purpose === 'hover' && arrived) return {at: point};
  if (!wanted.isConnected) return 'gone';
  if (hasMoved(node, box)) return {problem: 'It keeps moving.'};
  if (!hitQuality(node, point)) return {problem: obstacle(node, point)};
  if (!arrived && !(hitAt(node, point) instanceof HTMLIFrameElement)) return {problem: 'The pointer does not reach it.'};
  if (purpose === 'press' && HAS_SCRIPTS) armGuard(taken);
  return {at: point};
}

/**
 * @param {Node} node
 * @param {DOMRect | undefined} box Where it was.
 */
function hasMoved(node, box) {
  const [now] = boxesOf(node);
  return !box || !now || Math.hypot(now.x + now.width / 2 - box.x - box.width / 2, now.y + now.height / 2 - box.y - box.height / 2) > 1.5;
}

/**
 * Keeps a press from the page if something else is under the pointer when it comes, and notes a release that misses.
 * @param {NonNullable<typeof aiming>} taken
 */
function armGuard(taken) {
  const {node, point, box} = taken;
  let [presses, swallows] = [0, false];
  /** @param {Event} event */
  const guard = event => {
    if (!event.isTrusted) return;
    const misses = () => !swallows && !hitQuality(node, point);
    const other = () => describeAt(point.x, point.y) ?? 'something';
    if (event.type === 'pointerdown' && ++presses && misses()) {
      swallows = true;
      if (taken.verdict === 'landed') taken.verdict = presses > 1 ? 'onlyOnce' : {stolen: other()};
    } else if (event.type === 'pointerup' && presses === 1 && node.isConnected && isShown(node) && misses()) {
      // The press took the focus from a field, say, whose error message pushed the node away.
      taken.verdict = hasMoved(node, box) ? 'moved' : {releasedOn: other()};
    }
    if (!swallows) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick']) {
    addEventListener(type, guard, {capture: true, signal: taken.end.signal});
  }
}

/** @returns {Verdict} */
function disarmGuard() {
  const taken = aiming;
  aiming = undefined;
  taken?.end.abort();
  return taken?.verdict ?? 'landed';
}

/**
 * Scrolls the node into view, and gives the corners of its box.
 * @param {Node} wanted
 */
async function revealCorners(wanted) {
  const node = wanted instanceof Document ? wanted.documentElement : wanted;
  if (!isShown(node)) return null;
  const range = document.createRange();
  range.selectNodeContents(node);
  const measure = () => (node instanceof Element && node.getClientRects().length ? node : range).getBoundingClientRect();
  bringTo(node, 'nearest');
  if (!bestPoint(node, 'hover') && !bestPoint(node, 'wheel')) {
    const isCovered = pointsOn(node).length > 0;
    if (!isCovered || lineage(hitAt(node, pointsOn(node)[0]) ?? node).some(each => ['fixed', 'sticky'].includes(getComputedStyle(each).position))) bringTo(node, 'center');
  }
  // Frames in other processes scroll a moment later.
  if (window !== top) await nextFrame().then(nextFrame);
  const {left, right, top: upper, bottom} = measure();
  return [left, right].flatMap(x => [upper, bottom].map(y => ({x, y})));
}

/**
 * Whether `revealCorners` would have nothing to scroll.
 * @param {Node} node
 */
function isWhollyInView(node) {
  const fits = (/** @type {DOMRect} */ box) => box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom <= innerHeight;
  return boxesOf(node).every(fits) && !!bestPoint(node, 'hover');
}

function watchDrop() {
  dropped = false;
  addEventListener('drop', () => (dropped = true), {capture: true, once: true, signal: AbortSignal.timeout(5000)});
}

async function wasDropped() {
  if (!dropped) await nextFrame().then(nextFrame);
  return dropped;
}

/** The focused element of this frame, unless the focus is in a child frame or nowhere. */
function focusedHere() {
  const element = focusedElement();
  const isRich = element instanceof HTMLElement && (element.isContentEditable || !!Reflect.get(element, 'editContext'));
  if (!element || !document.hasFocus() || element instanceof HTMLIFrameElement) return null;
  if (element === document.body && !isRich) return null;
  return {
    description: describeElement(element),
    isEditable: isRich || element.matches(':read-write'),
    isPassword: fieldWatcher().isPassword(element),
    content: String(Reflect.get(element, 'value') ?? element.textContent).slice(-100_000).toWellFormed(),
  };
}
