export {serialize} from '../values/serialize.js';
