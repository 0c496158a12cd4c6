/* The recovery codes, authenticator keys and new tokens that a page shows for a person to copy. */

const RECOVERY_WORDS = /(recovery|backup|scratch)([ -]\w+)?[ -]code/i;
const AUTHENTICATOR_WORDS = /authenticator|two.factor|\b(2fa|mfa|totp)\b|set.?up key/i;
const ONLY_ONCE_WORDS = /(not|n['’]t|never) be (shown|displayed|able to (see|view|access) (it|this|them)( \w+)?) again|(shown|displayed|visible) (only )?once/i;

/** @param {Element} element */
function headingRank(element) {
  return Number(/^h([1-6])$/.exec(tagOf(element))?.[1] ?? Infinity);
}

/**
 * The elements whose own text has these words, but for links and buttons, which lead to another part of the app.
 * @param {Element[]} elements
 * @param {RegExp} words
 */
function labelsWith(elements, words) {
  const MAX_LABELS = 10;
  const ownText = (/** @type {Element} */ each) => drawnChildren(each).map(child => (isText(child) ? child.data : '')).join('');
  const leadsAway = (/** @type {Element} */ each) => fits(each, 'a, button, nav, script, style, [role=tab], [role=menuitem]');
  return elements.values().filter(each => words.test(ownText(each)) && !lineage(each).some(leadsAway)).take(MAX_LABELS).toArray();
}

/**
 * The lines from a label on, up to the next heading of its rank.
 * @param {Element} label
 */
function linesFrom(label) {
  const [MAX_LINES, MAX_LENGTH] = [120, 5000];
  const path = lineage(label);
  const rank = Math.min(...path.slice(0, 3).map(headingRank), 6);
  const following = path.slice(1).flatMap((parent, at) => {
    const children = drawnChildren(parent);
    return children.slice(children.indexOf(path[at]) + 1).slice(0, MAX_LINES);
  });
  /** @type {Set<string>} */
  const lines = new Set();
  for (const node of [label, ...following]) {
    const within = isElement(node) ? [node, ...drawnElements(node).take(MAX_LINES * 5)] : [];
    const text = node.textContent ?? '';
    if (lines.size > MAX_LINES || text.length > MAX_LENGTH || (node !== label && within.some(each => headingRank(each) <= rank))) break;
    const values = within.map(each => (each instanceof HTMLTextAreaElement || each instanceof HTMLInputElement ? each.value : tagOf(each) === 'code' ? (each.textContent ?? '') : ''));
    const written = [text, ...values].flatMap(each => each.split('\n'));
    for (const line of [...(isElement(node) ? shownTexts(node) : []), ...written]) if (line.trim()) lines.add(line.trim());
  }
  return [...lines];
}

/**
 * The codes on a line that has nothing else, but perhaps their numbers.
 * @param {string} line
 */
function codesOn(line) {
  const isCode = (/** @type {string} */ text) => /^([a-z\d]{8,32}|[a-z\d]{4,12}(-[a-z\d]{4,12}){1,7}|(?=.*\d)([a-z\d]{4}( [a-z\d]{4}){1,7}|[a-z\d]{5} [a-z\d]{5}))$/i.test(text);
  const parts = line.split(/(?:^|\s)\d\d?[.)]\s|\s\s|[,\t]/).map(part => part.trim()).filter(Boolean);
  const codes = parts.flatMap(part => (isCode(part) ? part : part.split(' ')));
  return codes.every(isCode) ? codes : [];
}

/**
 * They come as a set of one shape, which a date or a name nearby does not. One that stands alone is long.
 * @param {string[]} lines
 */
function recoveryCodesIn(lines) {
  const sets = Map.groupBy(new Set(lines.flatMap(codesOn)), code => code.replace(/[a-z\d]/gi, 'x'));
  const isSet = (/** @type {string[]} */ codes) => (codes.some(code => /\d/.test(code)) ? codes.length > 1 || /^(\w{4,6}-){3}/.test(codes[0]) : codes.length >= 6 && codes[0].includes('-'));
  return [...sets.values()].filter(isSet).flat();
}

/** @param {string} line */
function isAuthenticatorKey(line) {
  const isOneCase = line === line.toUpperCase() || line === line.toLowerCase();
  return isOneCase && /^([a-z2-7]{4}([ -][a-z2-7]{4}){3,15}|[a-z2-7]{32}|(?=.*\d)[a-z2-7]{16,64})$/i.test(line);
}

/**
 * Of a notice that something is shown only once: the first word that could be it, in the notice or just after it.
 * @param {string[]} lines
 */
function tokenShownOnce(lines) {
  const near = lines.slice(0, 4).join(' ');
  const isToken = (/** @type {string} */ word) => /^(?=.*\d)(?=.*[a-z])[\w+/=-]{20,200}$/i.test(word);
  const bracketed = /(?:key|code|token) \(([A-Z\d]{8,})\)/.exec(near)?.[1];
  return bracketed ?? ((/token|key|secret|password/i.test(lines[0] ?? '') && near.split(/[\s().,:"]+/).find(isToken)) || []);
}

/** @returns {KeptValue[]} */
function listedCodes() {
  const elements = [...everyElement(document)];
  const text = [document.body, ...elements.map(each => each.shadowRoot)].map(root => root?.textContent ?? '').join();
  const sectionsAfter = (/** @type {RegExp} */ words) => (words.test(text) ? labelsWith(elements, words).map(linesFrom) : []);
  const codes = [
    ...sectionsAfter(RECOVERY_WORDS).flatMap(recoveryCodesIn),
    ...sectionsAfter(AUTHENTICATOR_WORDS).flat().filter(isAuthenticatorKey),
    ...sectionsAfter(ONLY_ONCE_WORDS).flatMap(tokenShownOnce),
  ];
  // By its name alone, one without a digit would pass for words.
  for (const code of codes) Reflect.get(globalThis, 'tabscopePassword')?.(code);
  return codes.map(code => ['recovery code', code]);
}
