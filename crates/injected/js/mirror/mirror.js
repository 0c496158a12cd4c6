/* Tells what has changed in the document since it last told, so that a copy outside stays the same as the page. */

import {flatChildren, shadowRootOf} from '../dom/flat-tree.js';
import {isConnected, isElement, isText, matches, tagOf} from '../dom/members.js';
import {ALL_CHANGES, HAS_SCRIPTS} from '../dom/timing.js';
import {treeOf} from '../dom/tree.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {liesAside} from './box-state.js';
import {contentOf} from './content.js';
import {idOf} from './ids.js';
import {hasLiveState, liveState} from './live-state.js';
import {LOOK, generatedText, lookOf} from './look.js';
import {bearsOnRules, currentRules, hasIndirectStyle, isSubject, mayBeConcealed, wantedSheets} from './rules.js';
import {Originals} from './svg-copies.js';

/** @import {Details} from './look.js' */
/** @import {RuleIndex} from './rules.js' */

/**
 * What was last told of an element.
 * @typedef {object} Reported
 * @property {Element | null} parent
 * @property {number} look
 * @property {number} hosting The flags that tell of its shadow root.
 * @property {Details | undefined} generated
 * @property {boolean} isVolatile Its look can change without a mutation at it or above it.
 * @property {boolean} isLive
 * @property {boolean} isSlide Its parent is shifted, and may have carried it out of sight.
 * @property {number} flags
 * @property {string} details
 * @property {string} [slotted] For a slot, its content.
 * @property {number} pass The last pass that read its look.
 */

/** After this many mutations that nobody asked about, reading the document anew is cheaper than following it. */
const MAX_PENDING_MUTATIONS = 20_000;
const MAY_HOST = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

/** @type {Mirror | undefined} */
export let mirror;
export let mirrorVersion = 0;

class Mirror {
  /** @type {WeakMap<Element, Reported>} */
  told = new WeakMap();
  /** @type {Set<Element>} Those whose attributes or children have changed. */
  edited = new Set();
  /** @type {Set<Element>} Those within which other rules may apply now. */
  restyled = new Set();
  /** @type {Set<Element>} Those that are read in every pass. */
  watched = new Set();
  /** @type {Set<Element>} Those that could get a shadow root, which is no mutation. */
  possibleHosts = new Set();
  /** @type {Set<Element>} */
  animated = new Set();
  originals = new Originals();
  /** @type {RuleIndex | null} */
  rules = null;
  observer = new MutationObserver(records => this.note(records));
  pending = 0;
  pass = 0;
  /** @type {unknown[]} */
  contents = [];
  /** @type {unknown[]} */
  states = [];
  /** @type {Element[]} The roots of what is new in this pass. */
  arrivals = [];
  /** @type {string[]} */
  revealedPasswords = [];

  /** @param {Node} root */
  observe(root) {
    if (HAS_SCRIPTS) this.observer.observe(root, {...ALL_CHANGES, attributeOldValue: true});
  }

  /** @param {MutationRecord[]} records */
  note(records) {
    if ((this.pending += records.length) > MAX_PENDING_MUTATIONS) return forgetMirror();
    for (const {type, target, addedNodes, attributeName, oldValue} of records) {
      const parent = type === 'characterData' ? target.parentNode : target;
      const element = parent instanceof ShadowRoot ? parent.host : parent;
      for (const node of addedNodes) if (isElement(node)) this.told.delete(node);
      if (!(element instanceof Element) || !this.told.has(element)) continue;
      this.edited.add(element);
      // Which summary comes first decides what a closed `<details>` shows, and its size whether a drawing is an icon.
      if (
        attributeName
          ? this.rules && bearsOnRules(this.rules, element, attributeName, oldValue)
          : tagOf(element) === 'details'
      )
        this.restyled.add(element);
      else if (!attributeName && element instanceof SVGElement) this.restyled.add(element.ownerSVGElement ?? element);
    }
  }

