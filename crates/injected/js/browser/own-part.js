/* Which part of an element is its own, and which belongs to the items and controls within it. */

const CHOICES = '[role=menuitem], [role=menuitemcheckbox], [role=menuitemradio], [role=treeitem], [role=option], [role=tab]';
/** Each is a kind of item that can hold others of its kind. */
const NESTING_KINDS = [CHOICES, 'li, [role=listitem]', 'tr, [role=row]', 'article, [role=article], [role=comment]', 'details'];
const PRESSABLE = `${CONTROLS}, ${CHOICES}, [role=radio], [role=switch]`;

/**
 * Whether `inner` is an item of the same kind as `outer`, as those of a submenu are.
 * @param {Element} outer
 * @param {Element} inner
 */
function isNestedItem(outer, inner) {
  return NESTING_KINDS.some(kind => fits(outer, kind) && fits(inner, kind));
}

/**
 * For an item that shows nested items: the boxes of its own label, or else of its own icons. Nothing for other nodes.
 * @param {Node} node
 */
function labelBoxes(node) {
  const MAX_NODES = 300;
  if (!(node instanceof Element) || !NESTING_KINDS.some(kind => fits(node, kind))) return [];
  /** @type {[Node[], Node[]]} */
  const [texts, icons] = [[], []];
  let hasNested = false;
  const left = drawnChildren(node).reverse();
  for (let count = 0, each; count < MAX_NODES && (each = left.pop()); count++) {
    if (!isElement(each)) {
      if (each.data.trim()) texts.push(each);
    } else if (isNestedItem(node, each)) {
      hasNested ||= isShown(each);
    } else {
      const children = drawnChildren(each).slice(0, MAX_NODES);
      if (!children.length) icons.push(each);
      left.push(...children.reverse());
    }
  }
  return hasNested ? [...texts, ...icons].filter(isShown).flatMap(boxesOf) : [];
}

/**
 * The item or control that a press at the point would work in the node's place. A control that is the only one in the
 * node, or that is part of an item or a field, stands for it.
 * @param {Node} node
 * @param {Point} point
 */
function rivalAt(node, point) {
  const [own] = lineage(node);
  const path = lineage(hitAt(node, point));
  const inner = path.slice(0, Math.max(0, path.indexOf(own)));
  const nested = inner.find(each => isNestedItem(own, each));
  if (nested || node !== own || fits(own, `${PRESSABLE}, ${TYPED_FIELDS}, label, [draggable=true], ${NESTING_KINDS.join()}`)) return nested;
  const control = inner.findLast(each => fits(each, PRESSABLE));
  const isOther = (/** @type {Element} */ each) => fits(each, PRESSABLE) && !lineage(each).some(around => around === control) && isShown(each);
  return control && drawnElements(own).take(2000).some(isOther) ? control : undefined;
}

/**
 * What a control says, if that is short. The text of a row or a card may grow and shrink with the pointer.
 * @param {Node} node
 */
function captionOf(node) {
  const MAX_LENGTH = 100;
  const control = lineage(node).slice(0, node instanceof Text ? 3 : 1).find(each => fits(each, PRESSABLE));
  if (!control || (control.textContent?.length ?? 0) > 10 * MAX_LENGTH) return '';
  const isInputButton = control instanceof HTMLInputElement && ['button', 'submit'].includes(control.type);
  const caption = squeeze(control.ariaLabel ?? (isInputButton ? control.value : shownTexts(control, each => isNestedItem(control, each)).join(' ')));
  return caption.length > MAX_LENGTH ? '' : caption;
}

/**
 * Says so if the node now has other words in place of some that it had. A count or an added tooltip makes no difference.
 * @param {Node} node
 * @param {string} earlier
 */
function relabelling(node, earlier) {
  const now = earlier && captionOf(node);
  const [had, has] = [earlier, now].map(text => new Set(text.toLowerCase().match(/\p{L}+/gu)));
  if (had.isSubsetOf(has) || has.isSubsetOf(had)) return undefined;
  return `When the pointer came, ${JSON.stringify(earlier)} became ${JSON.stringify(now)}, so it was not pressed. Look again, and name the element that you mean.`;
}
