/**
 * Runs in the page's own world, where its listeners can see `respondWith`. Gives each tool with its group, and counts
 * the groups that were promised and did not come in time.
 * @returns {Promise<{group: any, tool: any}[] & {late: number}>}
 */
async function discoverTools() {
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
    .flatMap(group => (Array.isArray(group?.tools) ? group.tools : []).map((/** @type {any} */ tool) => ({group, tool})))
    .filter(({tool}) => typeof tool?.name === 'string' && typeof tool.execute === 'function');
  return Object.assign(tools, {late: groups.filter(group => group === late).length});
}
