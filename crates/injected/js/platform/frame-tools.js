/** Runs in an isolated world. Gives the WebMCP tools of this frame alone. */
export async function frameTools() {
  /** @type {{name: string, description: string, inputSchema?: object | string, window: Window}[]} */
  const tools = await Reflect.get(document, 'modelContext').getTools();
  const forms = [...document.querySelectorAll('form[toolname]:not([toolautosubmit])')];
  return tools
    .filter(tool => tool.window === window)
    .map(({name, description, inputSchema}) => ({
      name,
      description,
      inputSchema: typeof inputSchema === 'string' ? JSON.parse(inputSchema) : inputSchema,
      awaitsSubmission: forms.some(form => form.getAttribute('toolname') === name),
    }));
}

/** Whether the page may have WebMCP, and whether it has. */
export function webMcpSupport() {
  return [isSecureContext, 'modelContext' in document || 'modelContext' in navigator];
}
