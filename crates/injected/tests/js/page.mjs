// A document for the modules that need one. It must be imported before them.
//
// Nothing is laid out: an element's style is its `style` attribute over the initial values, and its box is its
// `data-box`, as "left top width height".
import {createRequire} from 'node:module';

const {JSDOM} = createRequire(new URL('../../../../lint/', import.meta.url))('jsdom');
const {window} = new JSDOM('<!doctype html><body>', {url: 'https://app.example/'});

const INITIAL_STYLE = {
  backdropFilter: 'none',
  borderBottomWidth: '0px',
  boxShadow: 'none',
  clip: 'auto',
  clipPath: 'none',
  contain: 'none',
  content: 'none',
  contentVisibility: 'visible',
  filter: 'none',
  opacity: '1',
  overflow: 'visible',
  perspective: 'none',
  position: 'static',
  rotate: 'none',
  scale: 'none',
  transform: 'none',
  translate: 'none',
  willChange: 'auto',
};
const INLINE_TAGS = ['a', 'b', 'br', 'code', 'i', 'img', 'label', 'span'];
const DEFAULT_BOX = '0 0 200 20';

/** A computed style, from declarations such as `overflow: hidden; position: fixed`. */
export function styleOf(declarations, defaults = {display: 'block', visibility: 'visible'}) {
  const style = {...INITIAL_STYLE, ...defaults, getPropertyValue: name => style[camelCase(name)] ?? ''};
  for (const [, name, value] of declarations.matchAll(/([\w-]+): *([^;]+)/g)) style[camelCase(name)] = value;
  const [x, y = x] = style.overflow.split(' ');
  return Object.assign(style, {overflowX: x, overflowY: y});
}

function camelCase(name) {
  return name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
}

function parentOf(element) {
  return element.assignedSlot ?? element.parentElement ?? element.parentNode?.host;
}

function getComputedStyle(element, pseudoElement) {
  if (pseudoElement) return styleOf('');
  const display = element.hidden ? 'none' : INLINE_TAGS.includes(element.localName) ? 'inline' : 'block';
  const visibility = parentOf(element) ? getComputedStyle(parentOf(element)).visibility : 'visible';
  return styleOf(element.getAttribute('style') ?? '', {display, visibility});
}

function isLaidOut(element) {
  return (
    !element || (element.isConnected && getComputedStyle(element).display !== 'none' && isLaidOut(parentOf(element)))
  );
}

function rectsOf(element) {
  if (!isLaidOut(element) || getComputedStyle(element).display === 'contents') return [];
  return [new window.DOMRect(...(element.getAttribute('data-box') ?? DEFAULT_BOX).split(' ').map(Number))];
}

function rectOf(element) {
  return rectsOf(element)[0] ?? new window.DOMRect();
}

function define(prototype, getters) {
  for (const [key, get] of Object.entries(getters)) {
    Object.defineProperty(prototype, key, {
      get() {
        return get(this);
      },
    });
  }
}

Object.assign(window.Element.prototype, {
  getClientRects() {
    return rectsOf(this);
  },
  getBoundingClientRect() {
    return rectOf(this);
  },
  checkVisibility() {
    return rectsOf(this).length > 0;
  },
});
define(window.Element.prototype, {
  clientWidth: element => rectOf(element).width,
  clientHeight: element => rectOf(element).height,
});
define(window.HTMLElement.prototype, {
  innerText: element => element.textContent,
  isContentEditable: element => !!element.closest('[contenteditable]'),
});
window.Range.prototype.getClientRects = function () {
  const node = this.startContainer;
  return node instanceof window.Text ? rectsOf(node.parentElement) : [...node.children].flatMap(rectsOf);
};
window.Document.prototype.elementFromPoint = () => null;

const CLASSES =
  /^(HTML\w*Element|SVGElement|Element|Node|Text|Document|ShadowRoot|DOMRect|Event|CustomEvent|KeyboardEvent)$/;
for (const name of Object.getOwnPropertyNames(window)) if (CLASSES.test(name)) globalThis[name] = window[name];
Object.assign(globalThis, {
  window,
  document: window.document,
  addEventListener: window.addEventListener.bind(window),
  getComputedStyle,
  matchMedia: () => ({matches: false}),
  requestAnimationFrame: setImmediate,
  CSS: {escape: name => name.replace(/[^\w-]/g, '\\$&'), supports: () => true},
  innerWidth: 800,
  innerHeight: 600,
  scrollX: 0,
  visualViewport: null,
});

/** Makes this the page's content. Gives the element with the attribute `it`, or else the first. */
export function show(html) {
  window.document.body.removeAttribute('style');
  window.document.body.innerHTML = html;
  return window.document.querySelector('[it]') ?? window.document.body.firstElementChild;
}
