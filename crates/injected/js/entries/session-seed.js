export {seedSession} from '../storage/web-storage.js';
