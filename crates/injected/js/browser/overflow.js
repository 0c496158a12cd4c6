/* What makes a page scroll sideways, and which text is cut off. */

/**
 * @param {Drawn[]} scene
 * @returns {Fault[]}
 */
function findOverflow(scene) {
  const page = scene[0].within;
  if (!page || window !== top) return [];
  const isPane = (/** @type {Clipper} */ {edges, y}) => isScrolling(y) && areaOf(intersection(edges, page.edges)) >= 0.5 * areaOf(page.edges);
  // An app's main pane that was given only `overflow-y` scrolls sideways too, whether or not that was meant.
  const panes = scene.flatMap(part => (part.parent && part.within?.part === part && isPane(part.within) ? part.within : []));
  return [page, ...panes].filter(it => isScrolling(it.x)).flatMap(scroller => overflowOf(scene, scroller));
}

/**
 * @param {Drawn[]} scene
 * @param {Clipper} scroller
 * @returns {Fault[]}
 */
function overflowOf(scene, scroller) {
  const view = scroller.part.parent ? scroller.part.element : (document.scrollingElement ?? scroller.part.element);
  const total = view.scrollWidth - view.clientWidth;
  if (total <= 1) return [];
  const isBackwards = getComputedStyle(scroller.part.parent ? view : (document.body ?? view)).direction === 'rtl';
  /** @param {{left: number, right: number}} box */
  const excessOf = ({left, right}) => (isBackwards ? scroller.edges.left - left - view.scrollLeft : right + view.scrollLeft - scroller.edges.left - view.clientWidth);
  /** @param {Clipper | null} clipper */
  const reaches = clipper => {
    while (clipper && clipper !== scroller && clipper.x === 'visible') clipper = clipper.outer;
    return clipper === scroller;
  };
  const sticksOut = (/** @type {Drawn | null} */ part) => !!part && part.box.height > 0 && excessOf(part.box) > 1 && reaches(part.around);
  const boxedParent = (/** @type {Drawn} */ part) => partsUpFrom(part, () => false).find(it => it !== part && it.style.display !== 'contents') ?? null;
  const inside = scene.slice(scroller.part.order, scroller.part.last + 1);
  const furthestIn = (/** @type {Drawn} */ part) => scene.slice(part.order, part.last + 1).filter(sticksOut).reduce((most, it) => Math.max(most, excessOf(it.box)), 0);
  const found = inside.filter(part => sticksOut(part) && !sticksOut(boxedParent(part))).map(part => ({part, excess: furthestIn(part), isText: false}));
  // Text, and what a style rule adds, sticks out without a box of its own.
  const spills = inside.filter(part => reaches(part.within) && !sticksOut(part) && part.element.scrollWidth > part.element.clientWidth + 1);
  for (const [at, part] of spills.entries()) {
    const {scrollWidth} = part.element;
    const excess = excessOf({left: part.box.right - scrollWidth, right: part.box.left + scrollWidth});
    const isDeepest = !(spills[at + 1] && holdsPart(part, spills[at + 1])) && !found.some(it => holdsPart(part, it.part));
    if (excess > 1 && isDeepest) found.push({part, excess, isText: true});
  }
  // A popup that was opened at another width has merely stayed where it was.
  const isLeftBehind = (/** @type {Drawn} */ part) => innerWidth !== (beforeResizing?.width ?? innerWidth) && isPlacedByScript(part) && isPopup(scene, part);
  return found.filter(it => !isLeftBehind(it.part)).sort((a, b) => b.excess - a.excess).slice(0, MAX_EXPLAINED).map(({part, excess, isText}) => {
    const causes = isText ? [whyUnbroken(part)] : whyWide(scene, part, boxedParent(part));
    const subject = holdsPart(part, scene.find(it => it.element === causes[0].culprit) ?? scene[0]) ? causes[0].culprit : part.element;
    return {kind: 'overflow', subject, pixels: Math.min(excess, total), causes, pane: scroller.part.parent ? view : undefined};
  });
}