  /** Reads all that may have changed. Parents and children come in any order: a changed look is passed down. */
  update() {
    const [top, earlierRules] = [document.documentElement, this.rules];
    [this.contents, this.states, this.arrivals, this.pending] = [[], [], [], 0];
    this.pass++;
    this.revealedPasswords = fieldWatcher().revealedPasswords();
    this.rules = currentRules(earlierRules, document.getElementsByTagName('*').length);
    if (!top) return;
    for (const element of this.possibleHosts) {
      const isGone = !isConnected(element);
      if (!isGone && !shadowRootOf(element)) continue;
      this.possibleHosts.delete(element);
      if (!isGone) this.renew(element);
    }
    for (const copy of this.originals.staleCopies()) this.edited.add(copy);
    const earlierAnimated = this.animated;
    this.animated = new Set(
      document.getAnimations().flatMap(({effect}) => (effect instanceof KeyframeEffect && effect.target) || []),
    );
    const isCurrent = (/** @type {Element} */ element) => this.told.has(element) && isConnected(element);
    const edited = [...this.edited].filter(isCurrent);
    const isNew = !this.told.has(top);
    if (isNew) this.add(top, null);
    for (const element of edited) this.relist(element);
    for (const slot of [...this.watched]) if (slot instanceof HTMLSlotElement && isCurrent(slot)) this.relist(slot);

    const restyled = isNew || (this.rules && this.rules === earlierRules) ? this.restyled : [top];
    for (const element of restyled) if (isCurrent(element)) this.restyle(element, true);
    for (const element of [...edited, ...earlierAnimated, ...this.animated])
      if (isCurrent(element)) this.restyle(element, false);
    for (const element of this.watched) {
      const told = this.told.get(element);
      if (!told || !isCurrent(element)) this.watched.delete(element);
      else if (told.isVolatile) this.restyle(element, false);
      else if (told.pass !== this.pass) this.tellState(element, told);
    }
    this.edited.clear();
    this.restyled.clear();
  }

  /**
   * Has the next pass read the element and all within it as new.
   * @param {Element} element
   */
  renew(element) {
    const parent = this.told.get(element)?.parent;
    this.told.delete(element);
    if (parent) this.edited.add(parent);
  }

  /**
   * Tells an element and all within it.
   * @param {Element} top
   * @param {Element | null} parentOfTop
   */
  add(top, parentOfTop) {
    this.arrivals.push(top);
    /** @type {[Element, Element | null][]} */
    const left = [[top, parentOfTop]];
    for (let next; (next = left.pop());) {
      const [element, parent] = next;
      const root = shadowRootOf(element);
      const hosting = root ? LOOK.host | (root.mode === 'closed' ? LOOK.closedHost : 0) : 0;
      /** @type {Reported} */
      const told = {
        parent,
        hosting,
        look: 0,
        generated: undefined,
        isVolatile: false,
        isLive: false,
        isSlide: false,
        flags: -1,
        details: '',
        pass: 0,
      };
      this.told.set(element, told);
      if (root) this.observe(root);
      else if (MAY_HOST.test(tagOf(element))) this.possibleHosts.add(element);
      const children = flatChildren(element);
      const content = contentOf(element, children);
      if (tagOf(element) === 'slot') told.slotted = JSON.stringify(content);
      this.contents.push(content);
      this.readLook(element, told);
      for (const child of children.reverse()) if (isElement(child)) left.push([child, element]);
    }
  }

  /**
   * Tells an element's attributes and children again.
   * @param {Element} element
   */
  relist(element) {
    const [told, children] = [this.told.get(element), flatChildren(element)];
    const content = contentOf(element, children);
    const isSlot = element instanceof HTMLSlotElement;
    // A node comes and goes in a slot without being added to anything.
    if (
      !told ||
      (isSlot &&
        told.slotted === (told.slotted = JSON.stringify(content)) &&
        children.every(child => isText(child) || this.told.has(child)))
    )
      return;
    this.contents.push(content);
    for (const child of children)
      if (isElement(child) && (isSlot || this.told.get(child)?.parent !== element)) this.add(child, element);
  }

  /**
   * Reads an element's look again, and that of its descendants as far as it has changed.
   * @param {Element} top
   * @param {boolean} isThorough Whether to read all the descendants in any case.
   */
  restyle(top, isThorough) {
    /** @type {[Element, boolean][]} Each with whether its parent's look has changed. */
    const left = [[top, false]];
    for (let next; (next = left.pop());) {
      const [element, isAffected] = next;
      const told = this.told.get(element);
      if (!told) continue;
      const hasChanged = (isAffected || told.pass !== this.pass) && this.readLook(element, told);
      // Flex and grid reach through a parent that has no box.
      const reaches = hasChanged || (isAffected && !(told.look & (LOOK.block | LOOK.inlineBox | LOOK.unrendered)));
      if (!reaches && !(isThorough && !(told.look & LOOK.unrendered))) continue;
      for (const child of flatChildren(element)) if (isElement(child)) left.push([child, reaches]);
    }
  }

