/* What has the keyboard, and whether input arrives. */

import {describeElement} from '../dom/descriptions.js';
import {hasEditContext} from '../dom/kinds.js';
import {matches} from '../dom/members.js';
import {HAS_SCRIPTS} from '../dom/timing.js';
import {focusedElement} from '../dom/tree.js';
import {fieldWatcher} from '../secrets/watcher.js';
import {fieldOf} from '../widgets/fields.js';
import {PICKER_FORMATS} from '../widgets/formats.js';
import {isHelper, widgetOf} from '../widgets/widget.js';

/** @type {{count: number, end: AbortSignal} | undefined} */
let strokes;

/** The focused element of this frame, unless the focus is in a child frame or nowhere. */
export function focusedHere() {
  const element = focusedElement();
  const isRich = element instanceof HTMLElement && (element.isContentEditable || hasEditContext(element));
  if (!element || !document.hasFocus() || element instanceof HTMLIFrameElement) return null;
  if (element === document.body && !isRich) return null;
  return {
    description: describeElement(element),
    // What is drawn on a canvas cannot be read back.
    isDrawn: isHelper(element) && !widgetOf(element).textContent?.trim(),
    isEditable: isRich || matches(element, '[role=spinbutton]') || element.matches(':read-write'),
    isPassword: fieldWatcher().isPassword(element),
    origin: self.origin,
    content: String(
      (Reflect.get(element, 'value') ?? element.textContent) + (isHelper(element) ? widgetOf(element).textContent : ''),
    )
      .slice(-100_000)
      .toWellFormed(),
  };
}

/** Makes the focused field count as a password field. */
export function concealFocused() {
  const field = focusedElement();
  if (field instanceof HTMLInputElement) fieldWatcher().report(field);
}

/** @param {Node} node */
export function takesText(node) {
  const field = fieldOf(node);
  return (
    !!field && matches(field, ':read-write') && !(field instanceof HTMLInputElement && field.type in PICKER_FORMATS)
  );
}

/** How many presses and releases have come since a moment ago. */
export function strokesHeard() {
  if (!HAS_SCRIPTS) return performance.now() | 0;
  if (!strokes || strokes.end.aborted) {
    const own = (strokes = {count: strokes?.count ?? 0, end: AbortSignal.timeout(30_000)});
    for (const type of ['pointerdown', 'pointerup', 'keydown', 'keyup'])
      addEventListener(type, () => own.count++, {capture: true, passive: true, signal: own.end});
  }
  return strokes.count;
}
