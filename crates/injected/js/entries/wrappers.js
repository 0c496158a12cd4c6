export {installWrappers} from '../wrappers/install.js';
