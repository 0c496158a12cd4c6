/**
 * Runs in the page's own world, before its scripts. The protocol does not tell the code with which a WebSocket closed,
 * so this gives each socket one more listener.
 * @param {string} binding
 */
function reportSocketCloses(binding) {
  /** @type {((payload: string) => void) | undefined} */
  const report = Reflect.get(globalThis, binding);
  Reflect.deleteProperty(globalThis, binding);
  if (!report) return;
  const [{construct}, {stringify}] = [Reflect, JSON];
  const listen = Function.prototype.call.bind(EventTarget.prototype.addEventListener);
  const observed = new Proxy(WebSocket, {
    construct(target, args, newTarget) {
      const socket = construct(target, args, newTarget);
      listen(socket, 'close', (/** @type {CloseEvent} */ event) => event.isTrusted && report(stringify([socket.url, event.code, event.reason])));
      return socket;
    },
  });
  globalThis.WebSocket = WebSocket.prototype.constructor = observed;
}