  /**
   * Gives whether the look has changed.
   * @param {Element} element
   * @param {Reported} told
   */
  readLook(element, told) {
    const {parent, look: earlier} = told;
    const above = (parent && this.told.get(parent)?.look) ?? 0;
    const isCutOff = !!(
      above & LOOK.unrendered ||
      (above & LOOK.hidesContent && !matches(element, 'details > summary:first-of-type'))
    );
    // The sheets of shadow trees are not indexed.
    const isScoped = !!told.hosting || (!!parent && tagOf(parent) === 'slot') || treeOf(element) !== document;
    const rules = isScoped ? null : this.rules;
    const isSuspect =
      !isCutOff &&
      (!rules || !!(above & LOOK.hidesText) || this.animated.has(element) || mayBeConcealed(rules, element));
    const copied =
      !isCutOff && tagOf(element) === 'use' && element instanceof SVGUseElement
        ? this.originals.wordsOf(element)
        : undefined;
    // A copy of a text stands apart, as the text does.
    const look = (told.look = isCutOff
      ? LOOK.unrendered
      : lookOf(element, isSuspect) | (copied?.before ? LOOK.block : 0));
    told.isSlide = !!(above & LOOK.displaced && look & (LOOK.block | LOOK.inlineBox));
    told.isVolatile =
      !isCutOff &&
      !!this.rules &&
      (!rules || isSuspect || hasIndirectStyle(element) || isSubject(rules.volatile, element));
    const mayGenerate =
      !(look & (LOOK.unrendered | LOOK.hidesContent)) && (!rules || isSubject(rules.generating, element));
    const [before, after] = mayGenerate ? [generatedText(element, '::before'), generatedText(element, '::after')] : [];
    told.generated = before || after ? {before, after} : copied;
    told.isLive = told.isSlide || hasLiveState(element, look);
    if (told.isVolatile || told.isLive || tagOf(element) === 'slot') this.watched.add(element);
    else this.watched.delete(element);
    told.pass = this.pass;
    this.tellState(element, told);
    return look !== earlier;
  }

  /**
   * @param {Element} element
   * @param {Reported} told
   */
  tellState(element, told) {
    const details = told.isLive ? {...told.generated} : told.generated;
    let flags = told.look | told.hosting;
    if (details && told.isLive) flags |= liveState(element, told.look, details, this.revealedPasswords);
    if (told.isSlide && liesAside(element)) flags |= LOOK.offScreen;
    flags >>>= 0;
    const text = details ? JSON.stringify(details) : '{}';
    if (flags === told.flags && text === told.details) return;
    // A custom element mostly makes its shadow root and adds its listeners when it is defined.
    if (flags & ~told.flags & LOOK.custom) this.arrivals.push(element);
    [told.flags, told.details] = [flags, text];
    this.states.push(text === '{}' ? [idOf(element), flags] : [idOf(element), flags, details]);
  }
}

/**
 * The `Update` of the outline crate, as JSON. It has the whole document unless the caller has the last version.
 * @param {number} version
 */
export function readChanges(version) {
  mirror?.note(mirror.observer.takeRecords());
  // Without scripts, no observer is told anything.
  if (version !== mirrorVersion || !HAS_SCRIPTS) forgetMirror();
  const isWhole = !mirror;
  const current = (mirror ??= new Mirror());
  if (isWhole) current.observe(document);
  mirrorVersion++;
  current.update();
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowRootOf(focused)?.activeElement);) focused = inner;
  const {contents, states, arrivals} = current;
  [current.contents, current.states, current.arrivals] = [[], [], []];
  const foreign = [...wantedSheets];
  wantedSheets.clear();
  return JSON.stringify({
    version: mirrorVersion,
    isWhole,
    document: idOf(document),
    top: document.documentElement ? idOf(document.documentElement) : 0,
    title: document.title.toWellFormed(),
    url: document.URL,
    base: document.baseURI,
    isEditable: document.designMode === 'on',
    focused:
      focused &&
      !(focused instanceof HTMLIFrameElement) &&
      (focused !== document.body || document.body.isContentEditable)
        ? idOf(focused)
        : 0,
    contents,
    states,
    arrivals: arrivals.map(idOf),
    wantedSheets: foreign,
  });
}

/** Lets go of every node. The next reading tells the whole document, under the same ids. */
export function forgetMirror() {
  mirror?.observer.disconnect();
  mirror = undefined;
}
