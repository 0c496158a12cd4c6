/* The ways in which Playwright finds just one element. Whatever it might also match counts as a rival. */

/**
 * One call such as `getByRole`. Without `exact`, a text matches in any case and as part of a longer one.
 * @typedef {{by: string, text: string, role?: string, exact?: boolean, hasText?: string, nth?: number}} Query
 */

/**
 * The elements that have each role without saying so.
 * @type {Record<string, string>}
 */
const NATIVE_ROLES = {
  button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
  link: 'a[href], area[href]',
  checkbox: 'input[type=checkbox]',
  radio: 'input[type=radio]',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  listbox: 'select:is([multiple], [size]:not([size="0"], [size="1"]))',
  combobox: 'select, input[list]',
  searchbox: 'input[type=search]',
  textbox: 'textarea, input:not([type=hidden])',
  heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img:not([alt=""])',
  option: 'option',
  dialog: 'dialog',
  row: 'tr',
  listitem: 'li',
  article: 'article',
  navigation: 'nav',
  main: 'main',
  group: 'fieldset',
  status: 'output',
};
const NAMED_BY_CONTENT = /^(button|link|checkbox|radio|switch|heading|option|tab|menuitem.*|treeitem|gridcell|columnheader|tooltip)$/;
const OTHER_ROLES = /^(alert|alertdialog|form|grid|menu|progressbar|region|tabpanel|toolbar|tree)$/;
const MAX_NAME_LENGTH = 80;

/** @param {string | null | undefined} text */
function normalText(text) {
  return squeeze(text?.replace(/[\u200b\u00ad]/g, ''));
}

/** @param {Element} element */
function ariaRoleOf(element) {
  const given = attributeOf(element, 'role')?.trim().split(' ')[0];
  if (given) return given in NATIVE_ROLES || NAMED_BY_CONTENT.test(given) || OTHER_ROLES.test(given) ? given : undefined;
  return Object.keys(NATIVE_ROLES).find(role => fits(element, NATIVE_ROLES[role]));
}

/** @param {Element} element */
function isAriaHidden(element) {
  const boxed = lineage(element).find(each => getComputedStyle(each).display !== 'contents');
  return !boxed?.checkVisibility({visibilityProperty: true}) || lineage(element).some(each => attributeOf(each, 'aria-hidden') === 'true');
}

/**
 * The runs of text, and of what stands for text, that make up an element's content.
 * @param {Element} top
 * @param {Element} field Whose own value is no part of its name.
 * @returns {string[]}
 */
function contentRuns(top, field) {
  return drawnChildren(top).flatMap(child => {
    if (isText(child)) return child.data;
    if (child === field || attributeOf(child, 'aria-hidden') === 'true' || getComputedStyle(child).display === 'none') return [];
    const runs = [attributeOf(child, 'aria-label') || attributeOf(child, 'alt') || contentRuns(child, field)].flat();
    return getComputedStyle(child).display === 'inline' && tagOf(child) !== 'br' ? runs : ['\0', ...runs, '\0'];
  });
}

/**
 * @param {Element} element
 * @returns {Element[]}
 */
function labelsOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const referred = attributeOf(element, 'aria-labelledby')?.split(/\s+/).flatMap(id => root.getElementById(id) ?? []);
  return referred?.length ? referred : attributeOf(element, 'aria-label')?.trim() ? [] : [...(Reflect.get(element, 'labels') ?? [])];
}

/**
 * Its accessible name, and whether nothing that is hard to foresee, such as an icon, joins that.
 * @param {Element} element
 * @param {string} role
 */
function ariaNameOf(element, role) {
  const [labels, own] = [labelsOf(element), normalText(attributeOf(element, 'aria-label'))];
  if (!labels.length && own) return {text: own, isWhole: true};
  const legend = element.querySelector(':scope > legend');
  const sources = labels.length ? labels : legend ? [legend] : NAMED_BY_CONTENT.test(role) ? [element] : [];
  const text = normalText(sources.map(it => (it === element ? '' : attributeOf(it, 'aria-label')) || contentRuns(it, element).join('')).join(' ').replaceAll('\0', ' '));
  /** @param {Element} each */
  const addsText = each => each !== element && fits(each, 'input, select, textarea, [title], [aria-labelledby]');
  const generates = (/** @type {Element} */ each) => ['::before', '::after'].some(it => !/^(none|normal|"\s*")$/.test(getComputedStyle(each, it).content));
  if (text) return {text, isWhole: !sources.flatMap(it => [it, ...drawnElements(it).take(50)]).some(it => addsText(it) || generates(it))};
  const fallback = [fits(element, 'input:is([type=button], [type=submit], [type=reset])') ? 'value' : 'alt', 'title', 'placeholder'].map(name => normalText(attributeOf(element, name))).find(Boolean);
  // An icon that a style rule draws is a name already.
  return {text: fallback && ![element, ...drawnElements(element).take(50)].some(generates) ? fallback : '', isWhole: true};
}

/**
 * @param {string} text
 * @param {string} part
 */
function hasPart(text, part) {
  return text.toLowerCase().includes(part.toLowerCase());
}

