export {inspectElement, showVariables} from '../explain/inspect.js';
export {
  beginStep,
  endStep,
  keepWrites,
  keptBy,
  newProbes,
  newRenderCounter,
  startCounting,
  stateCountsOf,
  stopProbes,
  watchNode,
} from '../explain/orders.js';
export {firstFields, heldBy, ownData, prototypeOf, readAccessor} from '../explain/peek.js';
