/* What makes a page scroll sideways. */

import {areaOf, sharedArea} from '../base/geometry.js';
import {REPLACED_TAGS} from '../dom/kinds.js';
import {tagOf} from '../dom/members.js';
import {isScrolling} from '../dom/styles.js';
import {isPlacedByScript, isPopup} from './layers.js';
import {holdsPart, partsUpFrom} from './overlap.js';
import {beforeResizing} from './resizing.js';
import {MAX_EXPLAINED} from './scene.js';

/** @import {Cause} from './causes.js' */
/** @import {Clipper, Fault, LayoutBox} from './scene.js' */

/**
 * @param {LayoutBox[]} scene
 * @returns {Fault[]}
 */
export function findOverflow(scene) {
  const page = scene[0].within;
  if (!page || window !== top) return [];
  const isPane = (/** @type {Clipper} */ {edges, y}) =>
    isScrolling(y) && sharedArea(edges, page.edges) >= 0.5 * areaOf(page.edges);
  // An app's main pane that was given only `overflow-y` scrolls sideways too, whether or not that was meant.
  const panes = scene.flatMap(part =>
    part.parent && part.within?.part === part && isPane(part.within) ? part.within : [],
  );
  return [page, ...panes].filter(it => isScrolling(it.x)).flatMap(scroller => overflowOf(scene, scroller));
}

/**
 * @param {LayoutBox[]} scene
 * @param {Clipper} scroller
 * @returns {Fault[]}
 */
function overflowOf(scene, scroller) {
  const view = scroller.part.parent ? scroller.part.element : (document.scrollingElement ?? scroller.part.element);
  const total = view.scrollWidth - view.clientWidth;
  if (total <= 1) return [];
  const isBackwards = getComputedStyle(scroller.part.parent ? view : (document.body ?? view)).direction === 'rtl';
  /** @param {{left: number, right: number}} box */
  const excessOf = ({left, right}) =>
    isBackwards
      ? scroller.edges.left - left - view.scrollLeft
      : right + view.scrollLeft - scroller.edges.left - view.clientWidth;
  /** @param {Clipper | null} clipper */
  const reaches = clipper => {
    while (clipper && clipper !== scroller && clipper.x === 'visible') clipper = clipper.outer;
    return clipper === scroller;
  };
  const sticksOut = (/** @type {LayoutBox | null} */ part) =>
    !!part && part.box.height > 0 && excessOf(part.box) > 1 && reaches(part.around);
  const boxedParent = (/** @type {LayoutBox} */ part) =>
    partsUpFrom(part).find(it => it !== part && it.style.display !== 'contents') ?? null;
  const inside = scene.slice(scroller.part.order, scroller.part.last + 1);
  const furthestIn = (/** @type {LayoutBox} */ part) =>
    scene
      .slice(part.order, part.last + 1)
      .filter(sticksOut)
      .reduce((most, it) => Math.max(most, excessOf(it.box)), 0);
  const found = inside
    .filter(part => sticksOut(part) && !sticksOut(boxedParent(part)))
    .map(part => ({part, excess: furthestIn(part), isText: false}));
  // Text, and what a style rule adds, sticks out without a box of its own.
  const spills = inside.filter(
    part => reaches(part.within) && !sticksOut(part) && part.element.scrollWidth > part.element.clientWidth + 1,
  );
  for (const [at, part] of spills.entries()) {
    const {scrollWidth} = part.element;
    const excess = excessOf({left: part.box.right - scrollWidth, right: part.box.left + scrollWidth});
    const isDeepest =
      !(spills[at + 1] && holdsPart(part, spills[at + 1])) && !found.some(it => holdsPart(part, it.part));
    if (excess > 1 && isDeepest) found.push({part, excess, isText: true});
  }
  // A popup that was opened at another width has merely stayed where it was.
  const isLeftBehind = (/** @type {LayoutBox} */ part) =>
    innerWidth !== (beforeResizing?.width ?? innerWidth) && isPlacedByScript(part) && isPopup(scene, part);
  return found
    .filter(it => !isLeftBehind(it.part))
    .sort((a, b) => b.excess - a.excess)
    .slice(0, MAX_EXPLAINED)
    .map(({part, excess, isText}) => {
      const causes = isText ? [whyNotWrapped(part)] : whyWide(scene, part, boxedParent(part));
      const subject = holdsPart(part, scene.find(it => it.element === causes[0].culprit) ?? scene[0])
        ? causes[0].culprit
        : part.element;
      return {
        kind: 'overflow',
        subject,
        pixels: Math.min(excess, total),
        causes,
        pane: scroller.part.parent ? view : undefined,
      };
    });
}

