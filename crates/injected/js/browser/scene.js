/* The boxes of a document in one pass, each with what clips and scrolls it. */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

/**
 * A box that cuts off or scrolls what sticks out of it.
 * @typedef {{part: Drawn, edges: Edges, x: string, y: string, outer: Clipper | null}} Clipper
 */

/**
 * @typedef {object} Drawn
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {string} position
 * @property {DOMRect} box
 * @property {Drawn | null} parent
 * @property {Text[]} texts Its own.
 * @property {number} order Its place in the scene. Its descendants follow, up to `last`.
 * @property {number} last
 * @property {boolean} isSeen It is neither hidden nor transparent, nor only for screen readers.
 * @property {boolean} isFaded It or an ancestor is transparent, or cut to nothing.
 * @property {Clipper | null} around The nearest that applies to its box.
 * @property {Clipper | null} within The nearest that applies to its content.
 * @property {Clipper | null} withinAbsolute
 * @property {Clipper | null} withinFixed
 */

const REPLACED_TAGS = new Set(['img', 'svg', 'canvas', 'video', 'iframe', 'object', 'embed', 'input', 'select', 'textarea', 'progress', 'meter']);
const HIDING_CLIP = /^(rect\((0px|1px), (0px|1px), (0px|1px), (0px|1px)\)|inset\((50|100)%\))$/;

/** The rendered elements in document order. The first is the root, and its clipper the viewport. */
function readScene() {
  /** @type {Drawn[]} */
  const scene = [];
  /** @type {[Element, Drawn | null][]} */
  const left = document.documentElement ? [[document.documentElement, null]] : [];
  for (let next; (next = left.pop()); ) {
    const part = readPart(next[0], next[1], scene.length);
    if (!part) continue;
    scene.push(part);
    const isOpaque = tagOf(part.element) === 'svg' || tagOf(part.element) === 'select' || part.style.contentVisibility === 'hidden';
    const isFolded = tagOf(part.element) === 'details' && attributeOf(part.element, 'open') === null;
    for (const child of isOpaque ? [] : drawnChildren(part.element).reverse()) {
      if (isElement(child) && (!isFolded || tagOf(child) === 'summary')) left.push([child, part]);
      else if (isText(child) && !isFolded && /\S/.test(child.data)) part.texts.unshift(child);
    }
  }
  for (const {parent, last} of scene.toReversed()) if (parent) parent.last = Math.max(parent.last, last);
  return scene;
}

/**
 * @param {Element} element
 * @param {Drawn | null} parent
 * @param {number} order
 * @returns {Drawn | null}
 */
function readPart(element, parent, order) {
  const style = getComputedStyle(element);
  const {display, position} = style;
  if (display === 'none') return null;
  const box = sizeOf(element);
  const isPlaced = position === 'absolute' || position === 'fixed';
  const around = !parent || (isPlaced && fits(element, ':modal, :popover-open')) ? null : position === 'fixed' ? parent.withinFixed : isPlaced ? parent.withinAbsolute : parent.within;
  const isFaded = !!parent?.isFaded || Number(style.opacity) < 0.05 || (isPlaced && (HIDING_CLIP.test(style.clip) || HIDING_CLIP.test(style.clipPath)));
  const isSeen = !isFaded && style.visibility === 'visible';
  /** @type {Drawn} */
  const part = {element, style, position, box, parent, texts: [], order, last: order, isSeen, isFaded, around, within: around, withinAbsolute: parent?.withinAbsolute ?? null, withinFixed: parent?.withinFixed ?? null};
  if (!parent) {
    part.within = viewportClipper(part);
    part.withinFixed = {...part.within, x: 'hidden', y: 'hidden'};
  } else if (style.overflow !== 'visible' && !/^(inline|contents|table-row.*)$/.test(display) && element !== viewportStyleSource()) {
    const [left, top] = [box.left + memberOf(element, 'clientLeft'), box.top + memberOf(element, 'clientTop')];
    const edges = {left, top, right: box.right - parseFloat(style.borderRightWidth), bottom: box.bottom - parseFloat(style.borderBottomWidth)};
    part.within = {part, edges, x: style.overflowX, y: style.overflowY, outer: around};
  }
  const holdsFixed = !!parent && !!firstChildOf(rootOf(element) ?? element) && (style.transform !== 'none' || style.contain !== 'none');
  if (holdsFixed) part.withinFixed = part.within;
  if (holdsFixed || position !== 'static' || !parent) part.withinAbsolute = part.within;
  return part;
}

