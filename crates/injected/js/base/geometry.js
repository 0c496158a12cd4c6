/* Points and rectangles. They need no DOM. */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */
/** @typedef {[x: number, y: number, width: number, height: number]} Bounds A rectangle as Rust takes it. */

/**
 * @param {number} value
 * @param {number} min It wins if it is above `max`.
 * @param {number} max
 */
export function clamp(value, min, max) {
  return Math.max(min, Math.min(value, max));
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {Rect} rect
 * @returns {Size}
 */
export function sizeOf({left, top, right, bottom}) {
  return {width: right - left, height: bottom - top};
}

/**
 * @param {Rect} rect
 * @returns {Point}
 */
export function centerOf({left, top, right, bottom}) {
  return {x: (left + right) / 2, y: (top + bottom) / 2};
}

/** @param {Rect} rect */
export function areaOf({left, top, right, bottom}) {
  return Math.max(right - left, 0) * Math.max(bottom - top, 0);
}

/**
 * Whether it is at least a pixel wide and high.
 * @param {Rect} rect
 */
export function hasArea({left, top, right, bottom}) {
  return right - left >= 1 && bottom - top >= 1;
}

/**
 * As with pixels, the left and top edges are inside and the others are not.
 * @param {Rect} rect
 * @param {Point} point
 */
export function containsPoint({left, top, right, bottom}, {x, y}) {
  return x >= left && x < right && y >= top && y < bottom;
}

/**
 * If they do not meet, the result has no area, and its edges are crossed.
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

/**
 * @param {Rect} a
 * @param {Rect} b
 */
export function sharedArea(a, b) {
  return areaOf(intersection(a, b));
}

/**
 * The smallest rectangle around both.
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function union(a, b) {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/**
 * The intersection along some axes only.
 * @param {Rect} rect
 * @param {Rect} frame
 * @param {boolean} clipsX
 * @param {boolean} clipsY
 * @returns {Rect}
 */
export function clipTo(rect, frame, clipsX, clipsY) {
  const shared = intersection(rect, frame);
  const {left, right} = clipsX ? shared : rect;
  const {top, bottom} = clipsY ? shared : rect;
  return {left, top, right, bottom};
}

/**
 * How far the rectangle sticks out of the frame along each axis, on the worse side. Not above 0 where it lies within.
 * @param {Rect} rect
 * @param {Rect} frame
 * @returns {Point}
 */
export function overhang(rect, frame) {
  return {
    x: Math.max(rect.right - frame.right, frame.left - rect.left),
    y: Math.max(rect.bottom - frame.bottom, frame.top - rect.top),
  };
}

/**
 * @param {Rect} rect
 * @param {number} by
 * @returns {Rect}
 */
export function inflate({left, top, right, bottom}, by) {
  return {left: left - by, top: top - by, right: right + by, bottom: bottom + by};
}

/**
 * Scales the rectangle about the origin, and then moves it.
 * @param {Rect} rect
 * @param {Point} by
 * @returns {Rect}
 */
export function translate({left, top, right, bottom}, {x, y}, scale = 1) {
  return {left: x + left * scale, top: y + top * scale, right: x + right * scale, bottom: y + bottom * scale};
}

/**
 * Row by row, the points at each of these shares of the width and of the height.
 * @param {Rect} rect
 * @param {number[]} shares
 * @returns {Point[]}
 */
export function gridPoints(rect, shares) {
  const {width, height} = sizeOf(rect);
  return shares.flatMap(down => shares.map(across => ({x: rect.left + width * across, y: rect.top + height * down})));
}

/**
 * @param {Rect} rect
 * @returns {Bounds}
 */
export function boundsOf({left, top, right, bottom}) {
  return [left, top, right - left, bottom - top];
}

/**
 * The rectangle around a part of an image map, from the attributes of its `<area>`.
 * @param {string} shape
 * @param {string} coords
 * @returns {Rect}
 */
export function imageMapRect(shape, coords) {
  const numbers = coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const [x, y, radius] = numbers;
  if (/^circ/i.test(shape)) return inflate({left: x, top: y, right: x, bottom: y}, radius);
  const [xs, ys] = [0, 1].map(axis => numbers.filter((_, at) => at % 2 === axis));
  return {left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys)};
}
