export {inspectElement, showVariables} from '../explain/inspect.js';
export {
  beginStep,
  endStep,
  keptBy,
  newProbes,
  newRenderCounter,
  startCounting,
  stateCountsOf,
  stopProbes,
  watchNode,
} from '../explain/orders.js';
