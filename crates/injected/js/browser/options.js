/* The options that a field offers, with or without roles. */

const OPTIONS = '[role=option], [role=treeitem], [role=menuitemradio], [role=menuitemcheckbox], [role=menuitem]';

/**
 * What showed before a closed field was touched, and so belongs to something else.
 * @type {WeakSet<Element>}
 */
let foreign = new WeakSet();

/**
 * What each field showed before it was touched, and what it held when an option was found.
 * @type {WeakMap<Element, {shown: string, hadInlineList: boolean, typed?: string}>}
 */
const beforeChoice = new WeakMap();
/**
 * The button that stood beside the option or the day that was found last, to confirm it.
 * @type {Element | undefined}
 */
let toConfirm;

/**
 * Tells what belongs to the field afterwards from what was there before.
 * @param {Element} field
 * @param {string} value
 */
function noteSurroundings(field, value) {
  [foreign, toConfirm] = [new WeakSet(), undefined];
  const opensList = fits(field, LIST_OPENERS);
  const hadInlineList = opensList && isOpen(field) && shownOptions(field).some(option => !floatingAround(field, option).length);
  beforeChoice.set(field, {shown: opensList ? widgetTexts(field).join(' ') : '', hadInlineList});
  if (isOpen(field)) return;
  const others = opensList || dayOf(value) ? [...everyElement(document)].filter(each => fits(each, `${OPTIONS}, ${CALENDARS}`) && isShown(each)) : [];
  foreign = new WeakSet([...others, ...elementsBeside(field)]);
}

/**
 * The boxes around an element that float apart from the field, from the inside out.
 * @param {Element} field
 * @param {Element} element
 */
function floatingAround(field, element) {
  const own = lineage(field);
  return lineage(element).slice(1).filter(each => !own.includes(each) && ['absolute', 'fixed'].includes(getComputedStyle(each).position));
}

/**
 * Whether the closed field shows that this option is chosen. A second click might drop it.
 * @param {Element} field
 * @param {string} value
 */
function showsChoice(field, value) {
  return !!value && !isOpen(field) && fits(field, LIST_OPENERS) && ([Reflect.get(field, 'value'), ...widgetTexts(field)].includes(value) || tagsOf(field).some(({names}) => names.includes(value))) && !popupsOf(field).length;
}

/** @param {Element} field */
function isOpen(field) {
  return fits(field, '[role=listbox], [role=radiogroup]') || lineage(field).slice(0, 3).some(each => each.ariaExpanded === 'true');
}

/**
 * What lies just below and above the field, and the boxes around that.
 * @param {Element} field
 */
function elementsBeside(field) {
  const {left, right, top, bottom} = sizeOf(field);
  const points = [left + 12, (left + right) / 2].flatMap(x => [bottom + 28, bottom + 60, top - 28, top - 60].map(y => ({x, y})));
  return points.flatMap(({x, y}) => lineage(deepestAt(x, y)));
}

/**
 * The lists that the field names, and the boxes that have come up beside it.
 * @param {Element} field
 */
function popupsOf(field) {
  if (fits(field, '[role=listbox], [role=radiogroup]')) return [field];
  const own = lineage(field);
  const floats = (/** @type {Element} */ each) => ['absolute', 'fixed'].includes(getComputedStyle(each).position) && !own.includes(each);
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const ids = own.slice(0, 3).flatMap(each => (each === field || fits(each, '[role=combobox]') ? `${each.getAttribute('aria-controls') ?? ''} ${each.getAttribute('aria-owns') ?? ''}`.split(/\s+/) : []));
  // A list may be only a copy for screen readers, within the popup that people see.
  const named = ids.flatMap(id => root.getElementById(id) ?? document.getElementById(id) ?? []).flatMap(list => (isPerceived(list) ? list : (lineage(list).find(each => floats(each) && isPerceived(each)) ?? [])));
  if (named.length) return [...new Set(named)];
  const isBackdrop = (/** @type {Element} */ each) => sizeOf(each).width >= innerWidth - 20 && sizeOf(each).height >= innerHeight - 20;
  const beside = [...new Set(elementsBeside(field))].filter(each => !foreign.has(each) && floats(each) && !isBackdrop(each));
  return beside.filter(each => !beside.some(other => other !== each && lineage(each).includes(other)));
}

/** @param {Element} field */
function shownOptions(field) {
  const popups = popupsOf(field);
  const kinds = fits(field, '[role=radiogroup]') ? '[role=radio], [type=radio]' : OPTIONS;
  const isOption = (/** @type {Element} */ each) => fits(each, kinds) && (each instanceof HTMLInputElement || isPerceived(each));
  const withRole = popups.flatMap(popup => [...drawnElements(popup)].filter(isOption));
  if (withRole.length) return withRole;
  const elsewhere = fits(field, LIST_OPENERS) ? [...everyElement(document)].filter(each => !foreign.has(each) && isOption(each)) : [];
  return elsewhere.length && !(isOpen(field) && popups.length) ? elsewhere : popups.flatMap(plainOptions);
}

