/* Points and rectangles. They need no DOM. */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */
/** @typedef {[number, number, number, number]} Bounds The x, y, width and height of a box in the viewport. */

/**
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function intersection(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Rect} edges */
export function areaOf({left, top, right, bottom}) {
  return Math.max(right - left, 0) * Math.max(bottom - top, 0);
}

/** @param {Rect} edges */
export function boundsOf({left, top, right, bottom}) {
  return /** @type {Bounds} */ ([left, top, right - left, bottom - top]);
}

/**
 * @param {Rect} box
 * @param {number} by
 * @returns {Rect}
 */
export function inflate(box, by) {
  return {left: box.left - by, top: box.top - by, right: box.right + by, bottom: box.bottom + by};
}

/** @param {Rect} box */
export function hasArea(box) {
  return box.right - box.left >= 1 && box.bottom - box.top >= 1;
}

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
export function clamp(value, min, max) {
  return Math.max(min, Math.min(value, max));
}

/**
 * @param {Rect} box
 * @param {MouseEvent} event
 */
export function isEventInside(box, {clientX, clientY}) {
  return clientX >= box.left && clientX <= box.right && clientY >= box.top && clientY <= box.bottom;
}
