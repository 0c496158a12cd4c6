export {answerAsText, readStorage, writeStorage} from '../storage/saved-state.js';
