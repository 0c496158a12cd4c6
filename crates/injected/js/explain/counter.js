/* Counts renders into a performance trace. It takes no stacks and keeps no values, so it costs the page little. */

import {Probes} from './probes.js';
import {react} from './react.js';
import {own} from './values.js';
import {vue} from './vue.js';

/** An app's container is near the top of its document, and a look at every element would delay a large page. */
const MAX_CONTAINERS = 2000;
const MAX_COUNTED_COMPONENTS = 1000;
const RESCAN_INTERVAL_MS = 500;

export class RenderCounter extends Probes {
  /** @type {Element[]} */
  containers = [];
  lastScan = 0;
  /**
   * By the id of each component whose state has changed: how many states of React it has.
   * @type {Record<number, number>}
   */
  stateCounts = {};

  hasRoom() {
    return false;
  }

  /** Gives whether the page has an app that tells of its renders. */
  start() {
    const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT);
    const elements = [...(document.body?.children ?? [])].slice(-MAX_CONTAINERS);
    for (let left = MAX_CONTAINERS; left-- && walker.nextNode();)
      elements.push(/** @type {Element} */ (walker.currentNode));
    this.containers = [...new Set(elements)].filter(each => own(each, '__vue_app__'));
    const hasApp =
      [react, vue].filter(adapter => adapter.observe?.(this, adapter === vue ? this.containers : elements)).length > 0;
    if (hasApp) this.console.timeStamp('tabscope:renders');
    return hasApp;
  }

  /** @type {Probes['rendered']} */
  rendered({name, definition, states, count, why, changes, site}) {
    const novelty = (/** @type {Change} */ change) =>
      change.isFunction ? 'function' : change.isEqual && why === 'props' ? 'identity' : 'value';
    // A changed value comes first, since it alone makes a render needed.
    const told = changes.toSorted((a, b) => Number(!a.after) - Number(!b.after)).slice(0, 3);
    if (why === 'state' && states && definition.function !== undefined) this.stateCounts[definition.function] = states;
    const named = told.map(change => [change.name.slice(0, 100).toWellFormed(), novelty(change)]);
    // In a development build, React keeps the stack of the code that gave the props.
    const frames = [...String(site?.stack).matchAll(/^ +at (?:(\S+) .*?\()?(\S+?):(\d+):(\d+)\)?$/gm)].slice(0, 3);
    const stack = frames.map(([, functionName = '', url, line, column]) => ({
      functionName,
      url,
      lineNumber: Number(line),
      columnNumber: Number(column),
    }));
    this.console.timeStamp(
      `tabscope:renders${JSON.stringify({name: name.slice(0, 100).toWellFormed(), id: definition.function, count, why, changes: named, states: told.map(change => change.state), stack})}`,
    );
    // Vue is heard by component, and a render may have mounted new ones.
    if (this.containers.length && performance.now() - this.lastScan > RESCAN_INTERVAL_MS) {
      this.lastScan = performance.now();
      queueMicrotask(() => this.undo.length && this.guarded(() => vue.observe?.(this, this.containers)));
    }
  }

  /** @param {unknown} value A component that is declared within another is a new function in each render. */
  keep(value) {
    return this.kept.length < MAX_COUNTED_COMPONENTS || this.kept.includes(value)
      ? super.keep(value)
      : MAX_COUNTED_COMPONENTS;
  }
}