/**
 * @param {Drawn} part
 * @returns {Hindrance}
 */
function whyUnbroken({element, texts}) {
  return texts.length || element.textContent?.trim() ? {kind: 'unbroken', culprit: element, properties: ['white-space', 'text-wrap', 'overflow-wrap', 'word-break']} : {kind: 'wide', culprit: element, properties: ['width', 'padding', 'margin']};
}

/**
 * The size that the style gives it, in pixels. 0 if that depends on its content or its parent.
 * @param {Element} element
 * @param {string} property
 */
function givenLength(element, property) {
  const value = element.computedStyleMap().get(property);
  return value instanceof CSSUnitValue && value.unit === 'px' ? value.value : 0;
}

/**
 * The properties that fix its width, if any do.
 * @param {Drawn} part
 */
function widthProperties({element, box, parent}) {
  const fixes = (/** @type {string} */ property) => givenLength(element, property) >= box.width * 0.7;
  const property = ['min-width', 'width', 'flex-basis'].find(fixes) ?? (REPLACED_TAGS.has(tagOf(element)) ? 'width' : undefined);
  return property ? [property, ...(property !== 'min-width' && parent?.style.display.endsWith('flex') ? ['flex-shrink'] : [])] : [];
}

/**
 * @param {Drawn[]} scene
 * @param {Drawn} part
 * @param {Drawn | null} parent
 * @returns {Hindrance[]}
 */
function whyWide(scene, part, parent) {
  const {element, style, box} = part;
  /** @type {(kind: string, of: Drawn, properties: string[]) => Hindrance} */
  const cause = (kind, of, properties) => ({kind, culprit: of.element, properties});
  if (part.position === 'absolute' || style.transform !== 'none' || style.translate !== 'none' || (part.position === 'relative' && parseFloat(style.left))) {
    return [cause('placed', part, ['left', 'right', 'transform', 'translate', 'width', 'min-width'])];
  }
  const layout = parent?.style.display ?? '';
  const columns = parent && layout.endsWith('grid') && /px/.test(String(parent.element.computedStyleMap().get('grid-template-columns')).replace(/\b0px/g, ''));
  const isInRow = columns || (layout.endsWith('flex') && parent?.style.flexDirection.startsWith('row')) || (style.display.startsWith('inline') && parent?.style.textWrapMode === 'nowrap');
  const fitsAlone = !!parent && box.width <= parent.box.width;
  const own = widthProperties(part);
  if (parent && isInRow && (fitsAlone || (columns && !own.length))) {
    return [cause('crowded', parent, ['grid-template-columns', 'display', 'flex-wrap', 'white-space']), ...(own.length ? [cause('wide', part, own)] : [])];
  }
  const margins = [parseFloat(style.marginLeft) && 'margin-left', parseFloat(style.marginRight) < 0 && 'margin-right'].filter(it => typeof it === 'string');
  if (own.length || (margins.length && (fitsAlone || parseFloat(style.marginRight) < 0))) return [cause('wide', part, [...own, ...margins, ...(own.length ? [] : ['width'])])];
  // A table grows with its content, whatever width it is given.
  const hasShare = !style.display.endsWith('table') && /%/.test(String(element.computedStyleMap().get('width')));
  if (hasShare) return [cause('wide', part, ['width', ...(style.boxSizing === 'content-box' ? ['padding', 'border-width', 'box-sizing'] : [])])];
  // In a grid or a column, one item widens all the others.
  const scope = parent && /flex|grid/.test(layout) && !isInRow ? parent : part;
  const content = scene.slice(scope.order + 1, Math.min(scope.last + 1, scope.order + 2000)).filter(it => it.box.width >= box.width * 0.5);
  const rigid = content.find(it => widthProperties(it).length);
  if (rigid) return [cause('wide', rigid, widthProperties(rigid))];
  return [whyUnbroken(content.find(it => it.texts.length && it.style.textWrapMode === 'nowrap') ?? scene.slice(part.order, part.last + 1).find(it => it.texts.length && it.style.textWrapMode === 'nowrap') ?? part)];
}

