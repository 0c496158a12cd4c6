import {wrap} from './proxies.js';

/** @import {Wrapping} from './proxies.js' */

/**
 * Reports each permission that the page asks for and lacks. Nothing else tells that it has asked.
 * @param {Wrapping} wrapping
 * @returns {(() => void)[]} Each takes one wrapper away.
 */
export function wrapPermissionRequests(wrapping) {
  /** @type {[object | undefined, string, (options: any) => unknown[]][]} */
  const askers = [
    [navigator.geolocation, 'getCurrentPosition', () => ['geolocation']],
    [navigator.geolocation, 'watchPosition', () => ['geolocation']],
    [globalThis.Notification, 'requestPermission', () => ['notifications']],
    [navigator.mediaDevices, 'getUserMedia', wanted => [wanted?.video && 'camera', wanted?.audio && 'microphone']],
    [navigator.clipboard, 'readText', () => ['clipboard-read']],
  ];
  const check = async (/** @type {any} */ name) => {
    const {state} = await navigator.permissions.query({name});
    if (state !== 'granted') wrapping.send(`lacks ${name}`);
  };
  return askers.map(([object, key, namesOf]) =>
    wrap(object, key, {
      apply(target, self, args) {
        if (wrapping.mode === 'follow')
          for (const name of namesOf(args[0]).filter(Boolean)) check(name).catch(() => {});
        return Reflect.apply(target, self, args);
      },
    }),
  );
}
