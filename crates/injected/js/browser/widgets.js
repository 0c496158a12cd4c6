/* A field as a person sees it: the box around it that draws its value, and the parts that share one value with it. */

const TYPED_FIELDS = 'input, textarea, select, [role=textbox], [role=searchbox], [role=combobox], [role=slider], [role=spinbutton]';
const MAX_WIDGET_LEVELS = 5;

/** @param {Element} element */
function sizeOf(element) {
  return Element.prototype.getBoundingClientRect.call(element);
}

/**
 * The elements below one, as they are drawn.
 * @param {Element} top
 * @returns {Generator<Element>}
 */
function* drawnElements(top) {
  const left = drawnChildren(top).reverse();
  for (let node; (node = left.pop()); ) {
    if (!isElement(node)) continue;
    yield node;
    for (const child of drawnChildren(node).reverse()) left.push(child);
  }
}

/**
 * Whether a person can see it: it is rendered, and no box around it is transparent or clips it away.
 * @param {Element} element
 */
function isPerceived(element) {
  const clipsAway = (/** @type {Element} */ each) => {
    const {overflow, display, position} = getComputedStyle(each);
    const isBox = !['inline', 'contents'].includes(display) && each !== document.body && each !== document.documentElement;
    return position === 'fixed' && each.clientWidth > 1 && each.clientHeight > 1 ? 'stop' : overflow !== 'visible' && isBox && (each.clientWidth <= 1 || each.clientHeight <= 1);
  };
  return isShown(element) && lineage(element).values().map(clipsAway).find(Boolean) !== true && boxesOf(element).some(box => box.right + scrollX > 0);
}

/**
 * The runs of text that show within an element.
 * @param {Element} top
 * @param {(element: Element) => boolean} [isLeftOut]
 */
function shownTexts(top, isLeftOut) {
  /** @type {string[]} */
  const texts = [];
  /** @param {Element} element */
  const collect = element => {
    const {display, visibility} = getComputedStyle(element);
    if (display === 'none' || (element !== top && isLeftOut?.(element))) return;
    const isApart = !['inline', 'contents'].includes(display) || tagOf(element) === 'br';
    if (isApart) texts.push('');
    for (const child of drawnChildren(element)) {
      if (isElement(child)) collect(child);
      else if (visibility === 'visible') texts.push((texts.pop() ?? '') + child.data);
    }
    if (isApart) texts.push('');
  };
  collect(top);
  return texts.map(text => squeeze(text.replace(/[\p{Co}\u200b]/gu, ''))).filter(Boolean);
}

/**
 * Whether it only takes the keys for an editor, a terminal or the like that draws the text itself.
 * @param {Element} field
 */
function isHelper(field) {
  if (Reflect.get(field, 'editContext')) return true;
  if (!fits(field, 'textarea, [role=textbox]:not(input)') || !field.checkVisibility()) return false;
  const {width, height} = sizeOf(field);
  return width <= 2 || height <= 2 || getComputedStyle(field).opacity === '0' || !isPerceived(field);
}

/**
 * The outermost box that holds this field alone and is no larger than one widget. For a helper, the first box around it
 * that shows.
 * @param {Element} field
 */
function widgetOf(field) {
  const MAX_HEIGHT = 90;
  const around = lineage(field).slice(1).filter(each => each !== document.body && each !== document.documentElement);
  const hasSize = (/** @type {Element} */ each) => sizeOf(each).width > 20 && sizeOf(each).height > 10;
  if (isHelper(field)) return (hasSize(field) && isPerceived(field) && !fits(field, 'textarea') ? field : around.find(hasSize)) ?? field;
  const isOther = (/** @type {Element} */ each) => each !== field && fits(each, TYPED_FIELDS) && !around.includes(each) && !fits(each, '[aria-hidden=true], [hidden]') && isShown(each);
  let widget = field;
  for (const each of around.filter(each => getComputedStyle(each).display !== 'contents').slice(0, MAX_WIDGET_LEVELS)) {
    if (sizeOf(each).height > Math.max(MAX_HEIGHT, sizeOf(field).height * 1.5) || drawnElements(each).take(300).some(isOther)) break;
    widget = each;
  }
  return widget;
}

/**
 * Whether `hit` is a part of the field's own widget, such as its thumb, its placeholder or the text drawn over it.
 * @param {Element} field
 * @param {Element} hit
 */
function isOwnPart(field, hit) {
  if (!fits(field, TYPED_FIELDS)) return false;
  const [path, own] = [lineage(hit), lineage(field)];
  const between = path.slice(0, path.findIndex(each => own.includes(each)));
  return path.includes(widgetOf(field)) && !between.some(each => fits(each, CONTROLS) || getComputedStyle(each).position === 'fixed');
}

/**
 * The boxes of a code that is entered one character to a box, from this one on.
 * @param {Element} field
 */
