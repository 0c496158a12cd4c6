/* Why a person cannot see an element, or all of it. */

/**
 * An element whose style is at fault, and the properties to look up.
 * @typedef {{kind: string, culprit: Element, properties: string[]}} Hindrance
 */

/** @type {Hindrance[]} */
let hindrances = [];

/**
 * The values with which each property makes no stacking context.
 * @type {Record<string, string>}
 */
const UNSTACKED = {transform: 'none', translate: 'none', scale: 'none', rotate: 'none', opacity: '1', filter: 'none', 'backdrop-filter': 'none', perspective: 'none', 'clip-path': 'none', isolation: 'auto', 'mix-blend-mode': 'normal', 'will-change': 'auto', contain: 'none'};

/** @param {Element} element */
function findHindrances(element) {
  const hidden = whyHidden(element);
  hindrances = [];
  return keepHindrances(hidden ? [hidden] : [...whyClipped(element), ...whyCovered(element)], element);
}

/**
 * Gives each the index by which `culpritAt` finds its element.
 * @param {Hindrance[]} found
 * @param {Element} subject
 */
function keepHindrances(found, subject) {
  return found.map(it => ({kind: it.kind, properties: it.properties, isOwn: it.culprit === subject, index: hindrances.push(it) - 1}));
}

/**
 * @param {Element} _element
 * @param {number} index
 */
function culpritAt(_element, index) {
  return hindrances[index]?.culprit;
}

/**
 * @param {Element} element
 * @returns {Hindrance | undefined}
 */
function whyHidden(element) {
  const around = lineage(element);
  const isOff = getComputedStyle(element).visibility !== 'visible';
  /** @type {[string, (style: CSSStyleDeclaration) => boolean][]} */
  const ways = [['display', it => it.display === 'none'], ['content-visibility', it => it.contentVisibility === 'hidden'], ['opacity', it => it.opacity === '0'], ['visibility', it => isOff && it.visibility !== 'visible']];
  for (const [property, hides] of ways) {
    const culprit = around.findLast(each => hides(getComputedStyle(each)));
    if (culprit) return {kind: 'hidden', culprit, properties: [property]};
  }
  const details = element.checkVisibility() ? undefined : around.slice(1).find(each => fits(each, 'details:not([open])'));
  if (details) return {kind: 'folded', culprit: details, properties: []};
  return boxesOf(element).length ? undefined : {kind: 'empty', culprit: element, properties: ['width', 'height', 'transform', 'font-size']};
}

/**
 * @param {Element} element
 * @returns {Hindrance[]}
 */
function whyClipped(element) {
  const box = sizeOf(element);
  const properties = ['overflow', 'width', 'height', 'max-width', 'max-height', 'white-space'];
  const clips = (/** @type {string} */ overflow) => /hidden|clip/.test(overflow);
  let skipsStatic = false;
  for (const each of lineage(element)) {
    const {overflowX, overflowY, position} = getComputedStyle(each);
    const frame = sizeOf(each);
    const [isWider, isTaller] = each === element
      ? [each.scrollWidth > each.clientWidth + 1, each.scrollHeight > each.clientHeight + 1]
      : [box.left < frame.left - 1 || box.right > frame.right + 1, box.top < frame.top - 1 || box.bottom > frame.bottom + 1];
    const holds = !(skipsStatic && position === 'static');
    if (holds && ((isWider && clips(overflowX)) || (isTaller && clips(overflowY)))) return [{kind: 'clipped', culprit: each, properties}];
    // Scrolling brings it into that box.
    if (position === 'fixed' || (holds && each !== element && (isWider || isTaller) && /auto|scroll/.test(overflowX + overflowY))) break;
    if (holds) skipsStatic = position === 'absolute';
  }
  return [];
}

/**
 * @param {Element} element
 * @returns {Hindrance[]}
 */
function whyCovered(element) {
  const own = lineage(element);
  const passing = own.findLast(each => getComputedStyle(each).pointerEvents === 'none');
  if (passing && getComputedStyle(element).pointerEvents === 'none') return [{kind: 'passedThrough', culprit: passing, properties: ['pointer-events']}];
  const inner = pointsOn(element).filter((_, at) => at % 5 < 3 && at < 15);
  const hit = inner.map(point => (hitQuality(element, point) ? null : hitAt(element, point))).find(each => each && !own.includes(each));
  if (!hit) return [];
  const covering = lineage(hit);
  const cover = covering.filter(each => !own.includes(each)).findLast(each => getComputedStyle(each).position !== 'static') ?? hit;
  return [{kind: 'covered', culprit: cover, properties: ['position', 'z-index']}, ...stackingTrap(element, hit)];
}

/**
 * The stacking context that keeps the element's z-index from lifting it over another.
 * @param {Element} element
 * @param {Element} cover
 * @returns {Hindrance[]}
 */
function stackingTrap(element, cover) {
  const covering = lineage(cover);
  const apart = lineage(element).filter(each => !covering.includes(each));
  const raised = apart.findIndex(each => Number(getComputedStyle(each).zIndex) > 0);
  const trap = raised < 0 ? undefined : apart.slice(raised + 1).findLast(each => stackingProperties(each).length);
  return trap ? [{kind: 'stacked', culprit: trap, properties: stackingProperties(trap)}] : [];
}

/**
 * Those that make the element a stacking context.
 * @param {Element} element
 */
function stackingProperties(element) {
  const style = getComputedStyle(element);
  const own = Object.keys(UNSTACKED).filter(name => style.getPropertyValue(name) !== UNSTACKED[name]);
  return [...own, ...(['fixed', 'sticky'].includes(style.position) ? ['position'] : style.zIndex === 'auto' ? [] : ['z-index'])];
}

/** @param {Node} node */
function placeOf(node) {
  const {x, y, width, height} = frameOf(node);
  return width || height ? [x, y, width, height] : null;
}
