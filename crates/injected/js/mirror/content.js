/* The tag, the attributes and the children of an element, as the mirror holds them. */

import {truncate} from '../base/text.js';
import {attributeOf, isText, tagOf} from '../dom/members.js';
import {idOf} from './ids.js';

const KEPT_ATTRIBUTE =
  /^(aria-|data-(icon|testid|tooltip)$|(accesskey|alt|class|colspan|contenteditable|controls|disabled|draggable|href|id|inert|label|list|max|min|multiple|name|open|placeholder|readonly|required|reversed|role|rowspan|scope|size|start|summary|tabindex|title|type|xlink:href|xlink:title)$)/;
export const MAX_ATTRIBUTE_LENGTH = 2000;
const MAX_CLASS_LENGTH = 200;

/**
 * Its id, its tag, the names and values of its attributes, and for each child its id and any text.
 * @param {Element} element
 * @param {(Element | Text)[]} children
 */
export function contentOf(element, children) {
  const attributes = [];
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    if (KEPT_ATTRIBUTE.test(name) || (name === 'value' && tagOf(element) === 'li'))
      attributes.push([
        name.toWellFormed(),
        truncate(attributeOf(element, name) ?? '', name === 'class' ? MAX_CLASS_LENGTH : MAX_ATTRIBUTE_LENGTH),
      ]);
  }
  const listed = children.map(child => (isText(child) ? [idOf(child), child.data.toWellFormed()] : [idOf(child)]));
  return [idOf(element), tagOf(element).toWellFormed(), attributes, listed];
}
