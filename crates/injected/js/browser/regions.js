/* For a comparison of pictures: what moves by itself, and which elements lie in a region. */

/** @typedef {[number, number, number, number]} Bounds The x, y, width and height of a box in the viewport. */

/** @type {{counts: Map<Element, number>, observer: MutationObserver} | undefined} */
let restyling;

/** @param {Edges} edges */
function boundsOf({left, top, right, bottom}) {
  return /** @type {Bounds} */ ([left, top, right - left, bottom - top]);
}

/** Lets the animations that end soon do so, and begins to count how often scripts restyle each element. */
async function awaitStillness() {
  const deadline = performance.now() + 1000;
  /** @param {Animation} animation */
  const endsSoon = ({playState, effect, currentTime, playbackRate}) => playState === 'running' && (Number(effect?.getComputedTiming().endTime) - Number(currentTime)) / playbackRate < deadline - performance.now();
  while (HAS_SCRIPTS && performance.now() < deadline && document.getAnimations().some(endsSoon)) await nextFrame();
  endRestyleCount();
  if (!HAS_SCRIPTS) return;
  /** @type {Map<Element, number>} */
  const counts = new Map();
  const observer = new MutationObserver(records => new Set(records.map(it => it.target)).forEach(it => it instanceof Element && counts.set(it, (counts.get(it) ?? 0) + 1)));
  observer.observe(document, {subtree: true, attributeFilter: ['style', 'transform', 'd', 'cx', 'cy', 'x', 'y', 'points', 'stroke-dashoffset']});
  restyling = {counts, observer};
}

function endRestyleCount() {
  restyling?.observer.disconnect();
  restyling = undefined;
}

/**
 * The box that the element passes through in one round of an animation.
 * @param {Animation} animation
 * @param {Element} element
 */
function sweptBox(animation, element) {
  const SAMPLES = 16;
  const {startTime, effect} = animation;
  const {duration, delay} = effect?.getComputedTiming() ?? {};
  const boxes = [sizeOf(element)];
  for (let at = 0; startTime !== null && animation.timeline === document.timeline && at <= SAMPLES; at++) {
    animation.currentTime = Number(delay) + Number(duration) * Math.min(at / SAMPLES, 0.9999);
    boxes.push(sizeOf(element));
  }
  if (boxes.length > 1) animation.startTime = startTime;
  const most = (/** @type {keyof Edges} */ side, /** @type {typeof Math.min} */ pick) => pick(...boxes.map(box => box[side]));
  return {left: most('left', Math.min), top: most('top', Math.min), right: most('right', Math.max), bottom: most('bottom', Math.max)};
}

/** What is animated, what may be, and where a caret can stand. */
function findRestless() {
  const [MAX_ELEMENTS, MARGIN] = [100, 3];
  const elements = [...everyElement(document)];
  const roots = [document, ...elements.flatMap(each => each.shadowRoot ?? [])];
  const running = roots.flatMap(root => root.getAnimations()).filter(it => it.playState === 'running' && it.timeline === document.timeline);
  /** @type {(element: Element, box?: Edges) => {element: string, bounds: Bounds}} */
  const entry = (element, {left, top, right, bottom} = sizeOf(element)) => ({element: `<${selectorOf(element)}>`, bounds: boundsOf({left: left - MARGIN, top: top - MARGIN, right: right + MARGIN, bottom: bottom + MARGIN})});
  const animated = running.slice(0, MAX_ELEMENTS).flatMap(it => (it.effect instanceof KeyframeEffect && it.effect.target ? entry(it.effect.target, sweptBox(it, it.effect.target)) : []));
  const scripted = [...(restyling?.counts ?? [])].filter(([, count]) => count > 1).slice(0, MAX_ELEMENTS).map(([element]) => {
    // Nothing tells where a script will move it next, so its parent stands for that, unless that is much of the page.
    const around = sizeOf(drawnParent(element) ?? element);
    return areaOf(around) > 0 && areaOf(around) < (innerWidth * innerHeight) / 4 ? [entry(element), entry(element, around)] : [entry(element)];
  });
  const plays = (/** @type {Element} */ it) => (it instanceof HTMLVideoElement ? !it.paused : fits(it, 'marquee, progress:indeterminate, svg:has(animate, animateTransform, animateMotion)'));
  const mayPlay = (/** @type {Element} */ it) => tagOf(it) === 'canvas' || (it instanceof HTMLImageElement && /\.(gif|webp|apng|avif|svg)\b|^data:image\/(gif|webp|apng|svg)/.test(it.currentSrc.slice(0, 2000)));
  const candidates = elements.filter(it => REPLACED_TAGS.has(tagOf(it)) || tagOf(it) === 'marquee' || attributeOf(it, 'contenteditable') !== null);
  const fields = candidates.filter(it => fits(it, ':read-write')).map(it => ({bounds: boundsOf(sizeOf(it)), caretHeight: parseFloat(getComputedStyle(it).fontSize) * 0.95}));
  const scenery = [...running.flatMap(sceneryOf), ...candidates.filter(it => mayPlay(it) || (it instanceof HTMLVideoElement && !it.paused))];
  const movers = new Set([...running.filter(it => !sceneryOf(it).length).flatMap(it => (it.effect instanceof KeyframeEffect ? it.effect.target ?? [] : [])), ...(restyling?.counts.keys() ?? [])]);
  return {moving: [...animated, ...scripted.flat(), ...candidates.filter(plays).map(it => entry(it))], mayMove: candidates.filter(mayPlay).map(it => entry(it)), fields, texts: textsOver(scenery.slice(0, MAX_ELEMENTS), movers)};
}

