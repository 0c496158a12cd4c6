export {liesWithin} from '../dom/tree.js';
export {findLayoutFaults} from '../layout/faults.js';
export {putScrollBack, rememberScroll} from '../layout/resizing.js';
export {awaitStillness, endRestyleCount, findRestless} from '../pictures/motion.js';
export {elementsInRegions} from '../pictures/regions.js';
