/* Vue 3, through the tree of virtual nodes that each app's container keeps. */

import {ancestry, changesOf, own, ownLike, shownData, unwrap} from './values.js';
import {holdsVapor} from './vapor.js';

/** @param {any} instance */
const nameOfInstance = ({type}) =>
  String(type.name ?? type.__name ?? type.__file?.match(/([^/]+)\.\w+$/)?.[1] ?? 'Anonymous');
/** @param {any} instance */
const stateOfInstance = instance => ({
  ...unwrap(instance.data),
  ...unwrap(instance.devtoolsRawSetupState ?? instance.setupState),
});

/**
 * Each virtual node below a container, with the component that holds it.
 * @param {Element} container
 * @returns {Generator<[any, any]>}
 */
function* virtualNodes(container) {
  /** @type {[any, any][]} */
  const left = [[own(container, '_vnode'), null]];
  for (let next; (next = left.pop());) {
    const [node, holder] = next;
    if (!node?.__v_isVNode) continue;
    yield next;
    const inner = node.component
      ? [node.component.subTree]
      : node.suspense
        ? [node.suspense.activeBranch]
        : Array.isArray(node.children)
          ? node.children
          : [];
    for (const child of inner) left.push([child, node.component ?? holder]);
  }
}

/** @param {Element[]} elements */
export function instancesIn(elements) {
  return elements
    .filter(each => own(each, '__vue_app__'))
    .flatMap(container => [
      ...virtualNodes(container)
        .flatMap(([node]) => (node.component && !node.component.vapor ? [node.component] : []))
        .take(5000),
    ]);
}

/**
 * Vue writes `@click.once` as `onClickOnce`.
 * @param {string} prop
 */
const eventOf = prop =>
  prop
    .slice(2)
    .replace(/(?<=.)(Once|Passive|Capture)+$/, '')
    .toLowerCase();

/** @type {Adapter} */
export const vue = {
  name: 'Vue',

  inspect(element, keep) {
    const around = ancestry(element);
    const containers = [...document.querySelectorAll('[data-v-app]'), ...around].filter(each =>
      own(each, '__vue_app__'),
    );
    const holders = new Map(
      containers
        .flatMap(each => [...virtualNodes(each)])
        .filter(([node]) => typeof node.type === 'string')
        .map(([node, holder]) => [node.el, holder]),
    );
    const first = around.map(each => holders.get(each)).find(Boolean);
    // Where both modes are mixed, an element without a virtual node may be one of Vapor's.
    if (!first || (!holders.has(element) && around.some(holdsVapor))) return undefined;
    /** @type {(type: string, value: unknown, holder: Element) => Handler[]} */
    const handlersOf = (type, value, holder) =>
      [value].flat().map(listener => ({type: eventOf(type), listener, holder}));
    const handlers = around.flatMap(each =>
      Object.entries(ownLike(each, 'Symbol(_vei)') ?? {}).flatMap(([type, invoker]) =>
        handlersOf(type, invoker?.value, each),
      ),
    );
    const rendered = around.find(each => holders.has(each)) ?? element;
    const attributes = [...rendered.attributes]
      .filter(it => !it.name.startsWith('data-v-'))
      .flatMap(it => [it.name, ...it.value.split(' ')]);
    const words = rendered.firstChild instanceof Text ? rendered.firstChild.data.trim().split(/\s+/) : [];
    const marks = [
      ...attributes,
      ...words,
      ...handlers
        .filter(it => it.holder === rendered)
        .map(it => (typeof it.listener === 'function' ? it.listener.name : '')),
    ]
      .filter(it => it.length < 60)
      .slice(0, 30);
    const owners = [];
    for (
      let [inner, instance] = [undefined, first];
      instance && owners.length < 30;
      [inner, instance] = [instance, instance.parent]
    ) {
      const file = instance.type.__file;
      const site = {
        file,
        ...(inner ? {tag: nameOfInstance(inner)} : {tag: rendered.localName, marks}),
        function: keep(instance.type.setup ?? instance.render),
      };
      owners.push({
        name: nameOfInstance(instance),
        site,
        isLibrary: file && !file.includes('/'),
        props: shownData(instance.props),
        state: shownData(stateOfInstance(instance)),
      });
      const given = Object.entries(instance.vnode.props ?? {}).filter(
        ([key]) => /^on[A-Z]/.test(key) && owners.length <= 3,
      );
      handlers.push(...given.flatMap(([type, value]) => handlersOf(type, value, element)));
    }
    return {
      owners,
      handlers,
      lacks:
        first.type.__file || 'devtoolsRawSetupState' in first || own(element, '__vnode')
          ? undefined
          : 'This is a production build, so names and the state of <script setup> are missing.',
    };
  },

  observe(probes, elements) {
    const instances = instancesIn(elements);
    for (const instance of instances.filter(probes.isNew)) {
      /** @type {{why: string, changes: Change[], updates?: number[]}} */
      let reason = {why: 'unknown', changes: []};
      // Only a development build calls this.
      probes.replace(instance.effect, 'onTrigger', earlier => (/** @type {any} */ event) => {
        earlier?.(event);
        probes.guarded(() => {
          const name =
            typeof event.key === 'string' && event.key !== 'value'
              ? event.key
              : (Object.entries(stateOfInstance(instance)).find(([, each]) => each === event.target)?.[0] ?? '');
          const isProp = event.target === unwrap(instance.props);
          const changes = event.type ? changesOf(name, event.oldValue, unwrap(event.newValue)) : [];
          reason = {
            why: isProp ? 'props' : 'state',
            changes: [...reason.changes, ...changes],
            updates: isProp ? reason.updates : [...(reason.updates ?? []), probes.updated()],
          };
        });
      });
      const report = () => {
        probes.rendered(
          {
            name: nameOfInstance(instance),
            definition: {file: instance.type.__file, function: probes.keep(instance.type.setup ?? instance.render)},
            count: 1,
            ...reason,
          },
          instance,
        );
        reason = {why: 'unknown', changes: []};
      };
      (instance.u ??= []).push(report);
      probes.atEnd(() => (instance.u = instance.u.filter((/** @type {unknown} */ hook) => hook !== report)));
    }
    return instances.length > 0;
  },

  states(elements) {
    // A component that was built beforehand has at most the name of its file.
    const hasPath = (/** @type {any} */ instance) => instance.type.__file?.includes('/');
    return instancesIn(elements)
      .filter(hasPath)
      .map(instance => ({
        key: instance,
        name: nameOfInstance(instance),
        file: instance.type.__file,
        state: stateOfInstance(instance),
      }));
  },
};