/** The element whose `overflow` counts for the viewport. */
function viewportStyleSource() {
  const root = document.documentElement;
  return document.body && getComputedStyle(root).overflow === 'visible' ? document.body : root;
}

/**
 * @param {Drawn} root
 * @returns {Clipper}
 */
function viewportClipper(root) {
  const {overflowX, overflowY} = getComputedStyle(viewportStyleSource());
  const {clientWidth, clientHeight} = document.scrollingElement ?? root.element;
  const [x, y] = [overflowX, overflowY].map(it => (it === 'visible' ? 'auto' : it));
  return {part: root, edges: {left: 0, top: 0, right: clientWidth, bottom: clientHeight}, x, y, outer: null};
}

/** @param {string} overflow */
function isScrolling(overflow) {
  return overflow === 'auto' || overflow === 'scroll';
}

/**
 * @param {Edges} a
 * @param {Edges} b
 * @returns {Edges}
 */
function intersection(a, b) {
  return {left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom)};
}

/** @param {Edges} edges */
function areaOf({left, top, right, bottom}) {
  return Math.max(right - left, 0) * Math.max(bottom - top, 0);
}

/**
 * @param {Edges} edges
 * @param {Clipper} clipper
 * @param {boolean} cutsX
 * @param {boolean} cutsY
 */
function cutBy(edges, clipper, cutsX, cutsY) {
  const {left, right, top, bottom} = intersection(edges, clipper.edges);
  return {left: cutsX ? left : edges.left, right: cutsX ? right : edges.right, top: cutsY ? top : edges.top, bottom: cutsY ? bottom : edges.bottom};
}

/**
 * What the clippers leave of a box. The page's own scrolling is not counted.
 * @param {Edges} box
 * @param {Clipper | null} nearest
 * @param {boolean} isScrolledTo As it would be once it is scrolled into view.
 */
function remainderOf(box, nearest, isScrolledTo) {
  let [edges, isFreeX, isFreeY] = [box, false, false];
  for (let clipper = nearest; clipper; clipper = clipper.outer) {
    const frees = isScrolledTo || !clipper.part.parent;
    isFreeX ||= frees && isScrolling(clipper.x);
    isFreeY ||= frees && isScrolling(clipper.y);
    edges = cutBy(edges, clipper, !isFreeX && clipper.x !== 'visible', !isFreeY && clipper.y !== 'visible');
  }
  return edges;
}

/**
 * Whether `inner` is `outer` or lies within it.
 * @param {Drawn} outer
 * @param {Drawn} inner
 */
function holdsPart(outer, inner) {
  return inner.order >= outer.order && inner.order <= outer.last;
}

/**
 * The part and its ancestors, short of the first for which `isBeyond` holds.
 * @param {Drawn} part
 * @param {(ancestor: Drawn) => boolean} isBeyond
 */
function partsUpFrom(part, isBeyond) {
  const all = [];
  for (let each = /** @type {Drawn | null} */ (part); each && !isBeyond(each); each = each.parent) all.push(each);
  return all;
}

/**
 * The lines of its own text, without the spaces at the ends.
 * @param {Drawn} part
 */
function textLinesOf(part) {
  const range = document.createRange();
  return part.texts.flatMap(text => {
    range.setStart(text, text.data.search(/\S/));
    range.setEnd(text, text.data.trimEnd().length);
    return [...range.getClientRects()].filter(line => line.width > 0 && line.height > 0);
  });
}

/**
 * From 0 for a transparent colour to 1.
 * @param {string} colour As it is computed.
 */
function opacityOf(colour) {
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

/**
 * Whether it hides what lies behind its box.
 * @param {Drawn} part
 */
function isFilled({element, style}) {
  return opacityOf(style.backgroundColor) > 0.5 || style.backgroundImage !== 'none' || (REPLACED_TAGS.has(tagOf(element)) && !fits(element, 'input, textarea, svg'));
}
