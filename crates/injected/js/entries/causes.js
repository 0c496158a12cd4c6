export {culpritAt, findHindrances, styleLineage} from '../layout/causes.js';
