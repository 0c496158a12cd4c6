/* Recognises recovery codes, authenticator keys and tokens in lines of text. */

export const RECOVERY_WORDS = /(recovery|backup|scratch)([ -]\w+)?[ -]code/i;
export const AUTHENTICATOR_WORDS = /authenticator|two.factor|\b(2fa|mfa|totp)\b|set.?up key/i;
export const ONLY_ONCE_WORDS =
  /(not|n['’]t|never) be (shown|displayed|able to (see|view|access) (it|this|them)( \w+)?) again|(shown|displayed|visible) (only )?once/i;

/**
 * The codes on a line that has nothing else, but perhaps their numbers.
 * @param {string} line
 */
function codesOn(line) {
  const isCode = (/** @type {string} */ text) =>
    /^([a-z\d]{8,32}|[a-z\d]{4,12}(-[a-z\d]{4,12}){1,7}|(?=.*\d)([a-z\d]{4}( [a-z\d]{4}){1,7}|[a-z\d]{5} [a-z\d]{5}))$/i.test(
      text,
    );
  const parts = line
    .split(/(?:^|\s)\d\d?[.)]\s|\s\s|[,\t]/)
    .map(part => part.trim())
    .filter(Boolean);
  const codes = parts.flatMap(part => (isCode(part) ? part : part.split(' ')));
  return codes.every(isCode) ? codes : [];
}

/**
 * They come as a set of one shape, which a date or a name nearby does not. One that stands alone is long.
 * @param {string[]} lines
 */
export function recoveryCodesIn(lines) {
  const sets = Map.groupBy(new Set(lines.flatMap(codesOn)), code => code.replace(/[a-z\d]/gi, 'x'));
  const isSet = (/** @type {string[]} */ codes) =>
    codes.some(code => /\d/.test(code))
      ? codes.length > 1 || /^(\w{4,6}-){3}/.test(codes[0])
      : codes.length >= 6 && codes[0].includes('-');
  return [...sets.values()].filter(isSet).flat();
}

/** @param {string} line */
export function isAuthenticatorKey(line) {
  const isOneCase = line === line.toUpperCase() || line === line.toLowerCase();
  return isOneCase && /^([a-z2-7]{4}([ -][a-z2-7]{4}){3,15}|[a-z2-7]{32}|(?=.*\d)[a-z2-7]{16,64})$/i.test(line);
}

/**
 * Of a notice that something is shown only once: the first word that could be it, in the notice or just after it.
 * @param {string[]} lines
 */
export function tokenShownOnce(lines) {
  const near = lines.slice(0, 4).join(' ');
  const isToken = (/** @type {string} */ word) => /^(?=.*\d)(?=.*[a-z])[\w+/=-]{20,200}$/i.test(word);
  const bracketed = /(?:key|code|token) \(([A-Z\d]{8,})\)/.exec(near)?.[1];
  return (
    bracketed ?? ((/token|key|secret|password/i.test(lines[0] ?? '') && near.split(/[\s().,:"]+/).find(isToken)) || [])
  );
}
