/** @this {{group: any, tool: any}[] & {late: number}} What discover-tools.js found. */
function describeTools() {
  const text = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : '');
  // A caller can only name an element.
  const withUids = (/** @type {string} */ _, /** @type {any} */ schema) =>
    schema?.['x-mcp-type'] === 'HTMLElement'
      ? {type: 'object', description: schema.description, properties: {uid: {type: 'string'}}, required: ['uid']}
      : schema;
  const tools = this.map(({group, tool}) => ({
    name: tool.name,
    description: text(tool.description),
    inputSchema: JSON.parse(JSON.stringify(tool.inputSchema ?? {}, withUids)),
    group: {name: text(group.name), description: text(group.description)},
  }));
  return [tools, this.late];
}
