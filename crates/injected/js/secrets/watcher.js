/* Sees password fields and edits. It runs in the isolated world of every document, before the scripts of the page. */

/**
 * @typedef {object} FieldWatcher
 * @property {WeakMap<Element, string | null>} edited Each field that took input, with what it held before if that is known.
 * @property {(element: unknown) => element is HTMLInputElement} isPassword Whether it is or was a password field.
 * @property {(field: HTMLInputElement, value?: string) => void} report
 * @property {(field: HTMLInputElement) => string} namesOf What may tell that its value is a secret, one name to a line.
 * @property {(root: ParentNode) => void} scan
 * @property {() => string[]} revealedPasswords
 * @property {(type: string, signal: AbortSignal, listener: (event: Event) => void) => void} hearFirst Listens at the window, ahead of the page if it can.
 */

/**
 * The one watcher of this document, started at the first call.
 * @returns {FieldWatcher}
 */
export function fieldWatcher() {
  const key = Symbol.for('fieldWatcher');
  if (!Reflect.has(globalThis, key)) Reflect.set(globalThis, key, startFieldWatcher());
  return Reflect.get(globalThis, key);
}

/** @returns {FieldWatcher} */
function startFieldWatcher() {
  const MAX_FIELDS = 20;
  const MAX_LENGTH = 8192;
  /** @type {FieldWatcher['edited']} */
  const edited = new WeakMap();
  /**
   * Held weakly, or a search for leaks would find them.
   * @type {{field: WeakRef<HTMLInputElement>, value: string}[]}
   */
  let passwords = [];
  const recordOf = (/** @type {Element} */ field) => passwords.find(each => each.field.deref() === field);
  let lastCode = '';

  /** @type {FieldWatcher['namesOf']} */
  const namesOf = field => {
    const names = [field.ariaLabel, field.labels?.[0]?.textContent, field.placeholder, field.name, field.id];
    const label = names.find(name => name?.trim()) ?? '';
    // Under this name, only a card's number is a secret.
    const card = /card|karte|carte|carta|cartão|tarjeta|kaart|payment/i.test(names.join()) ? 'card' : '';
    return `${label.replace(/\s+/g, ' ').slice(0, 100)}\n${field.autocomplete}\n${card}`.toWellFormed();
  };

  /**
   * For boxes that only their label tells from other fields: those beside this one that have the same label.
   * @param {HTMLInputElement} field
   */
  const labelledBoxesOf = field => {
    const nameOf = (/** @type {HTMLInputElement} */ box) => namesOf(box).replace(/\d/g, '');
    const isBox = (/** @type {HTMLInputElement} */ box) =>
      ['text', 'tel', 'number'].includes(box.type) && box.value.length <= 1;
    if (
      !isBox(field) ||
      !/otp|verif|one.time|\bpin\b|(security|login|pass) ?code/i.test(
        nameOf(field) + field.closest('fieldset')?.querySelector('legend')?.textContent,
      )
    )
      return [];
    let group = field.parentElement;
    for (let level = 0; level < 2 && group?.getElementsByTagName('input').length === 1; level++)
      group = group.parentElement;
    const inputs = group?.getElementsByTagName('input') ?? [];
    return inputs.length > 9 ? [] : [...inputs].filter(box => isBox(box) && nameOf(box) === nameOf(field));
  };

  /**
   * All the boxes of the one-time code or PIN of which this field takes one character. None for a puzzle or a postcode.
   * @param {HTMLInputElement} field
   */
  const secretBoxesOf = field => {
    const BOX = 'input:is([maxlength="1"], [size="1"], [autocomplete=one-time-code]):not([type=hidden])';
    const marked = () =>
      /** @type {HTMLInputElement[]} */ (
        [.../** @type {ParentNode} */ (field.getRootNode()).querySelectorAll(BOX)].filter(
          box => Reflect.get(box, 'form') === field.form,
        )
      );
    const boxes = field.matches(BOX) ? marked() : labelledBoxesOf(field);
    if (boxes.length < 4 || boxes.length > 8) return [];
    let group = field.parentElement;
    while (group && !boxes.every(box => group?.contains(box))) group = group.parentElement;
    const words = [
      namesOf(boxes[0]),
      group?.ariaLabel,
      group?.textContent?.slice(0, 200),
      group?.previousElementSibling?.textContent?.slice(0, 200),
    ].join();
    return !/post|zip/i.test(words) && (boxes.length === 6 || /code|otp|\bpin|verif/i.test(words)) ? boxes : [];
  };

  /** @type {FieldWatcher['isPassword']} */
  const isPassword = /** @returns {element is HTMLInputElement} */ element =>
    element instanceof HTMLInputElement &&
    (element.type === 'password' ||
      element.autocomplete.endsWith('-password') ||
      !!recordOf(element) ||
      secretBoxesOf(element).length > 0 ||
      !['', 'none'].includes(getComputedStyle(element).getPropertyValue('-webkit-text-security')));

  /** @type {FieldWatcher['report']} */
  const report = (field, value = field.value) => {
    const boxes = secretBoxesOf(field);
    if (boxes.length) {
      // One character is no secret by itself.
      const code = value.length >= boxes.length ? value : boxes.map(box => box.value).join('');
      if (code.length >= boxes.length && code !== lastCode)
        Reflect.get(globalThis, 'tabscopePassword')?.((lastCode = code).toWellFormed());
      return;
    }
    const earlier = recordOf(field);
    if (earlier?.value === value || value.length > MAX_LENGTH) return;
    passwords = [
      ...passwords.filter(each => each !== earlier).slice(1 - MAX_FIELDS),
      {field: new WeakRef(field), value},
    ];
    Reflect.get(globalThis, 'tabscopePassword')?.(value.toWellFormed());
  };

  /** @type {FieldWatcher['scan']} */
  const scan = root => {
    const known = passwords.map(each => each.field.deref());
    const found = root.querySelectorAll('input[type=password], input[autocomplete$="-password"]');
    for (const field of [...known, ...found]) if (field instanceof HTMLInputElement) report(field);
  };

  const revealedPasswords = () => {
    scan(document);
    // Some apps show a password by putting another field in the place of its own.
    const isHidden = (/** @type {HTMLInputElement | undefined} */ field) =>
      field?.isConnected && field.type === 'password';
    return passwords.filter(each => each.value && !isHidden(each.field.deref())).map(each => each.value.toWellFormed());
  };

  /** @param {Event} event */
  const onInput = event => {
    const [field] = event.composedPath();
    if (!(field instanceof HTMLElement)) return;
    const isBefore = event.type === 'beforeinput';
    if (event.isTrusted && !edited.has(field))
      edited.set(field, isBefore ? (Reflect.get(field, 'value') ?? field.textContent) : null);
    if (isBefore || !(field instanceof HTMLInputElement)) return;
    if (/^[\d -]{14,23}$/.test(field.value))
      Reflect.get(globalThis, 'tabscopeNumber')?.(`${field.value}\n${namesOf(field)}`);
    if (isPassword(field)) report(field);
  };

  /**
   * A value that a script put in a field is read before a press can show it.
   * @param {Event} event
   */
  const onPress = event => {
    for (const root of event.composedPath()) if (root instanceof Document || root instanceof ShadowRoot) scan(root);
  };

  /**
   * Listeners at the window run in the order in which they were added, so later ones of ours share these.
   * @type {Map<string, Set<(event: Event) => void>>}
   */
  const early = new Map(
    [
      'pointerdown',
      'pointerup',
      'mousedown',
      'mouseup',
      'click',
      'dblclick',
      'auxclick',
      'contextmenu',
      'keydown',
      'keypress',
      'keyup',
      'beforeinput',
      'input',
      'paste',
    ].map(type => [type, new Set()]),
  );

  /** @type {FieldWatcher['hearFirst']} */
  const hearFirst = (type, signal, listener) => {
    const own = (/** @type {Event} */ event) => listener(event);
    if (signal.aborted) return;
    if (!early.get(type)?.add(own)) addEventListener(type, own, {capture: true, signal});
    signal.addEventListener('abort', () => early.get(type)?.delete(own));
  };

  /** @param {Event} event */
  const relay = event => {
    const [listeners, wasStopped] = [early.get(event.type), event.cancelBubble];
    for (const listener of [...(listeners ?? [])])
      if (listeners?.has(listener) && event.cancelBubble === wasStopped) listener(event);
  };

  // In a sandboxed frame no listener runs, and adding one puts an error in the console.
  if (!matchMedia('(scripting: none)').matches) {
    const options = {capture: true, passive: true};
    for (const type of ['beforeinput', 'input']) addEventListener(type, onInput, options);
    for (const type of ['DOMContentLoaded', 'pointerdown', 'click']) addEventListener(type, onPress, options);
    for (const type of early.keys()) addEventListener(type, relay, true);
  }
  if (document.readyState !== 'loading') scan(document);
  return {edited, isPassword, report, namesOf, scan, revealedPasswords, hearFirst};
}
