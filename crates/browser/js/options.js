/* The options that a field offers, with or without roles. */

const OPTIONS = '[role=option], [role=treeitem], [role=menuitemradio], [role=menuitemcheckbox], [role=menuitem]';

/**
 * What showed before a closed field was touched, and so belongs to something else.
 * @type {WeakSet<Element>}
 */
let foreign = new WeakSet();

/**
 * The boxes around the option or the day that was found last, from the inside out.
 * @type {Element[]}
 */
let choiceBoxes = [];

/** @param {Element} field */
function noteForeignPopups(field) {
  [foreign, choiceBoxes] = [new WeakSet(), []];
  if (isOpen(field)) return;
  const options = fits(field, LIST_OPENERS) ? [...everyElement(document)].filter(each => fits(each, OPTIONS) && isShown(each)) : [];
  foreign = new WeakSet([...options, ...elementsBeside(field)]);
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
  const [first] = shownOptions(field);
  const own = lineage(field);
  const list = first && lineage(first).find(each => (each === field || !own.includes(each)) && each.scrollHeight > each.clientHeight + 8 && getComputedStyle(each).overflowY !== 'visible');
  if (!list) return undefined;
  const [start, wanted] = [list.scrollTop, squeeze(value).toLowerCase()];
  for (let top = 0; top < list.scrollHeight && performance.now() < deadline; top += Math.max(list.clientHeight, 50)) {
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
  const takesSeveral = lineage(option).some(each => each.ariaMultiSelectable === 'true');
  const isMarked = option.ariaChecked === 'true' || (takesSeveral && option.ariaSelected === 'true');
  // The text in a field may be only what was typed to search.
  const isTagged = !fits(field, '[role=listbox], [role=radiogroup]') && widgetTexts(field).some(text => names.includes(text)) && !!widgetOf(field).querySelector('input');
  const isDisabled = fits(option, '[disabled], [aria-disabled=true]') || getComputedStyle(option).pointerEvents === 'none';
  noteChoice(field, option);
  return {names, isDisabled, isChosen: isMarked, mayBeChosen: isTagged};
}

/**
 * @param {Element} field
 * @param {Element} choice
 */
function noteChoice(field, choice) {
  const own = lineage(field);
  choiceBoxes = lineage(choice).filter(each => !own.includes(each));
}

/** The button with which the popup, if it is still open, wants a choice confirmed. */
async function confirmingButton() {
  const confirms = (/** @type {Element} */ each) => fits(each, 'button, [role=button]') && !fits(each, OPTIONS) && /^(ok|okay|done|apply|confirm|select|choose|set)$/i.test(squeeze(each.textContent));
  const floats = choiceBoxes.some(each => ['absolute', 'fixed'].includes(getComputedStyle(each).position));
  const button = floats ? choiceBoxes.slice(-1).flatMap(popup => [...drawnElements(popup).take(5000)]).find(each => confirms(each) && isPerceived(each)) : undefined;
  if (!button) return undefined;
  // The popup may be closing by itself.
  await Promise.race([Promise.allSettled(choiceBoxes.flatMap(each => each.getAnimations()).map(each => each.finished)), nextFrame().then(() => new Promise(done => setTimeout(done, 500)))]);
  await nextFrame();
  return button.isConnected && isPerceived(button) && !fits(button, ':disabled') ? button : undefined;
}

/**
 * What the widget shows besides its popups.
 * @param {Element} field
 */
function widgetTexts(field) {
  const widget = widgetOf(field);
  const floating = [...drawnElements(widget).take(2000)].filter(each => fits(each, `[role=listbox], [role=menu], [aria-live], ${OPTIONS}`) && !lineage(field).includes(each));
  return shownTexts(widget, [...popupsOf(field).filter(popup => fits(popup, '[role=listbox]') || sizeOf(popup).height > sizeOf(widget).height), ...floating]);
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
    const shown = isList ? shownOptions(field).filter(isMarked).flatMap(each => optionNames(each).slice(0, 1)) : [Reflect.get(field, 'value') ?? '', ...widgetTexts(field)].map(squeeze).filter(Boolean);
    const marked = shownOptions(field).filter(each => lineage(each).some(around => around.ariaMultiSelectable === 'true') && isMarked(each)).flatMap(optionNames);
    const [all, wanted] = [[...shown, ...marked].map(text => text.toLowerCase()), names.map(name => name.toLowerCase())];
    const isShownAs = (/** @type {string} */ name) => all.some(text => text === name || text.split(/\s*[,;×]\s*/).includes(name) || (name.length > 2 && text.includes(name)));
    return {isChosen: wanted.some(isShownAs), shown: shorten(shown.join(' '), 300)};
  };
  for (let frames = 0; frames < 6 && read()?.isChosen === false; frames++) await nextFrame();
  return read();
}

/** @param {Element} field */
function hasSuggestions(field) {
  const isList = (/** @type {Element} */ popup) => !fits(popup, '[role=tooltip], [role=alert], [role=status]') && (fits(popup, '[role=listbox], ul') || !!popup.querySelector(`li, ${OPTIONS}`) || getComputedStyle(plainOptions(popup)[0] ?? popup).cursor === 'pointer' || plainOptions(popup).length > 1 || !!findOption(field, Reflect.get(field, 'value')));
  return field instanceof HTMLInputElement && field.isConnected && !fieldWatcher().isPassword(field) && popupsOf(field).some(isList);
}

/** @param {Element} field */
async function isStillOpen(field) {
  await nextFrame();
  return field.isConnected && field.ariaExpanded === 'true' && shownOptions(field).some(option => lineage(option).some(each => each.ariaMultiSelectable === 'true'));
}