/**
 * The items of a list without roles: each outermost box that is one line high, or else holds text of its own.
 * @param {Element} box
 * @returns {Element[]}
 */
function plainOptions(box) {
  const children = drawnChildren(box).filter(child => (isElement(child) ? shownTexts(child).length && isPerceived(child) : child.data.trim()));
  const isBlock = (/** @type {Element | Text} */ child) => isElement(child) && getComputedStyle(child).display !== 'inline';
  if (!children.length || fits(box, FIELDS)) return [];
  return children.every(isBlock) ? children.flatMap(child => plainOptions(/** @type {Element} */ (child))) : [box];
}

/**
 * Its whole label first, and then the other names that it goes by.
 * @param {Element} option
 */
function optionNames(option) {
  const lines = shownTexts((option instanceof HTMLInputElement && option.labels?.[0]) || option);
  const worded = lines.filter(line => /[\p{L}\p{N}]/u.test(line));
  return [option.ariaLabel, lines.join(' '), worded.join(' '), worded[0], attributeOf(option, 'value'), attributeOf(option, 'data-value')].map(squeeze).filter(Boolean);
}

/**
 * The option with exactly that label, or else the only one that goes by that name in any case.
 * @param {Element} field
 * @param {string} value
 */
function findOption(field, value) {
  const [options, wanted] = [shownOptions(field), squeeze(value)];
  const names = options.map(optionNames);
  const alike = options.filter((_, at) => names[at].some(name => name.toLowerCase() === wanted.toLowerCase()));
  return options.find((_, at) => names[at][0] === wanted) ?? (alike.length === 1 ? alike[0] : undefined);
}

/**
 * What is offered, and whether more is on its way.
 * @param {Element} field
 */
function surveyOptions(field) {
  const [popups, options] = [popupsOf(field), shownOptions(field)];
  const within = [widgetOf(field), ...popups].flatMap(each => [each, ...drawnElements(each).take(500)]);
  const isLoading = within.some(each => fits(each, '[aria-busy=true], [role=progressbar]') && isShown(each)) || (options.length <= 1 && popups.some(each => /\b(loading|searching)\b/i.test(each.textContent ?? '')));
  return {hasPopup: popups.length + options.length > 0, isLoading, labels: options.slice(0, 15).map(option => shorten(optionNames(option)[0] ?? '', 60)), count: options.length};
}

/**
 * Scrolls through a list that draws only some of its options, until it shows the one wanted.
 * @param {Element} field
 * @param {string} value
 */
async function seekOption(field, value) {
  const deadline = performance.now() + 12_000;
  const options = shownOptions(field);
  const [first] = options;
  const own = lineage(field);
  const list = first && lineage(first).find(each => (each === field || !own.includes(each)) && each.scrollHeight > each.clientHeight + 8 && getComputedStyle(each).overflowY !== 'visible');
  if (!list) return undefined;
  const [start, wanted] = [list.scrollTop, squeeze(value).toLowerCase()];
  // A list that has drawn all of its options can only get more at its end.
  const isWhole = sizeOf(options[options.length - 1]).bottom - sizeOf(first).top > 0.9 * list.scrollHeight;
  for (let top = isWhole ? list.scrollHeight - list.clientHeight : 0; top < list.scrollHeight && performance.now() < deadline; top += Math.max(list.clientHeight, 50)) {
    list.scrollTo({top, behavior: 'instant'});
    await nextFrame();
    const option = squeeze(list.textContent).toLowerCase().includes(wanted) || list.querySelector('slot') ? findOption(field, value) : undefined;
    if (option) return option;
  }
  list.scrollTo({top: start, behavior: 'instant'});
  return undefined;
}

/**
 * The name to look for in the widget afterwards, and whether a click would undo an earlier choice.
 * @param {Element} field
 * @param {Element} option
 */
function describeOption(field, option) {
  const names = optionNames(option);
  const before = beforeChoice.get(field);
  const isTyped = fits(field, 'input:read-write');
  if (before && isTyped) before.typed = Reflect.get(field, 'value');
  const isMarked = option.ariaChecked === 'true' || isOneOfChosen(field, option);
  // The text in a field may be only what was typed to search.
  const isShownChosen = !fits(field, '[role=listbox], [role=radiogroup]') && widgetTexts(field).some(text => names.includes(text));
  const isDisabled = fits(option, '[disabled], [aria-disabled=true]') || getComputedStyle(option).pointerEvents === 'none';
  const leadsAway = [...lineage(option).slice(0, 2), ...drawnElements(option)].some(each => fits(each, '[role=menuitem], a[href]:not([href="#"], [href^=javascript])'));
  noteChoice(field, option);
  return {names, isDisabled, isCommand: isTyped && (leadsAway || !!before?.hadInlineList), isChosen: isMarked, mayBeChosen: isShownChosen || option.ariaSelected === 'true'};
}

/**
 * Whether it is marked in a list that takes several values. The option under the cursor may be marked for that alone.
 * @param {Element} field
 * @param {Element} option
 */
