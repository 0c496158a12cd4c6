/* What the mirror holds of one element: its content, its look, and the state that no mutation announces. */

/** The flags of `Look` in the outline crate. */
const LOOK = {
  unrendered: 1 << 0,
  hidden: 1 << 1,
  block: 1 << 2,
  inlineBox: 1 << 3,
  hidesContent: 1 << 4,
  transparent: 1 << 5,
  pointer: 1 << 6,
  preformatted: 1 << 7,
  uppercase: 1 << 8,
  lowercase: 1 << 9,
  capitalized: 1 << 10,
  absolute: 1 << 11,
  fixed: 1 << 12,
  positioned: 1 << 13,
  clipsX: 1 << 14,
  clipsY: 1 << 15,
  arrangesChildren: 1 << 16,
  iconFont: 1 << 17,
  clippedAway: 1 << 18,
  collapsed: 1 << 19,
  offScreen: 1 << 20,
  empty: 1 << 21,
  checked: 1 << 22,
  mixed: 1 << 23,
  invalid: 1 << 24,
  password: 1 << 25,
  modal: 1 << 26,
  closedHost: 1 << 27,
  custom: 1 << 28,
  host: 1 << 29,
};

const UNLISTED_TAGS = new Set(['head', 'script', 'style', 'template', 'link', 'meta', 'defs', 'symbol', 'clipPath', 'mask', 'pattern', 'marker', 'metadata', 'tabscope-guide', ...(HAS_SCRIPTS ? ['noscript'] : [])]);
const LEAF_TAGS = new Set(['textarea', 'iframe', 'video', 'audio', 'object', 'input', 'img', 'progress', 'meter']);
const SHAPE_TAGS = new Set(['circle', 'ellipse', 'line', 'path', 'polygon', 'polyline', 'rect']);
const STATEFUL_TAGS = new Set(['input', 'textarea', 'option', 'select', 'progress', 'meter', 'label', 'dialog']);
const KEPT_ATTRIBUTE = /^(aria-|data-(icon|testid|tooltip)$|(accesskey|alt|class|colspan|contenteditable|disabled|draggable|href|id|inert|label|list|max|min|multiple|name|open|placeholder|readonly|required|role|scope|size|start|summary|tabindex|title|type|xlink:href)$)/;
const MAX_ATTRIBUTE_LENGTH = 2000;
const MAX_CLASS_LENGTH = 200;

/**
 * The closed shadow roots that the browser has pointed out, by their hosts.
 * @type {WeakMap<Element, ShadowRoot>}
 */
const closedRoots = new WeakMap();
/**
 * Elements that the browser has pointed out, as it does those with a listener.
 * @type {WeakSet<Element>}
 */
const pointedOut = new WeakSet();
/** @type {WeakMap<Node, number>} */
const nodeIds = new WeakMap();
let lastNodeId = 0;

/** @param {Node} node */
function idOf(node) {
  let id = nodeIds.get(node);
  if (!id) nodeIds.set(node, (id = ++lastNodeId));
  return id;
}

/**
 * A member of a node, past any field of a form that has its name.
 * @template {Node} N
 * @template {keyof N} K
 * @param {N} node
 * @param {K} key
 * @returns {N[K]}
 */
function memberOf(node, key) {
  return node instanceof HTMLFormElement ? /** @type {N[K]} */ (Reflect.get(HTMLFormElement.prototype, key, node)) : node[key];
}

/**
 * As `memberOf` for one member, and several times as fast.
 * @template {Node} N
 * @template {keyof N} K
 * @param {N} prototype
 * @param {K} key
 * @returns {(node: N) => N[K]}
 */
function getterOf(prototype, key) {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, key)?.get ?? (() => undefined));
}

const [tagOf, openRootOf] = [getterOf(Element.prototype, 'localName'), getterOf(Element.prototype, 'shadowRoot')];
const [firstChildOf, nextSiblingOf] = [getterOf(Node.prototype, 'firstChild'), getterOf(Node.prototype, 'nextSibling')];
const [typeOf, isConnected] = [getterOf(Node.prototype, 'nodeType'), getterOf(Node.prototype, 'isConnected')];

/** @type {(node: Node) => node is Element} */
const isElement = /** @returns {node is Element} */ node => typeOf(node) === 1;
/** @type {(node: Node) => node is Text} */
const isText = /** @returns {node is Text} */ node => typeOf(node) === 3 || typeOf(node) === 4;