function codeBoxes(field) {
  const MAX_WIDTH = 90;
  const isBox = (/** @type {Element} */ each) =>
    each instanceof HTMLInputElement && ['text', 'tel', 'number', 'password'].includes(each.type) && (each.maxLength === 1 || each.size === 1 || sizeOf(each).width <= MAX_WIDTH);
  if (!isBox(field)) return [];
  for (const group of lineage(field).slice(1, MAX_WIDGET_LEVELS)) {
    const fields = [...drawnElements(group).take(300)].filter(each => fits(each, FIELDS) && !fits(each, '[aria-hidden=true]') && isPerceived(each));
    const isInRow = (/** @type {Element} */ each) => isBox(each) && Math.abs(sizeOf(each).top - sizeOf(field).top) < 4;
    if (fields.length >= 3) return fields.every(isInRow) && fields.includes(field) && isOneCode(/** @type {HTMLInputElement[]} */ (fields)) ? /** @type {HTMLInputElement[]} */ (fields.slice(fields.indexOf(field))) : [];
  }
  return [];
}

/**
 * Rather than small fields of their own, such as a width, a height and a depth.
 * @param {HTMLInputElement[]} boxes
 */
function isOneCode(boxes) {
  if (boxes.every(box => box.maxLength === 1 || box.autocomplete === 'one-time-code')) return true;
  const labels = boxes.map(box => (box.ariaLabel ?? box.labels?.[0]?.textContent ?? box.placeholder).replace(/\d/g, ''));
  return boxes.length >= 4 && new Set(labels).size === 1 && boxes.every(box => box.maxLength <= 1 && box.type !== 'number' && box.value.length <= 1 && sizeOf(box).width <= sizeOf(box).height * 1.5);
}

/**
 * The parts of a date or a time that is entered part by part.
 * @param {Element} group
 */
function segmentsOf(group) {
  const segments = [...drawnElements(group).take(300)].filter(each => fits(each, '[role=spinbutton]') && isShown(each));
  return segments.length > 1 && sizeOf(group).height < 120 ? segments : [];
}

/**
 * What to type into each segment, or nothing if the value does not fit them.
 * @param {Element[]} segments
 * @param {string} value
 */
function segmentValues(segments, value) {
  const parts = [...(value.replace(/(?<=\d)T(?=\d)/, ' ').match(/\d+|\p{L}+/gu) ?? [])];
  const limit = (/** @type {Element} */ each) => Number(each.ariaValueMax ?? NaN);
  if (/^\d{4}-\d\d?-\d\d?/.test(value.trim())) {
    const [year, month, day] = parts.splice(0, 3);
    const date = segments.slice(0, 3).map(each => (limit(each) > 31 ? year : limit(each) > 12 ? day : limit(each) === 12 ? month : undefined));
    if (date.includes(undefined)) return undefined;
    parts.unshift(.../** @type {string[]} */ (date));
  }
  // A time on the 24-hour clock, for a field with AM and PM.
  const hour = segments.length - parts.length === 1 ? (parts.length > 3 ? 3 : 0) : -1;
  if (hour >= 0 && /^\D+$/.test(segments.at(-1)?.textContent ?? '') && parts.length > hour + 1) {
    parts.push(Number(parts[hour]) < 12 ? 'AM' : 'PM');
    parts[hour] = String(Number(parts[hour]) % 12 || 12);
  }
  return parts.length === segments.length ? parts.map((part, at) => keysFor(segments[at], part)) : undefined;
}

/**
 * With leading zeros, so that the segment knows that the number is complete.
 * @param {Element} segment
 * @param {string} value
 */
function keysFor(segment, value) {
  const digits = segment.ariaValueMax?.length === 2 ? 2 : 0;
  return /^\d+$/.test(value.trim()) ? value.trim().padStart(digits, '0') : value.trim();
}

/**
 * Whether a slider or a spin button shows this value.
 * @param {Element} range
 * @param {string} value
 */
function showsValue(range, value) {
  const texts = [range.ariaValueText, range instanceof HTMLInputElement ? range.value : range.textContent].map(text => squeeze(text).toLowerCase());
  const isNumber = value.trim() !== '' && Number.isFinite(Number(value));
  return isNumber ? [range.ariaValueNow, texts[1]].some(each => each && Number(each) === Number(value)) : texts.includes(squeeze(value).toLowerCase());
}

/**
 * The fields that share a value with this one.
 * @param {Element} field
 * @param {number} index
 */
function partAt(field, index) {
  const boxes = codeBoxes(field);
  return (boxes.length ? boxes : segmentsOf(field))[index];
}

/** @param {Element} range */
function rangeOf(range) {
  const [now, min, max] = [range.ariaValueNow, range.ariaValueMin, range.ariaValueMax].map(text => (text ? Number(text) : null));
  return {now, min, max, isVertical: range.ariaOrientation === 'vertical', isSlider: fits(range, '[role=slider]')};
}

/**
 * Once a framework has had its turn to draw it.
 * @param {Element} range
 * @param {number | null} before
 */
async function valueAfterKey(range, before) {
  for (let frames = 0; frames < 3 && rangeOf(range).now === before; frames++) await nextFrame();
  return rangeOf(range).now;
}
