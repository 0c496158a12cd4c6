export {startPreload} from '../node/preload.js';
