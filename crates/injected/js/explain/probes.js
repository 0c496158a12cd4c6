/* Reports updates, renders and writes to the DOM while steps run, and then leaves nothing behind. */

import {ADAPTERS, inspectionOf} from './inspect.js';
import {reactRoots} from './react.js';
import {ancestry, changesOf, leavesOf, own, tagLabel} from './values.js';
import {instancesIn} from './vue.js';
import {recordWrites} from './writes.js';

/**
 * In one step. Most renders are those of libraries, which only the server can tell.
 * @type {Record<string, number>}
 */
const MAX_NOTES = {update: 60, render: 200, plainRender: 150, write: 60, watchedWrite: 30, rejected: 20};
/** The inner ones may be a library's. */
const MAX_OWNERS = 12;
const MAX_PAUSES_PER_STEP = 8;
/** In case the server dies before it can stop them. */
const MAX_LIFE_MS = 610_000;

export class Probes {
  /** @type {(() => void)[]} */
  undo = [];
  /** @type {unknown[]} */
  kept = [];
  /** @type {WeakSet<object>} */
  known = new WeakSet();
  /** @type {Record<string, number>} */
  counts = {};
  lastUpdate = 0;
  hasFailed = false;
  /** @type {Map<object, Stateful & {leaves: Map<string, unknown>}>} */
  before = new Map();
  /** @type {Set<object>} */
  didRender = new Set();
  /** @type {ReturnType<typeof recordWrites> | undefined} */
  writes;

  /**
   * @param {string} name That of a console whose messages are not logged. A trace comes with its asynchronous stack.
   * @param {boolean} losesResizes Whether an observer would miss a size that is first drawn during a pause.
   */
  constructor(name, losesResizes) {
    this.console = Reflect.get(console, 'context')(name);
    this.mayLoseResize = losesResizes ? this.watchLayout() : () => false;
  }

