export {frameTools} from '../platform/frame-tools.js';
