/* The kinds of element that several modules look for. */

export const CONTROLS =
  'a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox]';

export const CHOICES =
  '[role=menuitem], [role=menuitemcheckbox], [role=menuitemradio], [role=treeitem], [role=option], [role=tab]';
export const PRESSABLE = `${CONTROLS}, ${CHOICES}, [role=radio], [role=switch]`;

export const FIELDS = 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])';
export const TOGGLES =
  '[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox], [role=menuitemradio], [aria-pressed]';
export const CHOOSERS = '[role=combobox], [role=listbox], [role=radiogroup], [aria-haspopup=listbox]';

export const LIST_OPENERS = `${CHOOSERS}, [aria-haspopup]:not([aria-haspopup=false]), [aria-autocomplete]:not([aria-autocomplete=none]), [role=combobox] *, input[readonly]`;
export const SUGGESTING = '[role=combobox], [aria-autocomplete=list], [aria-autocomplete=both], [role=combobox] *';
export const RANGES = '[role=slider]:not(input), [role=spinbutton]:not(input)';

export const TYPED_FIELDS =
  'input, textarea, select, [role=textbox], [role=searchbox], [role=combobox], [role=slider], [role=spinbutton]';

export const OPTIONS = '[role=option], [role=treeitem], [role=menuitemradio], [role=menuitemcheckbox], [role=menuitem]';

export const CALENDARS = '[role=dialog], [role=grid]';

export const TARGETS = `${CONTROLS}, [role=menuitem], [role=option], [role=tab], [role=radio], [role=switch], [role=textbox], [role=combobox]`;

export const REPLACED_TAGS = new Set([
  'img',
  'svg',
  'canvas',
  'video',
  'iframe',
  'object',
  'embed',
  'input',
  'select',
  'textarea',
  'progress',
  'meter',
]);

/** Lists that are their own field, and always open. */
export const INLINE_LISTS = '[role=listbox], [role=radiogroup]';

/** The tag of the guide's overlay, which snapshots leave out. */
export const GUIDE_TAG = 'tabscope-guide';

/**
 * Whether it takes text through the EditContext API, and draws that itself.
 * @param {Element} element
 */
export function hasEditContext(element) {
  return !!Reflect.get(element, 'editContext');
}

/**
 * The labels of a checkbox, a radio or a file input. A styled one is often hidden, and worked through them.
 * @param {Node} node
 */
export function standInLabels(node) {
  const mayBeStyled = node instanceof HTMLInputElement && ['checkbox', 'radio', 'file'].includes(node.type);
  return mayBeStyled ? [...(node.labels ?? [])] : [];
}
