/**
 * @this {{tool: {execute: (input: object) => unknown}}[]} What discover-tools.js found.
 * @param {number} index
 * @param {string} input JSON
 * @param {string[]} uids Those that stand for `elements`, as `{"uid": …}` within the input.
 * @param {Node[]} elements
 */
function executeTool(index, input, uids, ...elements) {
  const withElements = (/** @type {string} */ key, /** @type {any} */ value) =>
    key !== '' && uids.includes(value?.uid) && Object.keys(value).every(name => name === 'uid' || name === 'node')
      ? elements[uids.indexOf(value.uid)]
      : value;
  return this[index].tool.execute(JSON.parse(input, withElements));
}
