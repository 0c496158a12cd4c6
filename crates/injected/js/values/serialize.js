/**
 * Runs in the page's own world, on a script's result. Gives its JSON or, if it holds DOM nodes, that text with a mark
 * for each, and then the nodes.
 * @param {Handle<object>} result
 */
export function serialize(result) {
  /** @type {unknown[]} */
  const nodes = [];
  /** @type {{value: unknown, standIn: unknown}[]} */
  const open = [];
  /** @param {any} value */
  const standInFor = value => {
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === 'Window') return '[Window]';
    if (typeof value.nodeType === 'number' && typeof value.cloneNode === 'function') {
      return nodes.length < 200 && nodes.push(value) ? '\0tabscope-node' : `<${value.nodeName.toLowerCase()}>`;
    }
    if (tag === 'Error' || tag === 'DOMException') return {name: value.name, message: value.message, ...value};
    if (tag === 'RegExp') return String(value);
    return ['Map', 'Set', 'NodeList', 'HTMLCollection', 'DOMTokenList'].includes(tag) ? [...value] : value;
  };
  const text = JSON.stringify(result, function (_, value) {
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (typeof value === 'string') return value.toWellFormed();
    if (typeof value !== 'object' || value === null) return value;
    while (open.length && open[open.length - 1].standIn !== this) open.pop();
    if (open.some(each => each.value === value)) return '[Circular]';
    const standIn = standInFor(value);
    open.push({value, standIn});
    return standIn;
  });
  return nodes.length ? [text, ...nodes] : text;
}
