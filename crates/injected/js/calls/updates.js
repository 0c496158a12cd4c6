/* Holds back a hot update whose code comes through a socket, until tabscope has rewritten it. */

import {wrapNative} from './disguises.js';
import {findText} from './natives.js';

/** How Turbopack's updates begin, and Parcel's. */
const UPDATE_STARTS = ['{"type":"turbopack-message"', '{"type":"update","assets"'];
/** In case tabscope has gone. */
const MAX_HOLD_MS = 8000;

/** @type {Map<number, (data: string) => void>} */
const heldUpdates = new Map();
let lastUpdate = 0;

/**
 * @param {number} id
 * @param {string} data
 */
export function releaseUpdate(id, data) {
  heldUpdates.get(id)?.(data);
}

/** @param {unknown} data */
function isUpdate(data) {
  return typeof data === 'string' && (findText(data, UPDATE_STARTS[0]) === 0 || findText(data, UPDATE_STARTS[1]) === 0);
}

/**
 * @param {typeof globalThis} realm
 * @param {(message: string) => void} send
 */
export function holdUpdates(realm, send) {
  const {construct} = Reflect;
  const {MessageEvent} = realm;
  const setTimer = realm.setTimeout.bind(realm);
  /** @param {WebSocket} socket */
  const follow = socket => {
    /**
     * The messages after an update wait behind it.
     * @type {{data: unknown, origin: string, isReady: boolean}[]}
     */
    const queue = [];
    const deliver = () => {
      while (queue[0]?.isReady) socket.dispatchEvent(new MessageEvent('message', queue.shift()));
    };
    socket.addEventListener('message', event => {
      const {data, origin, isTrusted} = event;
      if (!isTrusted || (!queue.length && !isUpdate(data))) return;
      event.stopImmediatePropagation();
      const message = {data, origin, isReady: !isUpdate(data)};
      queue.push(message);
      if (message.isReady) return;
      const id = ++lastUpdate;
      heldUpdates.set(id, rewritten => {
        heldUpdates.delete(id);
        Object.assign(message, {data: rewritten, isReady: true});
        deliver();
      });
      setTimer(() => releaseUpdate(id, data), MAX_HOLD_MS);
      send(`update ${id} ${data}`);
    });
    return socket;
  };
  wrapNative(realm, 'WebSocket', {construct: (target, args, newTarget) => follow(construct(target, args, newTarget))});
}
