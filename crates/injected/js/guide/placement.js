/* Where the tip goes: beside its element, and within the viewport. */

import {centerOf, clamp, inflate, sizeOf} from '../base/geometry.js';

/** @import {Rect, Size} from '../base/geometry.js' */

/** @typedef {'bottom' | 'top' | 'right' | 'left'} Side */
/** @typedef {{side: Side | 'none', x: number, y: number, arrow: number}} Place */

/** Between the ring and the tip, for the arrow. */
const TIP_GAP = 13;
const VIEWPORT_MARGIN = 8;
/** Below this a tip is not worth reading. */
const LEAST_ROOM = {width: 150, height: 76};

/**
 * @param {Rect} ring
 * @param {Rect} view
 * @param {Side} side
 * @returns {Size}
 */
function roomBeside(ring, view, side) {
  const depth = (side === 'top' || side === 'left' ? ring[side] - view[side] : view[side] - ring[side]) - TIP_GAP;
  return side === 'top' || side === 'bottom'
    ? {width: view.right - view.left, height: depth}
    : {width: depth, height: view.bottom - view.top};
}

/**
 * The first of `sides` with room for the whole tip, else the one with the most room.
 * @param {Rect} ring
 * @param {Rect} viewport
 * @param {Side[]} sides
 * @param {(room: Size) => Size} fit Limits the tip to a size, and measures it.
 * @returns {Place}
 */
export function placeBeside(ring, viewport, sides, fit) {
  const view = inflate(viewport, -VIEWPORT_MARGIN);
  const whole = fit(sizeOf(view));
  const rooms = sides.map(side => ({side, ...roomBeside(ring, view, side)}));
  /** @param {Size} size */
  const holding = size => rooms.filter(room => room.width >= size.width && room.height >= size.height);
  /** @param {Size} room */
  const share = room => Math.min(room.width, whole.width) * room.height;
  const room = holding(whole)[0] ?? holding(LEAST_ROOM).sort((a, b) => share(b) - share(a))[0];
  // The element fills the viewport.
  if (!room)
    return placeAtEdge({left: view.right, right: view.right, top: view.bottom, bottom: view.bottom}, viewport, fit);

  const {width, height} = fit(room);
  const {side} = room;
  const middle = centerOf(ring);
  if (side === 'top' || side === 'bottom') {
    const x = clamp(middle.x - width / 2, view.left, view.right - width);
    return {
      side,
      x,
      y: side === 'top' ? ring.top - TIP_GAP - height : ring.bottom + TIP_GAP,
      arrow: clamp(middle.x - x, 20, width - 20),
    };
  }
  const y = clamp(middle.y - height / 2, view.top, view.bottom - height);
  return {
    side,
    x: side === 'left' ? ring.left - TIP_GAP - width : ring.right + TIP_GAP,
    y,
    arrow: clamp(middle.y - y, 20, height - 20),
  };
}

/**
 * As near as the viewport allows to something that cannot be seen.
 * @param {Rect} box
 * @param {Rect} viewport
 * @param {(room: Size) => Size} fit
 * @returns {Place}
 */
export function placeAtEdge(box, viewport, fit) {
  const view = inflate(viewport, -2 * VIEWPORT_MARGIN);
  const {width, height} = fit(sizeOf(view));
  const x = clamp((box.left + box.right - width) / 2, view.left, view.right - width);
  return {side: 'none', x, y: clamp((box.top + box.bottom - height) / 2, view.top, view.bottom - height), arrow: 0};
}
