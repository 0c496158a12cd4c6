import {callingFirst, wrap} from './proxies.js';

/** @import {Wrapping} from './proxies.js' */

/**
 * Chrome goes on drawing a page that is paused in the debugger, and drops what it would tell a `ResizeObserver`
 * meanwhile. This knows what each one observes, so that those notifications can be made up for.
 * @param {Wrapping} wrapping
 */
export function wrapResizeObservers({undo}) {
  /**
   * Held weakly, as the browser does. `size` is the one that the observer knows of, kept only while pauses are expected.
   * @typedef {{observer: WeakRef<ResizeObserver>, target: WeakRef<Element>, options: any, size?: string}} Observation
   */
  const MIN_SWEEP_SIZE = 1000;
  const [{apply, construct}, {observe, unobserve}] = [Reflect, ResizeObserver.prototype];
  const nextFrame = requestAnimationFrame.bind(window);
  /** @type {WeakMap<ResizeObserver, {all: Set<Observation>, byTarget: WeakMap<Element, Observation>}>} */
  const observers = new WeakMap();
  /** @type {Set<Observation>} */
  const observations = new Set();
  let [sweepSize, expectsPauses] = [MIN_SWEEP_SIZE, false];

  /** @param {Observation} observation */
  const sizeOf = observation => {
    const target = observation.target.deref();
    if (!target) return undefined;
    const {width, height} = getComputedStyle(target);
    return `${width} ${height} ${target.clientWidth} ${target.clientHeight} ${Reflect.get(target, 'offsetWidth')} ${Reflect.get(target, 'offsetHeight')}`;
  };

  /** @param {Observation | undefined} observation */
  const forget = observation => {
    if (!observation) return;
    const [observer, target] = [observation.observer.deref(), observation.target.deref()];
    const own = observer && observers.get(observer);
    observations.delete(observation);
    own?.all.delete(observation);
    if (target) own?.byTarget.delete(target);
  };

  /**
   * @param {string} key
   * @param {(observer: ResizeObserver, args: any[]) => void} after
   */
  const afterCall = (key, after) =>
    undo.push(
      wrap(ResizeObserver.prototype, key, {
        apply(target, self, args) {
          apply(target, self, args);
          after(self, args);
        },
      }),
    );
  afterCall('unobserve', (observer, [target]) => forget(observers.get(observer)?.byTarget.get(target)));
  afterCall('disconnect', observer => observers.get(observer)?.all.forEach(forget));
  afterCall('observe', (observer, [target, options]) => {
    const own = observers.get(observer);
    if (!own) return;
    const observation = own.byTarget.get(target) ?? {
      observer: new WeakRef(observer),
      target: new WeakRef(target),
      options,
    };
    observation.options = options;
    own.byTarget.set(target, observation);
    own.all.add(observation);
    if (observations.add(observation).size < sweepSize) return;
    for (const each of observations) if (!each.observer.deref() || !each.target.deref()) forget(each);
    sweepSize = Math.max(MIN_SWEEP_SIZE, observations.size * 2);
  });

  undo.push(
    wrap(globalThis, 'ResizeObserver', {
      construct(target, args, newTarget) {
        /** @type {Set<Observation>} */
        const all = new Set();
        if (typeof args[0] === 'function')
          args[0] = new Proxy(
            args[0],
            callingFirst(() => expectsPauses && all.forEach(each => (each.size = sizeOf(each)))),
          );
        const observer = construct(target, args, newTarget);
        observers.set(observer, {all, byTarget: new WeakMap()});
        return observer;
      },
    }),
  );

  /** An observer is told of a target that it has just begun to observe, and told once if it was not yet due. */
  const notifyAgain = () => {
    for (const each of observations) {
      const [observer, target] = [each.observer.deref(), each.target.deref()];
      if (!observer || !target || each.size === sizeOf(each)) continue;
      apply(unobserve, observer, [target]);
      apply(observe, observer, [target, each.options]);
    }
  };

  return {
    /** @param {boolean} areExpected */
    expectPauses(areExpected) {
      if (areExpected && !expectsPauses) observations.forEach(each => (each.size = sizeOf(each)));
      expectsPauses = areExpected;
    },
    /** No animation frame runs during a pause, and the next one runs just before observers are told. */
    afterPause: () => void (expectsPauses && nextFrame(notifyAgain)),
  };
}

/**
 * Keeps one of the page's queries about its size, so that a search of the heap finds that it has any. Chrome may collect
 * the object of a query that only its listener uses, and still call that listener.
 * @param {Wrapping} wrapping
 */
export function wrapMediaQueries({undo}) {
  /** @type {MediaQueryList[]} */
  const kept = [];
  undo.push(
    wrap(globalThis, 'matchMedia', {
      apply(target, self, args) {
        const list = Reflect.apply(target, self, args);
        if (!kept.length && /width|height|orientation|aspect/.test(list?.media)) kept.push(list);
        return list;
      },
    }),
  );
}
