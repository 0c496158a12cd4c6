/* React, through its fibers. It needs no hook from before the app started. */

import {classOf} from '../values/describe.js';
import {MAX_SHOWN_FIELDS, ancestry, changesOf, ownLike, shown, shownData} from './values.js';

/** @import {Probes} from './probes.js' */

/** Function, class, forwardRef, and the inner part of memo. */
const COMPONENT_TAGS = [0, 1, 11, 15];
const PERFORMED_WORK = 1;
const MAX_FIBERS = 50_000;

/** @param {any} fiber */
const componentOf = fiber => fiber.type?.render ?? fiber.type;
/** @param {any} fiber A server component has only a name. */
const nameOfFiber = fiber => String(fiber.type?.displayName || componentOf(fiber)?.name || fiber.name || 'Anonymous');

/**
 * The hooks that hold a state or follow a store.
 * @param {any} fiber
 */
function statefulHooks(fiber) {
  const hooks = [];
  for (let hook = fiber.tag === 1 ? null : fiber.memoizedState; hook; hook = hook.next)
    if (hook.queue?.dispatch || hook.queue?.getSnapshot) hooks.push(hook);
  return hooks;
}

/**
 * The hooks that hold a state. The server names them from the source, by their order.
 * @param {any} fiber
 */
const stateHooks = fiber => statefulHooks(fiber).filter(hook => hook.queue.dispatch);

/**
 * Nothing for a hook that follows a store.
 * @param {any} fiber
 * @param {any} hook
 */
const stateIndex = (fiber, hook) => (hook.queue.dispatch ? stateHooks(fiber).indexOf(hook) : undefined);

/**
 * Rather than an action of a store, or an object that a library's hook keeps for itself.
 * @param {unknown} value
 */
function isData(value) {
  return typeof value !== 'function' && !(classOf(value) === 'Object' && 'subscribe' in Object(value));
}

/**
 * A fiber has a twin, and a node may point to the one that is not on screen.
 * @param {any} fiber
 */
function currentFiber(fiber) {
  const path = [];
  for (let each = fiber; each; each = each.return) path.unshift(each);
  let current = path[0].stateNode?.current;
  for (const step of path.slice(1)) {
    for (current = current?.child; current && current !== step && current !== step.alternate;)
      current = current.sibling;
  }
  return current ?? fiber;
}

/**
 * Calls `visit` for the fibers below one, and goes into those for which it gives true.
 * @param {any} top
 * @param {(fiber: any) => boolean} visit
 */
function walkFibers(top, visit) {
  const left = [top.child];
  for (let count = 0; left.length && count < MAX_FIBERS; count++) {
    const fiber = left.pop();
    if (fiber) left.push(fiber.sibling, visit(fiber) ? fiber.child : null);
  }
}

/**
 * @param {any} fiber
 * @returns {Site}
 */
function siteOfFiber(fiber) {
  const source = fiber._debugSource;
  return source
    ? {file: source.fileName, line: source.lineNumber}
    : {stack: (fiber._debugStack ?? fiber.debugStack)?.stack};
}

/**
 * @param {any} fiber
 * @returns {{why: string, changes: Change[]}}
 */
