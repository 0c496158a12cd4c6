export {timeFixedWork} from '../platform/pace.js';
