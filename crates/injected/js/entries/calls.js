export {installRecorder} from '../calls/install.js';
export {beginPhase, deliverUpdate, drawingsOfCanvas, sendNotes, writesOfNode} from '../calls/orders.js';
