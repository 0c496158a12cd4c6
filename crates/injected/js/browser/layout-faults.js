/* The layout faults of a document, worst first, with those of one cause together. */

/**
 * @typedef {object} Fault
 * @property {string} kind
 * @property {Element} subject
 * @property {number} pixels
 * @property {number} [percent] How much of it is covered.
 * @property {Element} [other] What covers it.
 * @property {Element} [pane] The box that scrolls sideways, unless that is the page.
 * @property {Hindrance[]} causes
 */

const FAULT_KINDS = ['overflow', 'covered', 'overlap', 'clippedAcross', 'clippedDown', 'brokenImage'];
/** Looking for a cause takes longer than finding the fault. */
const MAX_EXPLAINED = 200;

/** @type {{width: number, restoreScroll: () => void} | undefined} */
let beforeResizing;

/**
 * Gives a function that puts the scroll positions of these elements back.
 * @param {Element[]} elements
 */
function keepScroll(elements) {
  const canMove = (/** @type {Element} */ each) => each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth;
  const frames = window !== top && frameElement ? lineage(frameElement) : [];
  const places = [...elements, ...frames].filter(canMove).map(element => ({element, left: element.scrollLeft, top: element.scrollTop}));
  return () => places.forEach(({element, left, top}) => (element.scrollLeft !== left || element.scrollTop !== top) && element.scrollTo({left, top, behavior: 'instant'}));
}

function rememberScroll() {
  beforeResizing = {width: innerWidth, restoreScroll: keepScroll([...everyElement(document)])};
}

function putScrollBack() {
  beforeResizing?.restoreScroll();
  beforeResizing = undefined;
}

/**
 * @param {Drawn[]} scene
 * @returns {Fault[]}
 */
function findBrokenImages(scene) {
  const isBroken = (/** @type {Element} */ it) => it instanceof HTMLImageElement && it.complete && !it.naturalWidth && !!(it.getAttribute('src') || it.currentSrc) && !it.naturalHeight;
  const shown = scene.filter(part => isBroken(part.element) && part.isSeen && areaOf(remainderOf(part.box, part.around, true)) > 16);
  return shown.map(({element, box}) => ({kind: 'brokenImage', subject: element, pixels: Math.max(box.width, box.height), causes: []}));
}

/**
 * @param {Node} scope Only what lies within it counts.
 * @param {number} limit
 */
function findLayoutFaults(scope, limit) {
  const scene = readScene();
  const within = scene.find(part => part.element === lineage(scope)[0]);
  hindrances = [];
  if (!within || !innerWidth || !innerHeight) return {isShown: false, count: 0, faults: []};
  const isInScope = (/** @type {Fault} */ {subject, other}) => !within.parent || [subject, other].some(it => it && lineage(it).includes(within.element));
  const all = [findOverflow, findClippedText, findBrokenImages, findCovered].flatMap(find => find(scene)).filter(isInScope);
  const rank = (/** @type {Fault} */ fault) => FAULT_KINDS.indexOf(fault.kind);
  all.sort((a, b) => rank(a) - rank(b) || (b.percent ?? b.pixels) - (a.percent ?? a.pixels));
  const source = (/** @type {Element} */ it) => (it instanceof HTMLImageElement ? it.currentSrc || it.src : '');
  // Elements of one tag and class are taken to share their rule.
  const look = (/** @type {Element} */ it) => `${tagOf(it)} ${attributeOf(it, 'class') ?? attributeOf(it, 'id')} ${attributeOf(it, 'style')}`;
  const groups = [...Map.groupBy(all, ({kind, subject, other, causes}) => [kind, source(subject), look(other ?? causes[0]?.culprit ?? subject)].join()).values()];
  const faults = groups.slice(0, limit).map(group => {
    const {kind, subject, pixels, percent, other, pane, causes} = group.find(it => it.causes.length) ?? group[0];
    const kept = keepHindrances(causes, subject);
    const scroller = pane && keepHindrances([{kind: 'clipped', culprit: pane, properties: ['overflow-x']}], subject)[0];
    const alike = group.filter(it => it.subject !== subject);
    const others = alike.slice(0, 2).map(it => describeElement(it.subject));
    return {kind, node: keepNode(subject), element: describeElement(subject), pixels, percent, other: other && describeElement(other), source: source(subject).slice(0, 2000), alike: alike.length, others, causes: kept, scroller};
  });
  return {isShown: true, count: groups.length, faults};
}

/**
 * @param {Element} element
 * @param {Node} scope
 */
function liesWithin(element, scope) {
  return lineage(element).includes(lineage(scope)[0]);
}
