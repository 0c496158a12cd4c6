/* Which ids and classes will be the same in another run of the page. It needs no DOM. */

/** Made up by a framework or a build: it has a long number, a hash, or the marks of `useId`. */
const GENERATED_NAME =
  /\d{3}|[:«]|_r_|[-_](?=[a-z]*\d)[a-z\d]{5,}$|^(css|sc|jsx|svelte|ng|v|mat|mui|radix|headlessui|react-select|rc|el-id|ember|id)[-_].*\d|^(css|sc)-|^[a-z]{1,2}-?\d+$/i;

const STATE_CLASS = /hover|focus|active|selected|current|open|checked|disabled|dirty|touched|valid|[^\w-]/i;

/** @param {string} id */
export function isStableId(id) {
  return !GENERATED_NAME.test(id);
}

/** @param {string} name */
export function isStableClass(name) {
  return !GENERATED_NAME.test(name) && !STATE_CLASS.test(name);
}