/**
 * The animation's element, if only its ornament or its background moves, and its content stands still.
 * @param {Animation} animation
 */
function sceneryOf({effect}) {
  if (!(effect instanceof KeyframeEffect) || !effect.target) return [];
  const isAround = (/** @type {string} */ key) => /^(background|border.*Color|outline|boxShadow|offset$|computedOffset|easing|composite)/.test(key);
  return effect.pseudoElement || effect.getKeyframes().flatMap(Object.keys).every(isAround) ? [effect.target] : [];
}

/**
 * @param {Element[]} scenery
 * @param {Set<Element>} movers
 */
function textsOver(scenery, movers) {
  const boxes = scenery.map(sizeOf);
  const isOver = (/** @type {Drawn} */ part) => part.isSeen && part.texts.length > 0 && boxes.some(box => areaOf(intersection(box, part.box)) > 0) && !lineage(part.element).some(it => movers.has(it));
  return boxes.length ? readScene().filter(isOver).slice(0, 1000).flatMap(textLinesOf).map(boundsOf) : [];
}

/**
 * For each box, the few elements that it is about, and how many more there are.
 * @param {Bounds[]} regions
 */
function elementsInRegions(regions) {
  const MAX_NAMED = 3;
  const scene = readScene().filter(part => part.isSeen && areaOf(part.box) > 0);
  return regions.map(([left, top, width, height]) => {
    const found = partsIn(scene, {left, top, right: left + width, bottom: top + height});
    const elements = [...new Set(found.map(part => partsUpFrom(part, () => false).slice(0, 3).find(it => fits(it.element, TARGETS)) ?? part))];
    return {named: elements.slice(0, MAX_NAMED).map(({element}) => [keepNode(element), describeElement(element)]), more: Math.max(elements.length - MAX_NAMED, 0)};
  });
}

/**
 * The element whose box the region is, or else the texts and pictures in it, or else the smallest box around it.
 * @param {Drawn[]} scene
 * @param {Edges} region
 */
function partsIn(scene, region) {
  const shared = (/** @type {Edges} */ box) => areaOf(intersection(box, region));
  const shownBox = (/** @type {Drawn} */ part) => remainderOf(part.box, part.around, false);
  const met = scene.filter(part => shared(part.box) > 0 && shared(shownBox(part)) > 0);
  const isOnTop = (/** @type {Drawn} */ {element, box}) => {
    const {left, top, right, bottom} = intersection(box, region);
    const hit = deepestAt((left + right) / 2, (top + bottom) / 2);
    return !hit || lineage(hit).includes(element) || lineage(element).includes(hit) || opacityOf(getComputedStyle(hit).backgroundColor) < 1;
  };
  const fit = (/** @type {Drawn} */ part) => shared(shownBox(part)) / Math.max(areaOf(shownBox(part)), areaOf(region));
  const isDrawn = (/** @type {Drawn} */ part) => isFilled(part) || REPLACED_TAGS.has(tagOf(part.element)) || part.style.boxShadow !== 'none' || part.style.borderStyle !== 'none' || opacityOf(part.style.backgroundColor) > 0;
  const [own] = met.filter(part => fit(part) > 0.7 && isDrawn(part)).toReversed().sort((a, b) => fit(b) - fit(a));
  if (own) return [own];
  const holds = (/** @type {Edges} */ box) => shared(box) > 0.3 * Math.min(areaOf(box), areaOf(region));
  const leaves = met.filter(part => (REPLACED_TAGS.has(tagOf(part.element)) ? holds(part.box) : textLinesOf(part).some(holds)));
  const seen = leaves.filter((part, at) => at >= 20 || isOnTop(part));
  return seen.length ? seen : met.filter(part => shared(part.box) >= 0.8 * areaOf(region)).slice(-1);
}
