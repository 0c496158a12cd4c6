export {installRecorder} from '../calls/install.js';
export {serverRecorder} from '../calls/server.js';
export {beginPhase, deliverUpdate, drawingsOfCanvas, sendNotes, writesOfNode} from '../calls/orders.js';