function isOneOfChosen(field, option) {
  const isActive = !!option.id && lineage(field).slice(0, 4).some(each => attributeOf(each, 'aria-activedescendant') === option.id);
  return option.ariaSelected === 'true' && !isActive && lineage(option).some(each => each.ariaMultiSelectable === 'true');
}

/**
 * @param {Element} field
 * @param {Element} choice
 */
function noteChoice(field, choice) {
  const confirms = (/** @type {Element} */ each) => fits(each, 'button, [role=button]') && !fits(each, OPTIONS) && /^(ok|okay|done|apply|confirm|select|choose|set)$/i.test(squeeze(each.textContent));
  const popups = fits(field, '[role=listbox], [role=radiogroup]') ? [] : floatingAround(field, choice);
  const button = popups.values().map(popup => drawnElements(popup).take(5000).find(each => confirms(each) && isPerceived(each))).find(Boolean);
  toConfirm = button === choice ? undefined : button;
}

/** The button with which the popup, if it is still open, wants a choice confirmed. */
async function confirmingButton() {
  const button = toConfirm;
  if (!button) return undefined;
  // The popup may be closing by itself.
  const closing = Promise.allSettled(lineage(button).slice(1).flatMap(each => each.getAnimations()).map(each => each.finished));
  await Promise.race([closing, new Promise(done => setTimeout(done, 500))]);
  await nextFrame();
  return button.isConnected && isPerceived(button) && !fits(button, ':disabled') ? button : undefined;
}

/**
 * What the widget shows besides its popups.
 * @param {Element} field
 */
function widgetTexts(field) {
  const [widget, own] = [widgetOf(field), lineage(field)];
  const [frame, popups] = [sizeOf(widget), popupsOf(field)];
  return shownTexts(widget, each => {
    const {display, opacity} = getComputedStyle(each);
    if (own.includes(each) || display === 'contents') return false;
    const {top, bottom, height} = sizeOf(each);
    const liesApart = height > 0 && (top >= frame.bottom - 1 || bottom <= frame.top + 1 || height > frame.height * 1.5);
    return liesApart || opacity === '0' || fits(each, 'select, [aria-live]') || (popups.includes(each) && fits(each, '[role=listbox]')) || (!!each.textContent && !isPerceived(each));
  });
}

/**
 * Whether the widget shows that an option with one of these names is chosen, and what it shows.
 * @param {HTMLElement} touched
 * @param {string[]} names
 */
async function readChoice(touched, names) {
  const read = () => {
    const field = touched.isConnected ? touched : replacementOf(touched);
    if (!field) return null;
    const isList = fits(field, '[role=listbox], [role=radiogroup]');
    const isMarked = (/** @type {Element} */ each) => each.ariaSelected === 'true' || isChecked(each);
    const [before, options, value] = [beforeChoice.get(touched), shownOptions(field), Reflect.get(field, 'value') ?? ''];
    // Search text that is still there, under a list that is still open, is no choice.
    const held = value === before?.typed && options.length ? '' : value;
    const shown = isList ? options.filter(isMarked).flatMap(each => optionNames(each).slice(0, 1)) : [held, ...widgetTexts(field)].map(squeeze).filter(Boolean);
    const marked = options.filter(each => isChecked(each) || isOneOfChosen(field, each)).flatMap(optionNames);
    const [all, wanted] = [[...shown, ...marked].map(text => text.toLowerCase()), names.map(name => name.toLowerCase())];
    const words = (/** @type {string} */ text) => ` ${text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim()} `;
    const hasChanged = !isList && (widgetTexts(field).join(' ') !== before?.shown || held !== (before?.typed ?? ''));
    const isShownAs = (/** @type {string} */ name) => all.some(text => text.split(/\s*[,;×]\s*/).concat(text).includes(name) || (hasChanged && name.length > 2 && words(text).includes(words(name))));
    return {isChosen: wanted.some(isShownAs), shown: shorten(shown.join(' '), 300)};
  };
  for (let frames = 0; frames < 6 && read()?.isChosen === false; frames++) await nextFrame();
  return read();
}

/** @param {Element} field */
function hasSuggestions(field) {
  const invites = (/** @type {Element} */ item) => fits(item, OPTIONS) || getComputedStyle(item).cursor === 'pointer';
  const isList = (/** @type {Element} */ popup) => !fits(popup, '[role=tooltip], [role=alert], [role=status]') && (fits(popup, '[role=listbox]') || drawnElements(popup).take(100).some(invites) || !!findOption(field, Reflect.get(field, 'value')));
  return field instanceof HTMLInputElement && field.isConnected && !fieldWatcher().isPassword(field) && popupsOf(field).some(isList);
}

/** @param {Element} field */
async function isStillOpen(field) {
  await nextFrame();
  return field.isConnected && field.ariaExpanded === 'true' && shownOptions(field).some(option => lineage(option).some(each => each.ariaMultiSelectable === 'true'));
}
