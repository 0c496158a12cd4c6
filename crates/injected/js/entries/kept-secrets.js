export {newDeeplyKeptValues} from '../secrets/databases.js';