/**
 * @param {Element} element
 * @param {string} name
 */
function attributeOf(element, name) {
  return Element.prototype.getAttribute.call(element, name);
}

/** @param {Element} element */
function rootOf(element) {
  return openRootOf(element) ?? closedRoots.get(element);
}

/**
 * The children as the page is drawn, across shadow roots and slots.
 * @param {Element} element
 * @returns {(Element | Text)[]}
 */
function drawnChildren(element) {
  const tag = tagOf(element);
  if (LEAF_TAGS.has(tag)) return [];
  const assigned = tag === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) return assigned.filter(isListed);
  const children = [];
  for (let child = firstChildOf(rootOf(element) ?? element); child; child = nextSiblingOf(child)) if (isListed(child)) children.push(child);
  return children;
}

/**
 * @param {Node} node
 * @returns {node is Element | Text}
 */
function isListed(node) {
  return isElement(node) ? !UNLISTED_TAGS.has(tagOf(node)) : isText(node);
}

/**
 * Its id, its tag, the names and values of its attributes, and for each child its id and any text.
 * @param {Element} element
 * @param {(Element | Text)[]} children
 */
function contentOf(element, children) {
  const attributes = [];
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    if (KEPT_ATTRIBUTE.test(name)) attributes.push([name.toWellFormed(), shorten(attributeOf(element, name) ?? '', name === 'class' ? MAX_CLASS_LENGTH : MAX_ATTRIBUTE_LENGTH)]);
  }
  const listed = children.map(child => (isText(child) ? [idOf(child), child.data.toWellFormed()] : [idOf(child)]));
  return [idOf(element), tagOf(element).toWellFormed(), attributes, listed];
}

/**
 * The flags that its computed style decides.
 * @param {Element} element
 */
function lookOf(element) {
  const tag = tagOf(element);
  const style = getComputedStyle(element);
  const {display} = style;
  if (display === 'none' || !display) return LOOK.unrendered;
  const {position, overflow, textTransform} = style;
  const isInline = display === 'inline' || display === 'contents' || display.startsWith('ruby');
  let look = isInline ? 0 : display.startsWith('inline') ? LOOK.inlineBox : LOOK.block;
  if (/flex|grid|box/.test(display)) look |= LOOK.arrangesChildren;
  if (style.visibility !== 'visible') look |= LOOK.hidden;
  if (style.opacity === '0' && display !== 'contents') look |= LOOK.transparent;
  if (style.cursor === 'pointer') look |= LOOK.pointer;
  if (style.whiteSpaceCollapse !== 'collapse') look |= LOOK.preformatted;
  if (textTransform !== 'none') look |= {uppercase: LOOK.uppercase, lowercase: LOOK.lowercase, capitalize: LOOK.capitalized}[textTransform] ?? 0;
  if (position !== 'static' && display !== 'contents') look |= LOOK.positioned | ({absolute: LOOK.absolute, fixed: LOOK.fixed}[position] ?? 0);
  if (look & (LOOK.absolute | LOOK.fixed) && /^rect\((\dpx, ){3}\dpx\)|inset\((50|100)%\)$/.test(style.clip + style.clipPath)) look |= LOOK.clippedAway;
  if (!isInline && style.contentVisibility === 'hidden') look |= LOOK.hidesContent;
  if (tag === 'details' && attributeOf(element, 'open') === null && getComputedStyle(element, '::details-content').contentVisibility !== 'visible') look |= LOOK.hidesContent;
  // The overflow of the root and the body is that of the viewport.
  if (overflow !== 'visible' && !isInline && !display.startsWith('table-') && element !== document.body && element !== document.documentElement) {
    look |= (overflow.startsWith('visible') ? 0 : LOOK.clipsX) | (overflow.endsWith('visible') ? 0 : LOOK.clipsY);
  }
  const word = firstChildOf(element);
  if (word && isText(word) && !word.nextSibling && /^\s*[a-z][a-z\d_]*\s*$/.test(word.data) && /^[^,]*(icon|symbols)/i.test(style.fontFamily)) look |= LOOK.iconFont;
  return look;
}

/**
 * The words that a style rule puts before or after the element.
 * @param {Element} element
 * @param {'::before' | '::after'} side
 */