/**
 * @param {LayoutBox} part
 * @returns {Cause}
 */
function whyNotWrapped({element, texts}) {
  return texts.length || element.textContent?.trim()
    ? {kind: 'unbroken', culprit: element, properties: ['white-space', 'text-wrap', 'overflow-wrap', 'word-break']}
    : {kind: 'wide', culprit: element, properties: ['width', 'padding', 'margin']};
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
 * @param {LayoutBox} part
 */
function widthProperties({element, box, parent}) {
  const fixes = (/** @type {string} */ property) => givenLength(element, property) >= box.width * 0.7;
  const property =
    ['min-width', 'width', 'flex-basis'].find(fixes) ?? (REPLACED_TAGS.has(tagOf(element)) ? 'width' : undefined);
  return property
    ? [property, ...(property !== 'min-width' && parent?.style.display.endsWith('flex') ? ['flex-shrink'] : [])]
    : [];
}

/**
 * @param {LayoutBox[]} scene
 * @param {LayoutBox} part
 * @param {LayoutBox | null} parent
 * @returns {Cause[]}
 */
function whyWide(scene, part, parent) {
  const {element, style, box} = part;
  /** @type {(kind: string, of: LayoutBox, properties: string[]) => Cause} */
  const cause = (kind, of, properties) => ({kind, culprit: of.element, properties});
  if (
    part.position === 'absolute' ||
    style.transform !== 'none' ||
    style.translate !== 'none' ||
    (part.position === 'relative' && parseFloat(style.left))
  ) {
    return [cause('placed', part, ['left', 'right', 'transform', 'translate', 'width', 'min-width'])];
  }
  const layout = parent?.style.display ?? '';
  const columns =
    parent &&
    layout.endsWith('grid') &&
    /px/.test(String(parent.element.computedStyleMap().get('grid-template-columns')).replace(/\b0px/g, ''));
  const isInRow =
    columns ||
    (layout.endsWith('flex') && parent?.style.flexDirection.startsWith('row')) ||
    (style.display.startsWith('inline') && parent?.style.textWrapMode === 'nowrap');
  const fitsAlone = !!parent && box.width <= parent.box.width;
  const own = widthProperties(part);
  if (parent && isInRow && (fitsAlone || (columns && !own.length))) {
    return [
      cause('crowded', parent, ['grid-template-columns', 'display', 'flex-wrap', 'white-space']),
      ...(own.length ? [cause('wide', part, own)] : []),
    ];
  }
  const margins = [
    parseFloat(style.marginLeft) && 'margin-left',
    parseFloat(style.marginRight) < 0 && 'margin-right',
  ].filter(it => typeof it === 'string');
  if (own.length || (margins.length && (fitsAlone || parseFloat(style.marginRight) < 0)))
    return [cause('wide', part, [...own, ...margins, ...(own.length ? [] : ['width'])])];
  // A table grows with its content, whatever width it is given.
  const hasShare = !style.display.endsWith('table') && /%/.test(String(element.computedStyleMap().get('width')));
  if (hasShare)
    return [
      cause('wide', part, [
        'width',
        ...(style.boxSizing === 'content-box' ? ['padding', 'border-width', 'box-sizing'] : []),
      ]),
    ];
  // In a grid or a column, one item widens all the others.
  const scope = parent && /flex|grid/.test(layout) && !isInRow ? parent : part;
  const content = scene
    .slice(scope.order + 1, Math.min(scope.last + 1, scope.order + 2000))
    .filter(it => it.box.width >= box.width * 0.5);
  const rigid = content.find(it => widthProperties(it).length);
  if (rigid) return [cause('wide', rigid, widthProperties(rigid))];
  return [
    whyNotWrapped(
      content.find(it => it.texts.length && it.style.textWrapMode === 'nowrap') ??
        scene.slice(part.order, part.last + 1).find(it => it.texts.length && it.style.textWrapMode === 'nowrap') ??
        part,
    ),
  ];
}
