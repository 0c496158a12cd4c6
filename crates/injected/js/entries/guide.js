export {hasMatch, hasOverlay} from '../guide/dom.js';
export {
  beginPart,
  beginPartAt,
  isVisible,
  noteOf,
  obstacleTo,
  pickedElement,
  pickedNameHoldsValue,
  pickedText,
  tellPart,
} from '../guide/part.js';