function reasonOf(fiber) {
  const before = fiber.alternate;
  const earlier = statefulHooks(before);
  const changed = statefulHooks(fiber).flatMap((hook, at) =>
    Object.is(earlier[at]?.memoizedState, hook.memoizedState)
      ? []
      : {hook, changes: changesOf('', earlier[at]?.memoizedState, hook.memoizedState)},
  );
  if (changed.length)
    return {
      why: changed.some(({hook}) => hook.queue.dispatch) ? 'state' : 'store',
      changes: changed.flatMap(({hook, changes}) =>
        changes.slice(0, changed.length > 1 ? 1 : 3).map(change => ({...change, state: stateIndex(fiber, hook)})),
      ),
    };
  if (fiber.tag === 1 && before.memoizedState !== fiber.memoizedState)
    return {why: 'state', changes: changesOf('', before.memoizedState, fiber.memoizedState)};
  for (
    let [was, is] = [before.dependencies?.firstContext, fiber.dependencies?.firstContext];
    was && is;
    [was, is] = [was.next, is.next]
  ) {
    if (!Object.is(was.memoizedValue, is.memoizedValue))
      return {why: 'context', changes: changesOf('', was.memoizedValue, is.memoizedValue)};
  }
  const changes = changesOf('', before.memoizedProps, fiber.memoizedProps, 1).filter(
    ({name}) => name && name !== 'children',
  );
  // Only a memo is rendered because of its props. Any other component is rendered with its parent.
  const isMemo = fiber.tag === 15 || fiber.return?.tag === 14;
  return isMemo || changes.some(change => change.after)
    ? {why: 'props', changes: changes.filter(change => isMemo || change.after)}
    : {why: 'parent', changes: []};
}

/**
 * The children that a commit has removed. React 17 has no list of them, but leaves them among the earlier children.
 * @param {any} parent
 * @returns {any[]}
 */
function deletionsOf(parent) {
  if (!parent || 'deletions' in parent) return parent?.deletions ?? [];
  const gone = [];
  for (let child = parent.alternate?.child; child; child = child.sibling) if (!child.return) gone.push(child);
  return gone;
}

/** @param {any} fiber */
function reasonOfMount(fiber) {
  const gone = deletionsOf(fiber.return).filter(
    each => COMPONENT_TAGS.includes(each.tag) && nameOfFiber(each) === nameOfFiber(fiber),
  );
  if (gone.length !== 1) return {why: 'mounted', changes: []};
  return {
    why: 'remounted',
    changes:
      gone[0].type === fiber.type
        ? changesOf('key', gone[0].key, fiber.key)
        : [{name: 'the component', isFunction: true}],
  };
}

/** @param {Element[]} elements */
export const reactRoots = elements =>
  [document, ...elements].flatMap(each => ownLike(each, '__reactContainer$')?.stateNode ?? []);

/**
 * @param {Probes} probes
 * @param {any} top The root fiber that has just been committed.
 * @param {Map<object, number[]>} updates
 */
function reportCommit(probes, top, updates) {
  const [rendered, mounted] = [new Map(), new Map()];
  walkFibers(top, fiber => {
    const isNew = !fiber.alternate;
    const kinds = isNew ? mounted : rendered;
    const didRender = COMPONENT_TAGS.includes(fiber.tag) && (isNew || fiber.flags & PERFORMED_WORK);
    // One that was updated has a reason of its own. Of the others, one speaks for its kind.
    const key = updates.has(fiber) || updates.has(fiber.alternate) ? fiber : fiber.type;
    if (didRender) (kinds.get(key) ?? kinds.set(key, []).get(key)).push(fiber);
    return isNew || fiber.child !== fiber.alternate.child;
  });
  for (const fibers of [...rendered.values(), ...mounted.values()]) {
    const [fiber] = fibers;
    const reason = fiber.alternate ? reasonOf(fiber) : reasonOfMount(fiber);
    const site = ['props', 'remounted'].includes(reason.why) ? siteOfFiber(fiber) : undefined;
    probes.rendered({
      name: nameOfFiber(fiber),
      definition: {function: probes.keep(componentOf(fiber))},
      states: stateHooks(fiber).length,
      count: fibers.length,
      ...reason,
      site,
      updates: updates.get(fiber) ?? updates.get(fiber.alternate),
    });
  }
  updates.clear();
}

