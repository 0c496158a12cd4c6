export {readStorageAsText, writeStorageFromText} from '../storage/saved-state.js';
