export {absenceOf, hasAnyText, locatorOf, locatorOfAim} from '../locators/locators.js';
export {startRecorder, stopRecorder} from '../locators/recorder.js';