/**
 * Text of which a part shows and a part is cut off. What is hidden whole, as a slide or a folded panel is, is no fault.
 * @param {Drawn[]} scene
 * @returns {Fault[]}
 */
function findClippedText(scene) {
  /** @type {Map<Clipper, boolean>} */
  const deliberate = new Map();
  return scene.flatMap(part => {
    const cut = part.texts.length && part.isSeen && mayBeCut(part) ? cutOf(part) : null;
    if (!cut || opacityOf(part.style.color) === 0) return [];
    const {clipper, pixels, isSideways} = cut;
    if (!deliberate.has(clipper)) deliberate.set(clipper, clipsOnPurpose(scene, clipper, isSideways));
    const between = partsUpFrom(part, it => it === clipper.part);
    const isMoved = between.some(it => isShifted(it) && !(isSideways && isCentred(it))) && !between.some(isOpenMenu);
    if (deliberate.get(clipper) || isMoved) return [];
    const culprit = clipper.part.parent ? clipper.part.element : viewportStyleSource();
    const pinned = clipper === scene[0].withinFixed ? partsUpFrom(part, () => false).find(it => it.position === 'fixed') : undefined;
    const size = isSideways ? ['width', 'max-width', 'flex-basis'] : ['height', 'max-height'];
    const causes = pinned ? [{kind: 'placed', culprit: pinned.element, properties: ['position', ...size, 'min-width']}] : [{kind: 'clipped', culprit, properties: [...size, isSideways ? 'overflow-x' : 'overflow-y', ...(isSideways ? ['white-space'] : [])]}];
    return {kind: isSideways ? 'clippedAcross' : 'clippedDown', subject: part.element, pixels, causes};
  });
}

/**
 * Measuring lines is slow, and most text lies in a box that nothing cuts.
 * @param {Drawn} part
 */
function mayBeCut({element, box, within}) {
  const content = {left: box.left, top: box.top, right: Math.max(box.right, box.left + element.scrollWidth), bottom: Math.max(box.bottom, box.top + element.scrollHeight)};
  const left = remainderOf(content, within, true);
  return left.left > content.left + 1 || left.right < content.right - 1 || left.top > content.top + 1 || left.bottom < content.bottom - 1;
}

/**
 * The nearest box that cuts its text without saying so by an ellipsis.
 * @param {Drawn} part
 */
function cutOf(part) {
  const size = parseFloat(part.style.fontSize);
  /** @type {Edges[]} */
  let lines = textLinesOf(part);
  if (!lines.some(line => areaOf(remainderOf(line, part.within, true)) > size * 2)) return null;
  for (let [clipper, isFreeX, isFreeY] = [part.within, false, false]; clipper; clipper = clipper.outer) {
    const {edges, x, y, part: {style}} = clipper;
    isFreeX ||= isScrolling(x);
    isFreeY ||= isScrolling(y);
    const [cutsX, cutsY] = [!isFreeX && x !== 'visible', !isFreeY && y !== 'visible'];
    const most = (/** @type {(line: Edges) => number} */ measure) => lines.reduce((all, line) => Math.max(all, measure(line)), 0);
    const across = cutsX ? most(line => Math.max(line.right - edges.right, edges.left - line.left)) : 0;
    const down = cutsY ? most(line => Math.max(line.bottom - edges.bottom, edges.top - line.top)) : 0;
    const hasEllipsis = style.textOverflow !== 'clip' && !/flex|grid/.test(style.display);
    if (across > Math.max(3, size * 0.3) && !hasEllipsis) return {clipper, pixels: across, isSideways: true};
    // A line's box is higher than its letters.
    if (down > size * 0.45 && style.webkitLineClamp === 'none') return {clipper, pixels: down, isSideways: false};
    const own = clipper;
    lines = lines.map(line => cutBy(line, own, cutsX, cutsY)).filter(areaOf);
  }
  return null;
}

