/* Reports updates, renders and writes to the DOM while steps run, and then leaves nothing behind. */

/**
 * In one step. Most renders are those of libraries, which only the server can tell.
 * @type {Record<string, number>}
 */
const MAX_NOTES = {update: 60, render: 200, plainRender: 150, write: 60, watchedWrite: 30};
const MAX_PAUSES_PER_STEP = 6;
/** In case the server dies before it can stop them. */
const MAX_LIFE_MS = 610_000;

class Probes {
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

  /** @param {string} name That of a console whose messages are not logged. A trace comes with its asynchronous stack. */
  constructor(name) {
    this.console = Reflect.get(console, 'context')(name);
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
    return (this.counts[kind] ?? 0) < MAX_NOTES[kind] || !++this.counts[kind];
  }

  /**
   * @param {string} kind
   * @param {object} note
   */
  report(kind, note) {
    if (!this.hasRoom(kind)) return;
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    // The server reads the variables of the app's frame, and resumes.
    // eslint-disable-next-line no-debugger
    if (kind === 'update' && this.counts[kind] <= MAX_PAUSES_PER_STEP) debugger;
    this.console.trace(JSON.stringify({kind, ...note}));
  }

  /** Reports that the caller's caller sets a state, and gives the id by which a render can name that. */
  updated() {
    this.report('update', {id: ++this.lastUpdate});
    return this.lastUpdate;
  }

  /**
   * @param {{name: string, definition: Site, count: number, why: string, changes: Change[], site?: Site, update?: number}} render
   * @param {object} [key] That of its `Stateful`.
   */
  rendered(render, key) {
    if (key) this.didRender.add(key);
    this.report(render.why === 'parent' || render.why === 'mounted' ? 'plainRender' : 'render', {...render, changes: render.changes.slice(0, 3)});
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
   * @param {(record: MutationRecord) => object | undefined} describe
   */
  observeMutations(root, describe) {
    const observer = new MutationObserver(([first]) => {
      const note = describe(first);
      if (note) this.report('watch' in note ? 'watchedWrite' : 'write', note);
    });
    observer.observe(root, {subtree: true, childList: true, attributes: true, characterData: true});
    this.atEnd(() => observer.disconnect());
  }

  /**
   * @param {Node} node
   * @param {number} watch Its index among the watched nodes.
   */
  watch(node, watch) {
    const element = node instanceof Element ? node : (node.parentElement ?? document.documentElement);
    this.observeMutations(element, record => ({watch, part: partOf(record)}));
    for (const part of ['value', 'checked']) if (element.matches('input, select, textarea')) this.onWrite(element, part, () => this.report('watchedWrite', {watch, part}));
    let isGone = false;
    this.observeMutations(element.getRootNode(), () => (isGone === (isGone = !element.isConnected) || !isGone ? undefined : {watch, part: null}));
  }

  /** Takes in the apps that have started since the last step. Gives whether one of them tells of its renders. */
  beginStep() {
    if (this.isNew(document)) {
      const expiry = setTimeout(() => this.stop(), MAX_LIFE_MS);
      this.atEnd(() => clearTimeout(expiry));
      this.observeMutations(document, record => {
        const element = record.target instanceof Element ? record.target : record.target.parentElement;
        return element ? {element: tagLabel(element), part: partOf(record)} : undefined;
      });
    }
    const elements = [...document.querySelectorAll('*')];
    const states = ADAPTERS.flatMap(adapter => adapter.states?.(elements) ?? []).slice(0, 500);
    [this.counts, this.didRender] = [{}, new Set()];
    this.before = new Map(states.map(each => [each.key, {...each, leaves: leavesOf(each.state)}]));
    return ADAPTERS.filter(adapter => adapter.observe?.(this, elements)).length > 0;
  }

  /** How many notes were left out, and the components whose data changed without a render being reported. */
  endStep() {
    const elements = this.before.size ? [...document.querySelectorAll('*')] : [];
    const unrendered = ADAPTERS.flatMap(adapter => adapter.states?.(elements) ?? []).flatMap(({key, name, file, state, definition}) => {
      const before = this.didRender.has(key) ? undefined : this.before.get(key)?.leaves;
      const leaves = before ? leavesOf(state) : new Map();
      const paths = [...leaves.keys()].filter(path => before?.has(path) && !Object.is(before.get(path), leaves.get(path)));
      // Destructuring a reactive object leaves a plain value behind.
      const copy = paths.map(path => [path.split('.').at(-1), before?.get(path)]).find(([last, was]) => file && leaves.has(last) && Object.is(leaves.get(last), was) && Object.is(own(state, String(last)), was))?.[0];
      return paths.length ? {name, file, copy, definition: definition && {function: this.keep(definition)}, changes: paths.slice(0, 3).flatMap(path => changesOf(path, before?.get(path), leaves.get(path)))} : [];
    });
    return {hasFailed: this.hasFailed, skipped: ['update', 'render', 'watchedWrite'].reduce((sum, kind) => sum + Math.max(0, (this.counts[kind] ?? 0) - MAX_NOTES[kind]), 0), unrendered: unrendered.slice(0, 8)};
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
  return type === 'characterData' || [...addedNodes, ...removedNodes].every(node => node instanceof Text) ? 'text' : 'children';
}
