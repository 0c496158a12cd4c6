/* Where a node is drawn, in the coordinates of the viewport. */

/**
 * The boxes in which a node is drawn.
 * @param {Node} node
 */
export function boxesOf(node) {
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  if (node instanceof HTMLAreaElement) return areaBoxes(node).filter(hasArea);
  const own = node instanceof Element ? [...node.getClientRects()].filter(hasArea) : [];
  if (own.length) return own;
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter(hasArea);
}

/**
 * The box around a part of an image map, on the image that uses the map.
 * @param {HTMLAreaElement} area
 */
function areaBoxes(area) {
  const image = [...document.images].find(
    each => each.useMap === `#${area.closest('map')?.name}` && each.checkVisibility(),
  );
  const box = image?.getBoundingClientRect();
  if (!box || area.shape === 'default') return box ? [box] : [];
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map(axis => corners.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** @param {Element} element */
export function rectOf(element) {
  return Element.prototype.getBoundingClientRect.call(element);
}

/**
 * The box from whose top left a caller measures.
 * @param {Node} node
 */
export function boundingBox(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return node instanceof Element && node.getClientRects().length ? rectOf(node) : range.getBoundingClientRect();
}

/** @param {Element} element */
export function rectOfContents(element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/** @param {Node} node */
export function placeOf(node) {
  const {x, y, width, height} = boundingBox(node);
  return width || height ? [x, y, width, height] : null;
}

/**
 * Where an element draws what it holds, and how much it is scaled.
 * @param {Element} element
 */
export function interior(element) {
  const box = element.getBoundingClientRect();
  const scale = element instanceof HTMLElement && element.offsetWidth ? box.width / element.offsetWidth : 1;
  const [left, top] = [box.left + element.clientLeft * scale, box.top + element.clientTop * scale];
  return {left, top, right: left + element.clientWidth * scale, bottom: top + element.clientHeight * scale, scale};
}
