export {guardConnections} from '../wrappers/guard.js';
