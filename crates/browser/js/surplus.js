/* The choices that a field with several values has besides those that are wanted. */

/**
 * Whether one label, too, stands for all that is to be chosen, as it does in a `<select multiple>`.
 * @param {Element} field
 */
function showsWholeList(field) {
  return fits(field, '[role=listbox][aria-multiselectable=true]');
}

/**
 * The tags that the widget shows, each with its text and the control that removes it.
 * @param {Element} field
 */
function tagsOf(field) {
  const [own, popups] = [lineage(field), popupsOf(field)];
  const removes = (/** @type {Element} */ each) => ['aria-label', 'title', 'class', 'data-testid', 'part'].some(name => /remove|delete|close|dismiss|deselect/i.test(attributeOf(each, name) ?? ''));
  const removers = [...drawnElements(widgetOf(field)).take(1000)].filter(each => removes(each) && isShown(each) && !lineage(each).some(around => popups.includes(around)));
  return removers.filter(each => !removers.some(other => other !== each && lineage(other).includes(each))).flatMap(remover => {
    const wordsIn = (/** @type {Element} */ box) => shownTexts(box, each => each === remover).filter(text => /[\p{L}\p{N}]/u.test(text));
    const tag = lineage(remover).slice(1).find(each => own.includes(each) || wordsIn(each).length);
    // One that is beside the field, and in no tag, clears all.
    return tag && !own.includes(tag) ? [{names: [wordsIn(tag).join(' '), ...wordsIn(tag)], control: remover}] : [];
  });
}

/**
 * What is chosen and has none of the `wanted` names, each with the element on which a click drops it.
 * @param {Element} field
 * @param {string[]} wanted
 */
function surplusOf(field, wanted) {
  const isMarked = (/** @type {Element} */ option) => option.ariaChecked === 'true' || isOneOfChosen(field, option) || (fits(field, '[role=listbox]') && option.ariaSelected === 'true');
  const options = shownOptions(field).filter(isMarked).map(control => ({names: optionNames(control), control}));
  const kept = new Set(wanted.map(name => squeeze(name).toLowerCase()));
  const tags = fits(field, '[role=listbox], [role=radiogroup]') ? [] : tagsOf(field);
  return [...options, ...tags].filter(({names}) => !names.some(name => kept.has(name.toLowerCase())));
}

/**
 * @param {Element} field
 * @param {string[]} wanted
 */
async function surplusLabels(field, wanted) {
  await nextFrame();
  return field.isConnected ? [...new Set(surplusOf(field, wanted).map(({names}) => shorten(names[0] ?? '', 60)))] : [];
}

/**
 * @param {Element} field
 * @param {string[]} wanted
 */
function firstSurplus(field, wanted) {
  return surplusOf(field, wanted)[0]?.control;
}
