/* Finds out which code wrote to the DOM. An observer is asked for its records after each call and assignment. */

import {budget} from './budget.js';
import {ELEMENT_NODE, attributeOf, nodeLabel, nodeTypeOf, objectClass, parentOf} from './classes.js';
import {behindProxies, withoutInsertions, wrapNative} from './disguises.js';
import {NativeWeakMap, apply, bareList, findText, prototypeNamed, uncurried, weakGet, weakSet} from './natives.js';
import {ENTRY, put, putText, stream} from './stream.js';

/**
 * The writes that one piece of code made. A call of 0 is none of the app's, and a site of 0 is not known.
 * @typedef {{order: number, call: number, site: number}} Writer
 */
/** @typedef {{node: Node, part: string, writer?: Writer}} Write */

const MAX_WRITERS = 3000;
const MAX_NAMED_WRITES = 3;
const MAX_ADDED_NODES = 2000;
const MAX_SEARCHED_ELEMENTS = 300;
const ENTERED_PARTS = ['value', 'checked', 'selectedIndex'];
const EVERYTHING = {subtree: true, childList: true, attributes: true, characterData: true};

/**
 * By element, and then by the part of it that was written.
 * @type {WeakMap<Node, Record<string, Writer>>}
 */
const lastWriters = new NativeWeakMap();
/** @type {Write[]} */
let unclaimed = bareList();
let lastOrder = 0;
/** @type {(message: string) => void} */
let tell = () => {};

const takeRecords = uncurried(prototypeNamed('MutationObserver')?.takeRecords);
const observe = uncurried(prototypeNamed('MutationObserver')?.observe);

const writeObserver = globalThis.document && new MutationObserver(onUnclaimedRecords);

/** @param {MutationRecord[]} records */
function onUnclaimedRecords(records) {
  // What the parser adds is no write.
  if (records[0].target.ownerDocument?.readyState !== 'loading' && records[0].target !== document) addRecords(records);
  claimWrites(0, 0);
}

/**
 * @param {Node} node
 * @param {string} part
 * @returns {Write} It gets its writer with the next claim.
 */
export function addWrite(node, part) {
  return (unclaimed[unclaimed.length] = {node, part, writer: undefined});
}

/** @param {MutationRecord[]} records */
function addRecords(records) {
  for (let at = 0; at < records.length; at++) {
    const {type, target, attributeName} = records[at];
    if (type !== 'childList') {
      addWrite(attributeName ? target : (parentOf(target) ?? target), attributeName ?? 'text');
      continue;
    }
    const {addedNodes, removedNodes} = records[at];
    const first = addedNodes[0] ?? removedNodes[0];
    addWrite(target, addedNodes.length <= 1 && first && nodeTypeOf(first) !== ELEMENT_NODE ? 'text' : 'children');
    for (let each = 0; each < addedNodes.length && each < MAX_ADDED_NODES; each++)
      if (nodeTypeOf(addedNodes[each]) === ELEMENT_NODE) addElement(/** @type {Element} */ (addedNodes[each]));
  }
}

/** @param {Element} element */
function addElement(element) {
  addWrite(element, '');
  // The hash of a script may come from anywhere, and tabscope must know it before the script arrives.
  const hashes = attributeOf(element, 'integrity');
  if (hashes) tell(`integrity ${hashes}`);
}

/**
 * Gives all writes since the last claim to this code.
 * @param {number} call
 * @param {number} site
 */
export function claimWrites(call, site) {
  if (!writeObserver) return;
  const records = takeRecords(writeObserver);
  if (records.length) addRecords(records);
  if (!unclaimed.length) return;
  const writes = unclaimed;
  unclaimed = bareList();
  const writer = {order: ++lastOrder, call, site};
  let room = budget.writes++ < MAX_WRITERS ? MAX_NAMED_WRITES : 0;
  for (let at = 0; at < writes.length; at++) {
    const {node, part} = writes[at];
    writes[at].writer = writer;
    let parts = weakGet(lastWriters, node);
    if (!parts) weakSet(lastWriters, node, (parts = {__proto__: null}));
    const isRepeat = parts[part] === writer;
    parts[part] = writer;
    if (isRepeat || !part || room-- <= 0) continue;
    stream.novelties++;
    put(site * 8 + ENTRY.write);
    put(call);
    put(writer.order);
    putText(nodeLabel(node));
    putText(part);
  }
}

/**
 * @param {unknown} value
 * @returns {value is Node}
 */
export function isObservedNode(value) {
  if (!writeObserver || typeof value !== 'object' || !value || behindProxies(value) !== value) return false;
  return objectClass(value).builtIn === 'Node';
}

/**
 * What a person enters is no mutation, and takes the place of what code has set.
 * @param {Event} event
 */
function onInput(event) {
  const field = event.composedPath()[0];
  const parts = isObservedNode(field) && weakGet(lastWriters, field);
  for (let at = 0; parts && at < ENTERED_PARTS.length; at++)
    if (parts[ENTERED_PARTS[at]]) addWrite(field, ENTERED_PARTS[at]);
  claimWrites(0, 0);
}

/**
 * @param {typeof globalThis} realm
 * @param {(message: string) => void} send
 * @param {() => boolean} isAppIdle Whether none of the app's calls is running.
 */
export function observeWrites(realm, send, isAppIdle) {
  if (!writeObserver) return;
  tell = send;
  realm.addEventListener('input', event => isAppIdle() && onInput(event), true);
  observe(writeObserver, realm.document, EVERYTHING);
  wrapNative(realm.Element.prototype, 'attachShadow', {
    apply(target, self, args) {
      const root = apply(target, self, args);
      observe(writeObserver, root, EVERYTHING);
      return root;
    },
  });
}

/**
 * Puts the text of an inline script back, as a framework may compare it with what it would render.
 * @param {Document} owner
 * @param {number} site The first of that script.
 */
export function restoreScript(owner, site) {
  const scripts = owner.currentScript ? [owner.currentScript] : owner.scripts;
  for (let at = 0; at < scripts.length; at++) {
    if (findText(scripts[at].textContent, `.s(${site});`) < 0) continue;
    const code = withoutInsertions(scripts[at].textContent);
    // A text node's data is no sink of Trusted Types.
    scripts[at].normalize();
    /** @type {Text} */ (scripts[at].firstChild).data = code;
  }
  takeRecords(writeObserver);
}

/**
 * The last write of each part of an element and of those within it, and the write that put it in the document. The
 * part of that one is empty.
 * @param {Element} element
 */
export function lastWritesOf(element) {
  claimWrites(0, 0);
  /** @type {(Writer & {element: string, part: string, place: string})[]} */
  const found = [];
  const add = (/** @type {Node} */ node, /** @type {string} */ place) => {
    for (const [part, writer] of Object.entries(weakGet(lastWriters, node) ?? {}))
      if (place !== 'around' || !part) found.push({...writer, element: nodeLabel(node), part, place});
  };
  add(element, 'itself');
  const within = element.querySelectorAll('*');
  for (let at = 0; at < within.length && at < MAX_SEARCHED_ELEMENTS; at++) add(within[at], 'within');
  for (let each = element.parentNode; each; each = each.parentNode ?? Reflect.get(each, 'host')) add(each, 'around');
  return found.sort((a, b) => b.order - a.order);
}