/** @type {Adapter} */
export const react = {
  name: 'React',

  inspect(element, keep) {
    const holder = ancestry(element).find(each => ownLike(each, '__reactFiber$'));
    if (!holder) return undefined;
    const host = currentFiber(ownLike(holder, '__reactFiber$'));
    const isDevelopment = '_debugOwner' in host;
    /** @param {any} fiber */
    const above = fiber => {
      if (isDevelopment) return fiber._debugOwner ?? fiber.owner;
      let each = fiber.return;
      while (each && !COMPONENT_TAGS.includes(each.tag)) each = each.return;
      return each;
    };
    /** @type {(props: object | undefined, holder: Element) => Handler[]} */
    const handlersIn = (props, holder) =>
      Object.entries(props ?? {}).flatMap(([key, listener]) =>
        /^on[A-Z]/.test(key) ? {type: key.slice(2).toLowerCase(), listener, holder} : [],
      );
    const handlers = ancestry(element).flatMap(each => handlersIn(ownLike(each, '__reactProps$'), each));
    const types = new Set(handlers.filter(each => each.holder === holder).map(each => each.type));
    const owners = [];
    for (
      let [inner, owner] = [host, above(host)];
      owner && owners.length < 30;
      [inner, owner] = [owner, above(owner)]
    ) {
      const fiber = 'tag' in owner ? currentFiber(owner) : owner;
      const state =
        fiber.tag === 1
          ? shownData(fiber.memoizedState)
          : statefulHooks(fiber)
              .flatMap(hook =>
                isData(hook.memoizedState) ? {...shown('', hook.memoizedState), state: stateIndex(fiber, hook)} : [],
              )
              .slice(0, MAX_SHOWN_FIELDS);
      const site = isDevelopment
        ? {...siteOfFiber(inner), function: keep(componentOf(fiber))}
        : {function: keep(componentOf(fiber))};
      owners.push({
        name: nameOfFiber(fiber),
        site,
        props: shownData(fiber.memoizedProps ?? fiber.props),
        state,
        states: stateHooks(fiber).length,
      });
      // A library's component mostly wraps the handler that it was given.
      handlers.push(...handlersIn(fiber.memoizedProps, holder).filter(each => types.has(each.type)));
    }
    return {
      owners,
      handlers,
      lacks: isDevelopment
        ? undefined
        : 'This is a production build, so the lines are those of definitions, and the components are parents, not owners.',
    };
  },

  observe(probes, elements) {
    const roots = reactRoots(elements);
    for (const root of roots.filter(probes.isNew)) {
      /** @type {Map<object, number[]>} */
      const updates = new Map();
      let lanes = root.pendingLanes;
      // React writes this in the call that sets a state, and the fiber has its mark by then.
      probes.onWrite(root, 'pendingLanes', now => {
        const isFinishing = lanes & ~(lanes = now);
        /** @type {object[]} */
        const marked = [];
        if (!probes.hasRoom()) return;
        walkFibers(root.current, fiber => (fiber.lanes && !updates.has(fiber) && marked.push(fiber), true));
        // A second update of a fiber leaves no new mark.
        const lists = marked.length
          ? marked.map(fiber => updates.set(fiber, []).get(fiber))
          : [...updates.values()].slice(-1);
        const id = lists.length && !isFinishing ? probes.updated() : undefined;
        if (id) lists.forEach(list => list?.push(id));
      });
      probes.onWrite(root, 'current', top => reportCommit(probes, top, updates));
    }
    return roots.length > 0;
  },

  // Each object in a state is followed for as long as it is the same object, so any change in it is a mutation.
  states(elements) {
    /** @type {Stateful[]} */
    const all = [];
    for (const root of reactRoots(elements)) {
      walkFibers(root.current, fiber => {
        const values = COMPONENT_TAGS.includes(fiber.tag) ? stateHooks(fiber).map(hook => hook.memoizedState) : [];
        for (const state of values.filter(
          each => Array.isArray(each) || (each && Object.getPrototypeOf(each) === Object.prototype),
        )) {
          all.push({key: state, name: nameOfFiber(fiber), state, definition: componentOf(fiber)});
        }
        return all.length < 500;
      });
    }
    return all;
  },
};