/**
 * The start of a long text, up to the end of a word.
 * @param {string} text
 */
function startOf(text) {
  return (text.length > MAX_NAME_LENGTH ? text.slice(0, MAX_NAME_LENGTH).replace(/ \S*$/, '') : text).toWellFormed();
}

/**
 * The innermost elements whose text passes the test.
 * @param {Element} top
 * @param {string} part What any such text has in it.
 * @param {(text: string) => boolean} passes
 * @returns {Element[]}
 */
function withText(top, part, passes) {
  const text = normalText(fits(top, 'input:is([type=button], [type=submit])') ? attributeOf(top, 'value') : memberOf(top, 'textContent') + (top.shadowRoot?.textContent ?? ''));
  if (fits(top, 'script, style, noscript, head') || !hasPart(text, part)) return [];
  const inner = [...memberOf(top, 'children')].flatMap(child => withText(child, part, passes));
  return inner.length || !passes(text) ? inner : [top];
}

/** Finds queries in one state of the document. */
class Finder {
  roots = everyRoot();
  /** @type {Map<string, {element: Element, name: {text: string, isWhole: boolean}}[]>} */
  byRole = new Map();

  /** @param {string} selector */
  select(selector) {
    return this.roots.flatMap(root => [...root.querySelectorAll(selector)]);
  }

  /** @param {string} role */
  withRole(role) {
    const find = () => this.select(`[role~="${CSS.escape(role)}"]${role in NATIVE_ROLES ? `, ${NATIVE_ROLES[role]}` : ''}`).filter(it => ariaRoleOf(it) === role && !isAriaHidden(it));
    const all = this.byRole.get(role) ?? find().map(element => ({element, name: ariaNameOf(element, role)}));
    this.byRole.set(role, all);
    return all;
  }

  /**
   * @param {Query} query
   * @returns {Element[]}
   */
  matches({by, text, role = '', exact, hasText}) {
    const passes = (/** @type {string} */ own) => (exact ? own === text : hasPart(own, text));
    if (by === 'role') return this.withRole(role).filter(it => passes(it.name.text) && (!hasText || hasPart(normalText(it.element.textContent), hasText))).map(it => it.element);
    if (by === 'text') return [...new Set([...this.roots.flatMap(root => [...root.children]), ...this.select('input')].flatMap(top => withText(top, text, passes)))];
    if (by === 'placeholder') return this.select('[placeholder]').filter(it => passes(normalText(attributeOf(it, 'placeholder'))));
    if (by === 'testId') return this.select('[data-testid]').filter(it => attributeOf(it, 'data-testid') === text);
    const labelled = this.select('input, select, textarea, button, output, meter, progress, [aria-label], [aria-labelledby]');
    return labelled.filter(it => [attributeOf(it, 'aria-label'), ...labelsOf(it).map(label => label.textContent)].some(label => passes(normalText(label))));
  }

  /**
   * Those that go by the element alone, the best first. A text with a number in it must not match a longer number.
   * @param {Element} element
   * @returns {Query[]}
   */
  ownQueries(element) {
    /** @type {(by: string, text: string, isWhole?: boolean, role?: string) => Query[]} */
    const forms = (by, text, isWhole = true, role = undefined) => {
      const [part, whole] = [{by, role, text: startOf(text)}, {by, role, text, exact: true}];
      return !text ? [] : !isWhole || part.text !== text ? [part] : /\d/.test(text) ? [whole] : [part, whole];
    };
    const role = isAriaHidden(element) ? undefined : ariaRoleOf(element);
    const name = role ? ariaNameOf(element, role) : undefined;
    const [label] = fits(element, FIELDS) ? [attributeOf(element, 'aria-label') ?? [], ...labelsOf(element).map(it => it.textContent)].flat() : [];
    const testId = attributeOf(element, 'data-testid');
    const text = fits(element, `${FIELDS}, body, html`) || element.querySelector('script, style') ? '' : normalText(memberOf(element, 'textContent'));
    const byRole = name ? forms('role', name.text, name.isWhole, role) : [];
    const byLabel = forms('label', normalText(label));
    // The role of such a field differs between versions of Playwright.
    const isPlain = !fits(element, 'input:is([type=password], [type=file], [type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color])');
    const bare = role && isPlain ? [{by: 'role', role, text: ''}] : [];
    return [...(isPlain ? byRole : []), ...byLabel, ...(testId ? [{by: 'testId', text: testId}] : []), ...forms('placeholder', normalText(attributeOf(element, 'placeholder'))), ...forms('text', text), ...bare];
  }

  /**
   * Queries for a container, which may go by a text within it.
   * @param {Element} scope
   * @param {Element} element
   */
  scopeQueries(scope, element) {
    const role = isAriaHidden(scope) ? undefined : ariaRoleOf(scope);
    const own = this.ownQueries(scope).filter(it => it.by === 'role' || it.by === 'testId');
    if (!role || !/row|listitem|article|dialog/.test(role)) return own;
    const holders = [scope, ...drawnElements(scope).take(100)].filter(it => !it.closest('button, select') && it !== element && it.checkVisibility());
    const texts = holders.flatMap(it => drawnChildren(it).filter(isText)).map(it => startOf(normalText(it.data))).filter(Boolean).slice(0, 4);
    return [...own, ...texts.sort((a, b) => Number(/\d/.test(a)) - Number(/\d/.test(b))).map(hasText => ({by: 'role', role, text: '', hasText}))];
  }

