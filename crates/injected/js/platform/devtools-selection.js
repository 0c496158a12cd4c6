/** Runs in a DevTools window, whose modules know what is selected. */
export async function devtoolsSelection() {
  const modules = ['./ui/legacy/legacy.js', './core/sdk/sdk.js'];
  const [UI, SDK] = await Promise.all(modules.map(path => import(path)));
  const context = UI.Context.Context.instance();
  const node = context.flavor(SDK.DOMModel.DOMNode);
  return {
    // The frame at the root of the node's process, since each process numbers its own nodes.
    frameId: node?.domModel().target().targetInfo()?.targetId,
    backendNodeId: node?.backendNodeId(),
    requestId: context.flavor(SDK.NetworkRequest.NetworkRequest)?.requestId(),
  };
}
