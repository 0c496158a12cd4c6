export {RenderCounter} from '../explain/counter.js';
export {inspectElement, showVariables} from '../explain/inspect.js';
export {Probes} from '../explain/probes.js';
