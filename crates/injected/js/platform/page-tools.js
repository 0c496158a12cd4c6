/* The tools that a page offers to DevTools. They are found and run in the page's own world. */

/** @param {Handle<{group: any, tool: any}[] & {late: number}>} found What `discoverTools` gave. */
export function describeTools(found) {
  const text = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : '');
  // A caller can only name an element.
  const withUids = (/** @type {string} */ _, /** @type {any} */ schema) =>
    schema?.['x-mcp-type'] === 'HTMLElement'
      ? {type: 'object', description: schema.description, properties: {uid: {type: 'string'}}, required: ['uid']}
      : schema;
  const tools = found.map(({group, tool}) => ({
    name: tool.name,
    description: text(tool.description),
    inputSchema: JSON.parse(JSON.stringify(tool.inputSchema ?? {}, withUids)),
    group: {name: text(group.name), description: text(group.description)},
  }));
  return [tools, found.late];
}

/**
 * Runs in the page's own world, where its listeners can see `respondWith`. Gives each tool with its group, and counts
 * the groups that were promised and did not come in time.
 * @returns {Promise<{group: any, tool: any}[] & {late: number}>}
 */
export async function discoverTools() {
  /** @type {unknown[]} */
  const answers = [];
  const respondWith = (/** @type {unknown} */ group) => void answers.push(group);
  window.dispatchEvent(Object.assign(new CustomEvent('devtoolstooldiscovery'), {respondWith}));
  const after = (/** @type {number} */ ms) => new Promise(resolve => setTimeout(resolve, ms));
  // A listener may be asynchronous, and an answer may be a promise.
  await after(answers.length ? 0 : 100);
  const late = Symbol();
  const tooLate = after(2000).then(() => late);
  /** @type {any[]} */
  const groups = await Promise.all(answers.map(answer => Promise.race([answer, tooLate]).catch(() => {})));
  const tools = groups
    .flatMap(group =>
      (Array.isArray(group?.tools) ? group.tools : []).map((/** @type {any} */ tool) => ({group, tool})),
    )
    .filter(({tool}) => typeof tool?.name === 'string' && typeof tool.execute === 'function');
  return Object.assign(tools, {late: groups.filter(group => group === late).length});
}

/**
 * @param {Handle<{tool: {execute: (input: object) => unknown}}[]>} found What `discoverTools` gave.
 * @param {number} index
 * @param {string} input JSON
 * @param {string[]} uids Those that stand for `elements`, as `{"uid": …}` within the input.
 * @param {Node[]} elements
 */
export function executeTool(found, index, input, uids, ...elements) {
  const withElements = (/** @type {string} */ key, /** @type {any} */ value) =>
    key !== '' && uids.includes(value?.uid) && Object.keys(value).every(name => name === 'uid' || name === 'node')
      ? elements[uids.indexOf(value.uid)]
      : value;
  return found[index].tool.execute(JSON.parse(input, withElements));
}
