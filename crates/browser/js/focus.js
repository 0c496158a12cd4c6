/* What has the keyboard. */

/** The focused element of this frame, unless the focus is in a child frame or nowhere. */
function focusedHere() {
  const element = focusedElement();
  const isRich = element instanceof HTMLElement && (element.isContentEditable || !!Reflect.get(element, 'editContext'));
  if (!element || !document.hasFocus() || element instanceof HTMLIFrameElement) return null;
  if (element === document.body && !isRich) return null;
  return {
    description: describeElement(element),
    // What is drawn on a canvas cannot be read back.
    isDrawn: isHelper(element) && !widgetOf(element).textContent?.trim(),
    isEditable: isRich || fits(element, '[role=spinbutton]') || element.matches(':read-write'),
    isPassword: fieldWatcher().isPassword(element),
    content: String((Reflect.get(element, 'value') ?? element.textContent) + (isHelper(element) ? widgetOf(element).textContent : '')).slice(-100_000).toWellFormed(),
  };
}