  /**
   * @param {Element} element
   * @returns {Query[]}
   */
  cssChain(element) {
    const {selector, isUnique} = selectorFor(element, this.roots);
    const root = element.getRootNode();
    return [...(!isUnique && root instanceof ShadowRoot ? this.cssChain(root.host) : []), {by: 'css', text: selector}];
  }

  /**
   * Chains of queries that each lead to the element alone, the best first. The last is by CSS.
   * @param {Element} element
   */
  chainsTo(element) {
    const MAX_SCOPES = 3;
    const own = this.ownQueries(element).map(query => ({query, found: this.matches(query)})).filter(it => it.found.includes(element));
    const unique = own.filter(it => it.found.length === 1).map(it => [it.query]);
    const scopes = lineage(element).slice(1).filter(it => ariaRoleOf(it) || attributeOf(it, 'data-testid')).slice(0, MAX_SCOPES);
    const scoped = unique.some(([query]) => query.text) ? [] : scopes.flatMap(scope => {
      const inner = own.find(({found}) => found.filter(it => liesInside(it, scope)).length === 1);
      const outer = inner ? this.scopeQueries(scope, element).filter(query => this.matches(query).length === 1 && this.matches(query)[0] === scope) : [];
      return inner ? outer.slice(0, 3).map(query => [query, inner.query]) : [];
    });
    const byPlace = own.filter(({query, found}) => query.by === 'role' && query.text && found.length > 1 && this.roots.length === 1).slice(-1).map(({query, found}) => [{...query, nth: found.indexOf(element)}]);
    const isNamed = selectorFor(element, this.roots).isNamed;
    return [...unique.filter(([query]) => query.text), ...scoped, ...(isNamed ? [] : byPlace), ...unique.filter(([query]) => !query.text && !isNamed), this.cssChain(element)];
  }
}

/**
 * @param {Element} element
 * @param {Element} scope
 */
function liesInside(element, scope) {
  return element !== scope && lineage(element).includes(scope);
}

/** @param {Element} field */
function fieldLabelOf(field) {
  const [label] = labelsOf(field);
  const names = [attributeOf(field, 'aria-label'), label && contentRuns(label, field).join('').replaceAll('\0', ' '), ...['name', 'placeholder', 'id'].map(name => attributeOf(field, name))];
  return startOf(names.map(normalText).find(Boolean) ?? '');
}

/** @param {Node} node */
function locatorOf(node) {
  const [element] = lineage(node);
  const whole = fits(element, FIELDS) || element.querySelector('script, style') ? '' : normalText(memberOf(element, 'textContent'));
  const text = whole.length <= MAX_NAME_LENGTH || !(node instanceof Text) ? whole : normalText(node.data);
  return {
    chains: new Finder().chainsTo(element),
    text: startOf(text),
    isTextWhole: startOf(text) === whole,
    label: fieldLabelOf(element),
    isPassword: fieldWatcher().isPassword(element),
    isInput: fits(element, 'input:not([type=file]), textarea'),
    isShown: isShown(element),
    isSelect: element instanceof HTMLSelectElement,
    ariaStates: ['expanded', 'pressed', 'selected'].filter(name => attributeOf(element, `aria-${name}`) === 'true'),
    traits: traitsOf(element),
  };
}

/**
 * What has just been aimed at. Playwright clicks the middle, so `point` is given if something else lies there.
 * @param {Node} wanted
 */
function locatorOfAim(wanted) {
  const {node = wanted, point = undefined} = aiming ?? {};
  const [element] = lineage(node);
  const [box, [first = box]] = [sizeOf(element), boxesOf(element)];
  const hit = hitAt(element, {x: first.x + first.width / 2, y: first.y + first.height / 2});
  const isClear = !point || (lineage(hit).includes(element) && hitQuality(node, {x: first.x + first.width / 2, y: first.y + first.height / 2}) === 2);
  return {...locatorOf(element), point: isClear ? null : [Math.round(point.x - box.x), Math.round(point.y - box.y)]};
}

/**
 * A query for what has gone, if nothing matches it now.
 * @param {string} role Empty for text.
 * @param {string} text
 */
function absenceOf(role, text) {
  const isKnown = role in NATIVE_ROLES || NAMED_BY_CONTENT.test(role) || OTHER_ROLES.test(role);
  const query = role ? {by: 'role', role, text: startOf(normalText(text))} : {by: 'text', text: startOf(normalText(text))};
  const found = (role ? isKnown : query.text) ? new Finder().matches(query) : null;
  return found && found.length <= 1 && !found.some(isShown) ? query : null;
}

/** @param {string[]} texts */
function hasAnyText(texts) {
  return texts.some(text => new Finder().matches({by: 'text', text: normalText(text)}).some(isShown));
}
