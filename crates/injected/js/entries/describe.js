export {describeLogged} from '../values/describe.js';
