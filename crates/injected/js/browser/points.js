/* The points at which an element can be hit, and how to bring one into view. */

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
 * 2 if a press at the point goes to the node, 1 if it goes to another control or item within it, else 0.
 * @param {Node} node
 * @param {Point} point
 */
function hitQuality(node, point) {
  const [own] = lineage(node);
  const hit = hitAt(node, point);
  const path = hit ? lineage(hit) : [];
  const slotted = (/** @type {Element} */ each) => [...own.querySelectorAll('slot')].some(slot => slot.assignedNodes().includes(each));
  const at = path.findIndex(each => each === own || (each instanceof HTMLLabelElement && each.control === own) || slotted(each));
  if (at >= 0) return path.slice(0, at).some(each => fits(each, PRESSABLE) || isNestedItem(own, each)) ? 1 : 2;
  if (hit && node === own && isOwnPart(own, hit)) return 1;
  // Text that lets the pointer through belongs to the control around it.
  return node instanceof Text && hit?.matches(CONTROLS) && lineage(node).includes(hit) ? 2 : 0;
}

/**
 * The part of the viewport in which the node can show, as the boxes that scroll it leave it.
 * @param {Node} node
 */
function windowOf(node) {
  let [left, top, right, bottom] = [0, 0, innerWidth, innerHeight];
  let skips = false;
  for (const each of lineage(node)) {
    const {position, overflowX, overflowY} = getComputedStyle(each);
    const holds = each !== node && !(skips && position === 'static');
    if (holds && /auto|scroll/.test(overflowX + overflowY) && each !== document.body && each !== document.documentElement) {
      const box = sizeOf(each);
      [left, top, right, bottom] = [Math.max(left, box.left), Math.max(top, box.top), Math.min(right, box.right), Math.min(bottom, box.bottom)];
    }
    if (position === 'fixed') break;
    if (holds || each === node) skips = position === 'absolute';
  }
  return {left, top, right, bottom};
}

/**
 * Points on the node's own part, as far as that is in view, the middle first.
 * @param {Node} node
 */
function pointsOn(node) {
  const isPage = node === document.documentElement || node === document.scrollingElement;
  const label = labelBoxes(node);
  const boxes = isPage ? [new DOMRect(0, 0, innerWidth, innerHeight)] : label.length ? label : boxesOf(node);
  const view = windowOf(node);
  return boxes.slice(0, 8).flatMap(box => {
    const [left, top] = [Math.max(box.left, view.left), Math.max(box.top, view.top)];
    const [width, height] = [Math.min(box.right, view.right) - left, Math.min(box.bottom, view.bottom) - top];
    const shares = width >= 1 && height >= 1 ? [0.5, 0.2, 0.8, 0.04, 0.96] : [];
    return shares.flatMap(down => shares.map(across => ({x: left + width * across, y: top + height * down})));
  });
}

/**
 * The box from whose top left a caller measures.
 * @param {Node} node
 */
function frameOf(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return node instanceof Element && node.getClientRects().length ? sizeOf(node) : range.getBoundingClientRect();
}

/**
 * @param {Node} node
 * @param {[number, number][]} path
 */
function pointsWithin(node, path) {
  const {left, top} = frameOf(node);
  return path.map(([x, y]) => ({x: left + x, y: top + y}));
}

/**
 * The point at an offset, whether or not it is in view. One on the far edge is moved just inside.
 * @param {Node} node
 * @param {Offset} offset
 */
function pointAt(node, {x, y}) {
  const [box, [middle]] = [frameOf(node), pointsOn(node)];
  const along = (/** @type {number | null} */ wanted, /** @type {number} */ start, /** @type {number} */ size, /** @type {number | undefined} */ other) =>
    wanted === null ? (other ?? start + size / 2) : Math.max(Math.ceil(start), start + Math.min(wanted, size - 1));
  return {x: along(x, box.left, box.width, middle?.x), y: along(y, box.top, box.height, middle?.y)};
}

/**
 * The point at the offset, or else one that is clear, if that is in view.
 * @param {Node} node
 * @param {Offset} offset
 */
function visiblePoint(node, offset) {
  if (offset.x === null && offset.y === null) return pointsOn(node)[0] ?? null;
  const [point, view] = [pointAt(node, offset), windowOf(node)];
  return point.x >= view.left && point.x < view.right && point.y >= view.top && point.y < view.bottom ? point : null;
}

/**
 * @param {Node} node
 * @param {Offset} offset
 */
function bringPointIntoView(node, offset) {
  if (!pointsOn(node).length) bringTo(node, 'center');
  for (const each of lineage(node).filter(each => each !== node)) {
    if (visiblePoint(node, offset)) return;
    const [point, box] = [pointAt(node, offset), each === document.documentElement ? new DOMRect(0, 0, innerWidth, innerHeight) : sizeOf(each)];
    const beyond = (/** @type {number} */ at, /** @type {number} */ start, /** @type {number} */ size) => (at < start || at >= start + size - 20 ? at - start - size / 2 : 0);
    if (each === document.documentElement || canScroll(each, 0, 0)) {
      (each === document.documentElement ? window : each).scrollBy({left: beyond(point.x, box.left, box.width), top: beyond(point.y, box.top, box.height), behavior: 'instant'});
    }
  }
}

/**
 * @param {Node} node
 * @param {Purpose} purpose
 * @param {Offset} [offset]
 */
function bestPoint(node, purpose, offset = {x: null, y: null}) {
  const isFree = offset.x === null && offset.y === null;
  const points = isFree ? pointsOn(node) : [visiblePoint(node, offset)].filter(point => point !== null);
  const mayGoWithin = !isFree || (purpose !== 'press' && purpose !== 'tap');
  const isBest = purpose === 'wheel' ? (/** @type {Point} */ point) => scrollsAt(node, point) : (/** @type {Point} */ point) => hitQuality(node, point) === 2;
  // A place to drop on may be only an outline, which lets the pointer through.
  const isThrough = (/** @type {Point} */ point) => purpose === 'point' && lineage(node).slice(1, 3).some(each => each === hitAt(node, point));
  return points.find(isBest) ?? points.find(point => hitQuality(node, point) > 0 && (mayGoWithin || !rivalAt(node, point))) ?? points.find(isThrough);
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
