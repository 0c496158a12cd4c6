/* Backdrops and popups, which cover the page on purpose. */

import {areaOf, centerOf, sharedArea} from '../base/geometry.js';
import {deepElementAt} from '../dom/hit-test.js';
import {REPLACED_TAGS, TARGETS} from '../dom/kinds.js';
import {attributeOf, matches, memberOf, tagOf} from '../dom/members.js';
import {isOutOfFlow, opacityOf} from '../dom/styles.js';
import {contains} from '../dom/tree.js';
import {layoutViewport} from '../dom/viewport.js';

/** @import {LayoutBox} from './scene.js' */

const POPUPS =
  'dialog, :popover-open, details[open] > :not(summary), [aria-modal=true], [aria-live], [aria-busy=true], [role=menu], [role=listbox], [role=dialog], [role=alertdialog], [role=tooltip], [role=alert], [role=status], [role=progressbar]';

/**
 * Whether it is a layer over the whole viewport.
 * @param {LayoutBox} part
 */
export function isBackdrop({position, box, isSeen, element}) {
  const view = layoutViewport();
  return (
    isSeen && (matches(element, ':modal') || (isOutOfFlow(position) && sharedArea(box, view) >= 0.8 * areaOf(view)))
  );
}

/**
 * Whether a backdrop has something to show, in it or on top of it. Otherwise it was left behind, or its dialog is
 * under it.
 * @param {LayoutBox[]} scene
 * @param {LayoutBox} backdrop
 */
function showsSomething(scene, backdrop) {
  const isOnTop = (/** @type {LayoutBox} */ {element, box}) => {
    const {x, y} = centerOf(box);
    const hit = deepElementAt(x, y);
    return (
      !!hit &&
      (contains(element, hit) ||
        (hit !== backdrop.element && contains(hit, element) && !contains(hit, backdrop.element)))
    );
  };
  const isContent = (/** @type {LayoutBox} */ it) =>
    it.isSeen &&
    areaOf(it.box) > 0 &&
    (it.texts.length > 0 || REPLACED_TAGS.has(tagOf(it.element)) || matches(it.element, `${TARGETS}, ${POPUPS}`));
  const isInView = (/** @type {LayoutBox} */ {box}) => box.bottom > 0 && box.top < innerHeight;
  // A dialog's place is mostly the end of the document.
  const elsewhere = () => scene.filter(it => isInView(it) && isContent(it)).slice(-300);
  return (
    scene.slice(backdrop.order, backdrop.last + 1).some(isContent) ||
    backdrop.element.getAnimations({subtree: true}).length > 0 ||
    elsewhere().some(isOnTop)
  );
}

/**
 * Whether it floats over the page for a while, as a menu, a tip, a toast or a drawer does.
 * @param {LayoutBox[]} scene
 * @param {LayoutBox} layer
 */
export function isPopup(scene, layer) {
  const {element, style, position, box, parent} = layer;
  const inside = scene.slice(layer.order, Math.min(layer.last + 1, layer.order + 200));
  if ((!isOutOfFlow(position) && !matches(element, 'dialog, [role=dialog]')) || !parent || layer.isFaded) return false;
  if (isBackdrop(layer)) return showsSomething(scene, layer);
  if (inside.some(it => matches(it.element, POPUPS)) || matches(parent.element, POPUPS)) return true;
  const opener = element.id
    ? document.querySelector(
        `[aria-expanded=true][aria-controls~="${CSS.escape(element.id)}"], [aria-describedby~="${CSS.escape(element.id)}"]`,
      )
    : null;
  const before = memberOf(element, 'previousElementSibling');
  const hangsOut = sharedArea(box, parent.box) < 0.3 * areaOf(box);
  const hasTrigger =
    !!before &&
    (matches(before, TARGETS) || !!before.querySelector('[aria-expanded=true]')) &&
    hangsOut &&
    !matches(element, TARGETS) &&
    !!element.textContent?.trim();
  const items = inside.filter(it => it !== layer && matches(it.element, `${TARGETS}, li`)).length;
  const isBar = position === 'fixed' && box.width >= 0.9 * innerWidth && box.height < 0.4 * innerHeight;
  // A drawer slides, casts a shadow or has a backdrop.
  const isSidebar =
    position === 'fixed' &&
    box.height >= 0.8 * innerHeight &&
    style.boxShadow === 'none' &&
    style.transform === 'none' &&
    style.transitionDuration === '0s' &&
    !scene.some(it => it.position === 'fixed' && isBackdrop(it));
  const isPanel =
    !isBar &&
    !isSidebar &&
    (items >= 2 || (position === 'fixed' && style.boxShadow !== 'none' && !matches(element, TARGETS)));
  const opacity = opacityOf(style.backgroundColor) * Number(style.opacity);
  const isVeil = opacity > 0 && opacity < 0.95 && sharedArea(box, parent.box) > 0.9 * areaOf(parent.box);
  return !!opener || hasTrigger || isPanel || isVeil;
}

/** @param {LayoutBox} part */
export function isPlacedByScript({element, position}) {
  return (
    position !== 'static' && position !== 'fixed' && /\b(left|top|inset):/.test(attributeOf(element, 'style') ?? '')
  );
}
