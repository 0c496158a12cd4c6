/* The keys that the recorder keeps, and their names. It needs no DOM. */

const UNRECORDED_KEYS = /^(Shift|Control|Alt|AltGraph|Meta|OS|CapsLock|NumLock|Dead|Process|Unidentified|F5|F11|F12)$/;

const BROWSER_SHORTCUTS = /^((Control|Meta)\+(Shift\+)?([lnqrtw0=+-]|Tab|[IJC])|Alt\+(Arrow(Left|Right)|Tab))$/;

/** @param {MouseEvent | KeyboardEvent} event */
export function modifiersOf(event) {
  return ['Control', 'Alt', 'Meta', 'Shift'].filter(name => event.getModifierState(name));
}

/**
 * The chord, such as `Control+a`, and whether it types its character. Nothing for a key that no replay should press.
 * @param {KeyboardEvent} event
 * @param {boolean} isInTextField There Alt types characters too.
 */
export function strokeOf(event, isInTextField) {
  const {key} = event;
  const isCharacter = [...key].length === 1;
  const modifiers = event.getModifierState('AltGraph') ? [] : modifiersOf(event);
  const isTyped = isCharacter && modifiers.every(it => it === 'Shift' || (it === 'Alt' && isInTextField));
  const chord = [...(isTyped ? [] : modifiers), key === ' ' ? 'Space' : key].join('+');
  if (UNRECORDED_KEYS.test(key) || BROWSER_SHORTCUTS.test(chord) || event.isComposing) return undefined;
  return {chord, isCharacter, isTyped};
}
