export {devtoolsSelection} from '../platform/devtools-selection.js';
