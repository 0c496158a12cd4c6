/* Which container scrolls, and where it stands. */

/** @type {Point & {wheel?: WheelEvent, sight?: string, found?: Element}} */
let scrolledFrom;

function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * Along the axes whose delta is not 0, or along either if both are.
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 */
function canScroll(element, x, y) {
  const style = getComputedStyle(element);
  const allows = (/** @type {string} */ overflow) => element === pageScroller() || overflow === 'auto' || overflow === 'scroll';
  const across = element.scrollWidth > element.clientWidth + 1 && allows(style.overflowX);
  const down = element.scrollHeight > element.clientHeight + 1 && allows(style.overflowY);
  return (across && (x !== 0 || y === 0)) || (down && (y !== 0 || x === 0));
}

/**
 * The container that scrolls a node. For a page that does not scroll as a whole, its largest one.
 * @param {Node} node
 * @param {number} x
 * @param {number} y
 */
function scrollerOf(node, x, y) {
  const area = (/** @type {Element} */ each) => each.clientWidth * each.clientHeight;
  const largestIn = (/** @type {Element} */ root) =>
    [...everyElement(root)].filter(each => canScroll(each, x, y) && isShown(each)).sort((a, b) => area(b) - area(a))[0];
  const line = lineage(node);
  const around = line.find(each => each !== pageScroller() && canScroll(each, x, y));
  const page = canScroll(pageScroller(), x, y) ? pageScroller() : undefined;
  const moves = x !== 0 || y !== 0;
  const found = node instanceof Document ? (page ?? largestIn(line[0])) : (around ?? (moves ? largestIn(line[0]) : undefined) ?? page);
  const scroller = found ?? (moves && node instanceof Element ? node : pageScroller());
  markScroll(scroller);
  return scroller;
}

/**
 * Whether the wheel at a point turns this container, and none inside it.
 * @param {Node} scroller
 * @param {Point} point
 */
function scrollsAt(scroller, point) {
  const hit = hitAt(scroller, point);
  const takesWheel = (/** @type {Element} */ each) => each === scroller || each instanceof HTMLIFrameElement || canScroll(each, 0, 0);
  return !!hit && lineage(hit).find(takesWheel) === scroller;
}

/** @param {Element} scroller */
function screenful(scroller) {
  return Math.round(Math.min(scroller.clientHeight, innerHeight) * 0.9);
}

/** @param {Element} scroller */
function markScroll(scroller) {
  /** @type {typeof scrolledFrom} */
  const mark = (scrolledFrom = {x: scroller.scrollLeft, y: scroller.scrollTop});
  if (HAS_SCRIPTS) addEventListener('wheel', event => (mark.wheel = event), {capture: true, passive: true, once: true, signal: AbortSignal.timeout(5000)});
}

/**
 * Whether the node is a surface, such as a map or an editor, that may do something of its own with the wheel.
 * @param {Node} node
 * @param {Element} scroller
 */
function takesWheelItself(node, scroller) {
  const isSurface = node instanceof Element && Math.min(sizeOf(node).width, sizeOf(node).height) >= 60 && !drawnElements(node).take(2000).some(each => canScroll(each, 0, 0));
  return isSurface && (node === scroller ? !canScroll(scroller, 0, 0) : pointsOn(node).length > 0 || (scroller === pageScroller() && fits(node, 'canvas, [role=application]')));
}

/**
 * The text around a match that is drawn in the container, if there is one.
 * @param {Element} scroller
 * @param {string} text
 */
async function lookForText(scroller, text) {
  await nextFrame();
  const wanted = squeeze(text);
  const textOf = (/** @type {Element} */ each) => squeeze(each.textContent);
  // "Row 15" is not what "Row 1" asks for.
  const pattern = new RegExp(`${/^\d/.test(wanted) ? '(?<!\\d)' : ''}${wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}${/\d$/.test(wanted) ? '(?!\\d)' : ''}`);
  const holders = [scroller, ...drawnElements(scroller)].filter(each => textOf(each).includes(wanted));
  const innermost = holders.filter((each, at) => !holders[at + 1] || !lineage(holders[at + 1]).includes(each));
  const found = (scrolledFrom.found = innermost.find(each => isPerceived(each) && pattern.test(shownTexts(each).join(' '))));
  const sight = `${scroller.scrollLeft} ${scroller.scrollTop} ${textOf(scroller).slice(-2000)}`;
  const hasChanged = scrolledFrom.sight !== (scrolledFrom.sight = sight);
  return {context: found ? shorten(shownTexts(found).join(' '), 100_000) : null, hasChanged};
}

function revealFoundText() {
  if (scrolledFrom.found && !bestPoint(scrolledFrom.found, 'hover')) bringTo(scrolledFrom.found, 'center');
}

/**
 * Waits until the scrolling is over.
 * @param {Element} scroller
 * @param {number} [deltaX]
 * @param {number} [deltaY]
 */
async function scrollPosition(scroller, deltaX = 0, deltaY = 0) {
  const read = () => {
    const [x, y] = [scroller.scrollLeft, scroller.scrollTop];
    const [maxX, maxY] = [scroller.scrollWidth - scroller.clientWidth, scroller.scrollHeight - scroller.clientHeight];
    return {x: Math.round(x), y: Math.round(y), maxX, maxY, moved: x !== scrolledFrom.x || y !== scrolledFrom.y};
  };
  let now = read();
  const hasRoom = (deltaY > 0 ? now.y < now.maxY : deltaY < 0 && now.y > 0) || (deltaX > 0 ? now.x < now.maxX : deltaX < 0 && now.x > 0);
  for (let frames = 0, still = 0; frames < 120 && still < (hasRoom && !now.moved && !scrolledFrom.wheel?.defaultPrevented ? 20 : 3); frames++) {
    await nextFrame();
    const before = now;
    now = read();
    still = before.x === now.x && before.y === now.y ? still + 1 : 0;
  }
  return {...now, wasHandled: !!scrolledFrom.wheel?.defaultPrevented, container: scroller === pageScroller() ? 'the page' : `<${selectorOf(scroller)}>`};
}

function scrollToTop() {
  scrollTo({top: 0, left: 0, behavior: 'instant'});
}

/**
 * @param {number} width
 * @param {number} height
 */
async function reachesSize(width, height) {
  const deadline = performance.now() + 700;
  while ((innerWidth !== width || innerHeight !== height) && performance.now() < deadline) await nextFrame();
  return innerWidth === width && innerHeight === height;
}
