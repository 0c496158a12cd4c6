export {fieldWatcher} from '../secrets/watcher.js';