  /** Gives a function that tells whether a size may have changed since the last frame. */
  watchLayout() {
    let frame = 0;
    const note = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => (frame = requestAnimationFrame(() => (frame = 0))));
    };
    const observer = new MutationObserver(note);
    observer.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
    this.atEnd(() => observer.disconnect());
    return () => {
      if (observer.takeRecords().length) note();
      return frame !== 0;
    };
  }

  isNew = (/** @type {object} */ object) => !this.known.has(object) && !!this.known.add(object);

  /** @param {unknown} value */
  keep(value) {
    return this.kept.includes(value) ? this.kept.indexOf(value) : this.kept.push(value) - 1;
  }

  /** @param {() => void} undo */
  atEnd(undo) {
    this.undo.push(undo);
  }

  /**
   * A fault of ours must not reach the app.
   * @param {() => void} work
   */
  guarded(work) {
    try {
      work();
    } catch {
      this.hasFailed = true;
    }
  }

  hasRoom(kind = 'update') {
    const isInHandler = Reflect.get(window, 'event') instanceof UIEvent;
    return (this.counts[kind] ?? 0) < MAX_NOTES[kind] + (isInHandler ? MAX_NOTES[kind] : 0) || !++this.counts[kind];
  }

  /**
   * @param {string} kind
   * @param {object} note
   * @param {boolean} hasStack Whether the present stack is the note's.
   */
  report(kind, note, hasStack = true) {
    if (!this.hasRoom(kind)) return;
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    // The server reads the variables of the app's frame, and resumes.
    // eslint-disable-next-line no-debugger
    if (kind === 'update' && this.mayPause()) debugger;
    this.console[hasStack ? 'trace' : 'debug'](JSON.stringify({kind, ...note}));
  }

  /** A ticker must not use up the pauses that a handler needs. */
  mayPause() {
    if (this.mayLoseResize()) return false;
    const kind = Reflect.get(window, 'event') instanceof UIEvent ? 'handlerPauses' : 'otherPauses';
    return (this.counts[kind] = (this.counts[kind] ?? 0) + 1) <= MAX_PAUSES_PER_STEP / 2;
  }

  /** Reports that the caller's caller sets a state, and gives the id by which a render can name that. */
  updated() {
    this.report('update', {id: ++this.lastUpdate});
    return this.lastUpdate;
  }

  /**
   * @param {{name: string, definition: Site, states?: number, count: number, why: string, changes: Change[], site?: Site, updates?: number[]}} render
   * @param {object} [key] That of its `Stateful`.
   */
  rendered(render, key) {
    if (key) this.didRender.add(key);
    this.report(
      render.why === 'parent' || render.why === 'mounted' ? 'plainRender' : 'render',
      {...render, changes: render.changes.slice(0, 3)},
      false,
    );
  }

  /**
   * @param {any} object
   * @param {string} key
   * @param {(earlier: any) => unknown} make
   */
  replace(object, key, make) {
    const [had, earlier] = [Object.hasOwn(object, key), object[key]];
    object[key] = make(earlier);
    this.atEnd(() => (had ? (object[key] = earlier) : delete object[key]));
  }

  /**
   * Calls `listener` after each write to a property.
   * @param {any} object
   * @param {string} key
   * @param {(value: any) => void} listener
   */
  onWrite(object, key, listener) {
    const before = Object.getOwnPropertyDescriptor(object, key);
    const original = before ?? Object.getOwnPropertyDescriptor(Object.getPrototypeOf(object), key);
    if (!original?.configurable) return;
    const get = () => (original.get ? original.get.call(object) : original.value);
    const set = (/** @type {unknown} */ value) => {
      if (original.get) original.set?.call(object, value);
      else original.value = value;
      this.guarded(() => listener(value));
    };
    Object.defineProperty(object, key, {get, set, configurable: true, enumerable: original.enumerable});
    this.atEnd(() => (before ? Object.defineProperty(object, key, before) : delete object[key]));
  }

  /**
   * An observer is called with the stack of the first mutation in its batch as its asynchronous parent.
   * @param {Node} root
   * @param {MutationObserverInit} what
   * @param {(records: MutationRecord[]) => void} listener
   */
  observeMutations(root, what, listener) {
    const observer = new MutationObserver(listener);
    observer.observe(root, what);
    this.atEnd(() => observer.disconnect());
  }

  keepWrites() {
    this.writes ??= recordWrites(this);
  }

  /**
   * The components that rendered a node, each with its site, for a write that their framework has made.
   * @param {Node} node
   */
  ownersOf(node) {
    const element = node instanceof Element ? node : node.parentElement;
    /** @type {Owner[]} */
    let owners = [];
    if (element && (this.counts.watchedWrite ?? 0) < 2 * MAX_NOTES.watchedWrite)
      this.guarded(() => (owners = inspectionOf(element, value => this.keep(value))?.owners ?? []));
    return owners
      .filter(each => !each.isLibrary)
      .slice(0, MAX_OWNERS)
      .map(({name, site}) => [name.toWellFormed(), site]);
  }

  /**
   * Reports how an element was added since `keepWrites`, if it was, and what was written to it after that.
   * @param {Element} element
   * @param {number} watch
   */
  reportPast(element, watch) {
    const [writes, around] = [this.writes?.() ?? [], new Set(ancestry(element))];
    const added = writes.findLastIndex(({record}) =>
      [...record.addedNodes].some(node => around.has(/** @type {Element} */ (node))),
    );
    for (const [at, {record, error}] of writes.entries()) {
      if (at < added || (at > added && !element.contains(record.target))) continue;
      const what =
        at === added
          ? {isAdded: true, owners: this.ownersOf(element)}
          : {part: partOf(record), owners: this.ownersOf(record.target)};
      this.report('watchedWrite', {watch, ...what, stack: error?.stack?.toWellFormed()}, false);
    }
  }

  /**
   * @param {Node} node
   * @param {number} watch Its index among the watched nodes.
   * @param {boolean} isLate Whether it was not there when the steps began.
   */
  watch(node, watch, isLate) {
    const element = node instanceof Element ? node : (node.parentElement ?? document.documentElement);
    // An element that has been removed no longer leads to its components.
    const owners = this.ownersOf(element);
    if (isLate) this.reportPast(element, watch);
    // Each kind of change has an observer of its own, so that more of them are the first in their batch.
    for (const what of [{childList: true, characterData: true}, {attributes: true}]) {
      this.observeMutations(element, {...what, subtree: true}, records =>
        [...Map.groupBy(records, partOf)].forEach(([part, [{target}]], at) =>
          this.report('watchedWrite', {watch, part, owners: this.ownersOf(target)}, at === 0),
        ),
      );
    }
    for (const part of ['value', 'checked'])
      if (element.matches('input, select, textarea'))
        this.onWrite(element, part, () => this.report('watchedWrite', {watch, part, owners}));
    for (const each of ancestry(element)) {
      const removes = (/** @type {MutationRecord} */ record) =>
        [...record.removedNodes].includes(each) && !element.isConnected;
      if (each.parentNode)
        this.observeMutations(
          each.parentNode,
          {childList: true},
          records => records.some(removes) && this.report('watchedWrite', {watch, owners}, removes(records[0])),
        );
    }
  }

  /** The debugger does not stop where the browser rejects a promise, as for a body that is no JSON. */
  observeRejections() {
    const probes = this;
    /** @type {[any, string][]} */
    const methods = [
      [Response, 'json'],
      [Reflect.get(window, 'Clipboard'), 'readText'],
      [Reflect.get(window, 'Clipboard'), 'writeText'],
      [HTMLMediaElement, 'play'],
    ];
    for (const [kind, name] of methods.filter(([kind]) => kind)) {
      this.replace(
        kind.prototype,
        name,
        native =>
          /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
            return native.apply(this, args).catch((/** @type {unknown} */ error) => {
              probes.report('rejected', {text: String(error).toWellFormed()});
              throw error;
            });
          },
      );
    }
  }

  /** Takes in the apps that have started since the last step. Gives whether one of them tells of its renders. */
  beginStep() {
    if (this.isNew(document)) {
      const expiry = setTimeout(() => this.stop(), MAX_LIFE_MS);
      this.atEnd(() => clearTimeout(expiry));
      this.observeRejections();
      this.observeMutations(
        document,
        {subtree: true, childList: true, attributes: true, characterData: true},
        ([first]) => {
          const element = first.target instanceof Element ? first.target : first.target.parentElement;
          if (element) this.report('write', {element: tagLabel(element), part: partOf(first)});
        },
      );
    }
    const elements = [...document.querySelectorAll('*')];
    const states = ADAPTERS.flatMap(adapter => adapter.states?.(elements) ?? []).slice(0, 500);
    [this.counts, this.didRender] = [{}, new Set()];
    this.before = new Map(states.map(each => [each.key, {...each, leaves: leavesOf(each.state)}]));
    return ADAPTERS.filter(adapter => adapter.observe?.(this, elements)).length > 0;
  }

  /** How many notes were left out, and the components whose data changed without a render being reported. */
  endStep() {
    const elements = [...document.querySelectorAll('*')];
    const hasNewApp =
      reactRoots(elements).some(root => !this.known.has(root)) ||
      instancesIn(elements).some(instance => !instance.parent && !this.known.has(instance));
    const unrendered = ADAPTERS.flatMap(adapter => adapter.states?.(elements) ?? []).flatMap(
      ({key, name, file, state, definition}) => {
        const before = this.didRender.has(key) ? undefined : this.before.get(key)?.leaves;
        const leaves = before ? leavesOf(state) : new Map();
        const paths = [...leaves.keys()].filter(
          path => before?.has(path) && !Object.is(before.get(path), leaves.get(path)),
        );
        // Destructuring a reactive object leaves a plain value behind.
        const copy = paths
          .map(path => [path.split('.').at(-1), before?.get(path)])
          .find(
            ([last, was]) =>
              file && leaves.has(last) && Object.is(leaves.get(last), was) && Object.is(own(state, String(last)), was),
          )?.[0];
        return paths.length
          ? {
              name,
              file,
              copy,
              definition: definition && {function: this.keep(definition)},
              changes: paths.slice(0, 3).flatMap(path => changesOf(path, before?.get(path), leaves.get(path))),
            }
          : [];
      },
    );
    return {
      hasFailed: this.hasFailed,
      hasNewApp,
      unheard: ADAPTERS.filter(adapter => adapter.isUnheard?.(elements)).map(adapter => adapter.name),
      skipped: ['update', 'render', 'watchedWrite'].reduce(
        (sum, kind) => sum + Math.max(0, (this.counts[kind] ?? 0) - MAX_NOTES[kind]),
        0,
      ),
      unrendered: unrendered.slice(0, 8),
    };
  }

  stop() {
    for (const undo of this.undo.splice(0).reverse()) this.guarded(undo);
  }
}

/**
 * What a mutation changed.
 * @param {MutationRecord} record
 */
function partOf({type, attributeName, addedNodes, removedNodes}) {
  if (attributeName) return attributeName.toWellFormed();
  return type === 'characterData' || [...addedNodes, ...removedNodes].every(node => node instanceof Text)
    ? 'text'
    : 'children';
}
