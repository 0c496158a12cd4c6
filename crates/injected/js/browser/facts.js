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
  hidesText: 1 << 30,
  displaced: 1 << 31,
};

const UNLISTED_TAGS = new Set(['head', 'script', 'style', 'template', 'link', 'meta', 'defs', 'symbol', 'clipPath', 'mask', 'pattern', 'marker', 'metadata', 'tabscope-guide', ...(HAS_SCRIPTS ? ['noscript'] : [])]);
const LEAF_TAGS = new Set(['textarea', 'iframe', 'video', 'audio', 'object', 'input', 'img', 'progress', 'meter']);
const SHAPE_TAGS = new Set(['circle', 'ellipse', 'line', 'path', 'polygon', 'polyline', 'rect']);
const STATEFUL_TAGS = new Set(['input', 'textarea', 'option', 'select', 'progress', 'meter', 'label', 'dialog', 'video', 'audio']);
const KEPT_ATTRIBUTE = /^(aria-|data-(icon|testid|tooltip)$|(accesskey|alt|class|colspan|contenteditable|controls|disabled|draggable|href|id|inert|label|list|max|min|multiple|name|open|placeholder|readonly|required|reversed|role|rowspan|scope|size|start|summary|tabindex|title|type|xlink:href|xlink:title)$)/;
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
    if (KEPT_ATTRIBUTE.test(name) || (name === 'value' && tagOf(element) === 'li')) attributes.push([name.toWellFormed(), shorten(attributeOf(element, name) ?? '', name === 'class' ? MAX_CLASS_LENGTH : MAX_ATTRIBUTE_LENGTH)]);
  }
  const listed = children.map(child => (isText(child) ? [idOf(child), child.data.toWellFormed()] : [idOf(child)]));
  return [idOf(element), tagOf(element).toWellFormed(), attributes, listed];
}

/**
 * The flags that its computed style decides.
 * @param {Element} element
 * @param {boolean} mayBeConcealed Whether to read the properties that seldom hide anything.
 */
function lookOf(element, mayBeConcealed) {
  const tag = tagOf(element);
  const style = getComputedStyle(element);
  const {display} = style;
  // A part of an image map is drawn by the image.
  if (tag === 'area') return boxesOf(element).length ? LOOK.inlineBox : LOOK.unrendered;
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
  if (isIconWord(element, style)) look |= LOOK.iconFont;
  return mayBeConcealed && display !== 'contents' ? look | concealment(element, style, look) : look;
}

/**
 * Whether the element's one word is drawn as a picture.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isIconWord(element, style) {
  const word = firstChildOf(element);
  if (!word || !isText(word) || word.nextSibling || !/^\s*[a-z][a-z\d_]*\s*$/.test(word.data)) return false;
  const parent = /^[^,]*(\b[Ii]con|Icons|[Ss]ymbols)/.test(style.fontFamily) && drawnParent(element);
  return parent instanceof Element && getComputedStyle(parent).fontFamily !== style.fontFamily;
}

/**
 * The rarer ways to hide an element or its text.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {number} look
 */
function concealment(element, style, look) {
  const FAR = -999;
  let flags = style.fontSize === '0px' || parseFloat(style.textIndent) <= FAR ? LOOK.hidesText : 0;
  if (style.filter.includes('opacity(0)')) flags |= LOOK.transparent;
  if (/^(inset\((50|100)%\)|circle\(0(px|%)[ )])/.test(style.clipPath)) flags |= LOOK.clippedAway;
  const isShifted = style.position === 'relative' && Math.min(parseFloat(style.left), parseFloat(style.top)) <= FAR;
  const isTransformed = look & (LOOK.block | LOOK.inlineBox) && [style.transform, style.translate, style.scale].some(value => value !== 'none');
  return element instanceof HTMLElement && (isShifted || isTransformed) ? flags | LOOK.displaced : flags;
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
 * @property {string} [copiedTitle] For an SVG `<use>`, the title of its original.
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
 * Gives the flags that a script or the layout can change at any time, and adds to `details`.
 * @param {Element} element
 * @param {number} look
 * @param {Details} details
 * @param {string[]} revealedPasswords
 */
function liveState(element, look, details, revealedPasswords) {
  const tag = tagOf(element);
  const tree = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
  /** @type {(name: string, property: string) => number[] | undefined} */
  const named = (name, property) => {
    const ids = attributeOf(element, name);
    // A script that gives the elements themselves leaves the attribute empty.
    return (ids === '' ? Reflect.get(element, property) : ids?.split(/\s+/).flatMap(id => tree.getElementById(id) ?? []))?.map(idOf);
  };
  [details.labelledBy, details.describedBy] = [named('aria-labelledby', 'ariaLabelledByElements'), named('aria-describedby', 'ariaDescribedByElements')];
  let flags = isMeasured(element, look) ? boxState(element, look, details) : 0;
  if (tag.includes('-') && fits(element, ':defined')) flags |= LOOK.custom;
  if (!STATEFUL_TAGS.has(tag)) return flags;
  if (element instanceof HTMLLabelElement) details.control = element.control ? idOf(element.control) : undefined;
  if (element instanceof HTMLOptionElement && element.selected) flags |= LOOK.checked;
  if (element instanceof HTMLDialogElement && fits(element, ':modal')) flags |= LOOK.modal;
  if (element instanceof HTMLMediaElement && element.controls) details.value = element.paused ? 'paused' : 'playing';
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