/**
 * A transform puts a menu in its place, and does not move it on.
 * @param {Drawn} part
 */
function isOpenMenu({element, position}) {
  const before = memberOf(element, 'previousElementSibling');
  return position === 'absolute' && (fits(element, '[role=menu], [role=listbox]') || (!!before && fits(before, '[aria-expanded=true]')));
}

/**
 * Whether its transform only takes back half of its width, as that of a dialog at `left: 50%` does.
 * @param {Drawn} part
 */
function isCentred({element, position, style, box}) {
  const shift = new DOMMatrix(style.transform).e + (style.translate.startsWith('-50%') ? -box.width / 2 : 0);
  return position === 'fixed' && Math.abs(shift + box.width / 2) < 1 && element.getAnimations().length === 0;
}

/** @param {Drawn} part */
function isPlacedByScript({element, position}) {
  return position !== 'static' && position !== 'fixed' && /\b(left|top|inset):/.test(attributeOf(element, 'style') ?? '');
}

/**
 * Whether a script or an animation moves it, as it does a carousel's track, a ticker, a map or an editor's lines.
 * @param {Drawn} part
 */
function isShifted(part) {
  const MAX_PANELS = 8;
  const {element, style, parent} = part;
  // A script lays out a few panels so that they fit. Many, or one that begins outside, are content that it moves.
  const isMoved = isPlacedByScript(part) && (parseFloat(style.left) < 0 || parseFloat(style.top) < 0 || (parent?.element.childElementCount ?? 0) > MAX_PANELS);
  const isTrack = element.childElementCount > 1 && /transform|translate|left/.test(style.transitionProperty + style.willChange);
  return isMoved || isTrack || style.transform !== 'none' || style.translate !== 'none' || element.getAnimations().length > 0;
}

/**
 * Whether the box fades its content out, is scrolled by a script, or has a control that opens it.
 * @param {Drawn[]} scene
 * @param {Clipper} clipper
 * @param {boolean} isSideways
 */
function clipsOnPurpose(scene, clipper, isSideways) {
  const {element, style, parent, order, last} = clipper.part;
  // A page that is kept from scrolling has a dialog open.
  if (!parent) return clipper !== scene[0].withinFixed && scene.some(it => it.position === 'fixed' && isBackdrop(it));
  const near = [...scene.slice(order, Math.min(last + 1, order + 50)), ...scene.slice(Math.max(parent.order, last - 10), Math.min(parent.last + 1, last + 10))];
  const isFade = (/** @type {CSSStyleDeclaration} */ it) => it.position === 'absolute' && it.backgroundImage.includes('gradient');
  const fades = style.maskImage !== 'none' || isFade(getComputedStyle(element, '::after')) || isFade(getComputedStyle(element, '::before')) || near.some(it => isFade(it.style));
  const scrolls = element.scrollLeft !== 0 || element.scrollTop !== 0 || near.some(it => /scroll-?(bar|rail|thumb|button)|carousel/i.test(`${attributeOf(it.element, 'class')} ${attributeOf(it.element, 'role')} ${attributeOf(it.element, 'aria-roledescription')}`));
  const isOpener = (/** @type {Drawn} */ it) => !holdsPart(clipper.part, it) && fits(it.element, CONTROLS) && ((!isSideways && fits(it.element, '[aria-expanded=false]:not([aria-haspopup])')) || /^((read|show|see|view) )?(more|all)\W*$|^expand/i.test(squeeze(it.element.textContent)));
  return fades || scrolls || near.some(isOpener) || element.getAnimations().length > 0 || tagOf(element) === 'marquee';
}