function generatedText(element, side) {
  const style = getComputedStyle(element, side);
  const {content} = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible' || style.opacity === '0') return undefined;
  const tokens = [...content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^"])*?\)|"(?:\\.|[^"\\])*"|\//gs)].map(([token]) => token);
  // What follows a slash is the alternative for readers.
  const strings = tokens.slice(tokens.indexOf('/') + 1).filter(token => token.startsWith('"'));
  const text = strings.map(token => token.slice(1, -1).replace(/\\(?:[\da-f]{1,2} ?|(.))/gs, (_, letter) => letter ?? ' ')).join('');
  return /[^\s\p{Co}]/u.test(text) ? (style.display === 'inline' ? text : ` ${text} `).toWellFormed() : undefined;
}

/**
 * @typedef {object} Details
 * @property {string} [before]
 * @property {string} [after]
 * @property {string} [value]
 * @property {number} [control] The field of a label.
 * @property {number[]} [labelledBy]
 * @property {number[]} [describedBy]
 * @property {number} [top] Its place among siblings that are all placed by position.
 * @property {{colour: number[], x: number, y: number}} [shape]
 */

/**
 * Whether `liveState` can have something to say of the element.
 * @param {Element} element
 * @param {number} look
 */
function hasLiveState(element, look) {
  const tag = tagOf(element);
  if (STATEFUL_TAGS.has(tag) || tag.includes('-') || isMeasured(element, look)) return true;
  return attributeOf(element, 'aria-labelledby') !== null || attributeOf(element, 'aria-describedby') !== null;
}

/**
 * Whether its box decides if it, or what it holds, is seen.
 * @param {Element} element
 * @param {number} look
 */
function isMeasured(element, look) {
  if (look & LOOK.unrendered) return false;
  const tag = tagOf(element);
  if (SHAPE_TAGS.has(tag)) return isShapeOfItsOwn(element, look);
  const holdsSomething = tag === 'iframe' || firstChildOf(element) || rootOf(element);
  const matters = look & (LOOK.absolute | LOOK.fixed) || (holdsSomething ? look & (LOOK.clipsX | LOOK.clipsY) : look & LOOK.pointer || pointedOut.has(element));
  return !!matters && !(element instanceof SVGElement);
}

/**
 * Whether a shape may react by itself, rather than as a stroke of an icon.
 * @param {Element} shape
 * @param {number} look
 */
function isShapeOfItsOwn(shape, look) {
  const MAX_ICON_ELEMENTS = 4;
  const drawing = shape instanceof SVGElement ? shape.ownerSVGElement : null;
  if (!drawing || pointedOut.has(shape) || shape.hasAttribute('tabindex') || shape.hasAttribute('role')) return !!drawing;
  return !!(look & LOOK.pointer) && (drawing.getElementsByTagName('*').length > MAX_ICON_ELEMENTS || getComputedStyle(drawing).cursor !== 'pointer');
}

/**
 * Gives the flags that a script or the layout can change at any time, and adds to `details`.
 * @param {Element} element
 * @param {number} look
 * @param {Details} details
 * @param {string[]} revealedPasswords
 */
function liveState(element, look, details, revealedPasswords) {
  const tag = tagOf(element);
  const tree = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
  const named = (/** @type {string} */ name) => attributeOf(element, name)?.split(/\s+/).flatMap(id => tree.getElementById(id) ?? []).map(idOf);
  [details.labelledBy, details.describedBy] = [named('aria-labelledby'), named('aria-describedby')];
  let flags = isMeasured(element, look) ? boxState(element, look, details) : 0;
  if (tag.includes('-') && fits(element, ':defined')) flags |= LOOK.custom;
  if (!STATEFUL_TAGS.has(tag)) return flags;
  if (element instanceof HTMLLabelElement) details.control = element.control ? idOf(element.control) : undefined;
  if (element instanceof HTMLOptionElement && element.selected) flags |= LOOK.checked;
  if (element instanceof HTMLDialogElement && fits(element, ':modal')) flags |= LOOK.modal;
  if (element instanceof HTMLMeterElement || (element instanceof HTMLProgressElement && element.position >= 0)) details.value = String(element.value);
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement)) return flags;
  // A required field that is still empty is no mistake yet.
  if (element.willValidate && !element.validity.valid && !element.validity.valueMissing) flags |= LOOK.invalid;
  if (!(element instanceof HTMLSelectElement)) return flags | fieldState(element, details, revealedPasswords);
  details.value = element.value.toWellFormed();
  return flags;
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Details} details
 * @param {string[]} revealedPasswords
 */
function fieldState(field, details, revealedPasswords) {
  const {type, value} = field;
  if (field instanceof HTMLInputElement && (type === 'checkbox' || type === 'radio')) {
    return (field.checked ? LOOK.checked : 0) | (type === 'checkbox' && field.indeterminate ? LOOK.mixed : 0);
  }
  if (field instanceof HTMLInputElement && type === 'file') {
    details.value = [...(field.files ?? [])].map(file => file.name).join(', ').toWellFormed();
    return 0;
  }
  if (!value || type === 'hidden') return 0;
  if (fieldWatcher().isPassword(field)) fieldWatcher().report(field);
  else if (!revealedPasswords.includes(value)) details.value = value.toWellFormed();
  return details.value ? 0 : LOOK.password;
}

/**
 * @param {Element} element
 * @param {number} look
 * @param {Details} details
 */
function boxState(element, look, details) {
  const box = Element.prototype.getBoundingClientRect.call(element);
  if (element instanceof SVGElement) return shapeState(element, box, details);
  let flags = box.width && box.height ? 0 : LOOK.empty;
  if (look & (LOOK.clipsX | LOOK.clipsY)) {
    const smallest = Math.min(look & LOOK.clipsX ? memberOf(element, 'clientWidth') : Infinity, look & LOOK.clipsY ? memberOf(element, 'clientHeight') : Infinity);
    if (smallest <= 1) flags |= smallest ? LOOK.clippedAway : LOOK.collapsed;
  }
  if (!(look & (LOOK.absolute | LOOK.fixed)) || !(element instanceof HTMLElement)) return flags;
  const isScaledAway = flags & LOOK.empty && memberOf(element, 'offsetWidth') && memberOf(element, 'offsetHeight');
  if (isScaledAway || (!(flags & LOOK.empty) && isOutOfReach(element, box, look))) flags |= LOOK.offScreen;
  const parent = memberOf(element, 'parentElement');
  const kind = (/** @type {Element | null} */ each) => each && `${tagOf(each)} ${attributeOf(each, 'class')?.split(' ', 1)[0] ?? ''}`;
  if (parent && [memberOf(element, 'previousElementSibling'), memberOf(element, 'nextElementSibling')].map(kind).includes(kind(element))) {
    details.top = Math.round(box.top - Element.prototype.getBoundingClientRect.call(parent).top + memberOf(parent, 'scrollTop'));
  }
  return flags;
}

/**
 * Whether the box lies where no scrolling leads.
 * @param {HTMLElement} element
 * @param {DOMRect} box
 * @param {number} look
 */
function isOutOfReach(element, box, look) {
  const isBefore = box.right <= 0 || box.bottom <= 0;
  if (look & LOOK.fixed && !memberOf(element, 'offsetParent')) return innerWidth > 0 && (isBefore || box.left >= innerWidth || box.top >= innerHeight);
  if (!isBefore) return false;
  const around = lineage(element).slice(1);
  const scrolled = (/** @type {'scrollLeft' | 'scrollTop'} */ side) => around.reduce((sum, each) => sum + memberOf(each, side), 0);
  // Where text runs from the right, scrolling leads to the left.
  const reach = getComputedStyle(element).direction === 'rtl' ? Math.max(...around.map(each => each.scrollWidth - each.clientWidth)) : 0;
  return box.right + scrolled('scrollLeft') + reach <= 0 || box.bottom + scrolled('scrollTop') <= 0;
}

/**
 * Notes the colour of a shape and the place of its middle in the drawing, unless that is only an icon.
 * @param {SVGElement} shape
 * @param {DOMRect} box
 * @param {Details} details
 */
function shapeState(shape, box, details) {
  const MAX_ICON_SIDE = 64;
  const drawing = shape.ownerSVGElement?.getBoundingClientRect();
  if (drawing && Math.max(drawing.width, drawing.height) > MAX_ICON_SIDE) {
    const {fill, stroke} = getComputedStyle(shape);
    const colour = /^rgba?\((\d+), (\d+), (\d+)/.exec(fill === 'none' ? stroke : fill)?.slice(1).map(Number) ?? [];
    details.shape = {colour, x: Math.round(box.x + box.width / 2 - drawing.x), y: Math.round(box.y + box.height / 2 - drawing.y)};
  }
  return box.width || box.height ? 0 : LOOK.empty;
}
