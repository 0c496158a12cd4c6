export {foldPage, unfoldPage, unfoldText} from '../pictures/unfold.js';
