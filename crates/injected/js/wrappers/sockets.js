import {wrap} from './proxies.js';

/** @import {Wrapping} from './proxies.js' */

/**
 * The protocol does not tell the code with which a WebSocket closed, so this gives each socket one more listener.
 * @param {Wrapping} wrapping
 */
export function wrapSockets({send, undo}) {
  const [{construct}, {stringify}] = [Reflect, JSON];
  const listen = Function.prototype.call.bind(EventTarget.prototype.addEventListener);
  undo.push(
    wrap(globalThis, 'WebSocket', {
      construct(target, args, newTarget) {
        /** @type {WebSocket} */
        const socket = construct(target, args, newTarget);
        listen(
          socket,
          'close',
          (/** @type {CloseEvent} */ {isTrusted, code, reason}) =>
            isTrusted && send(`closed [${stringify(socket.url)},${code},${stringify(reason)}]`),
        );
        return socket;
      },
    }),
  );
}
