/**
 * Runs in the page's own world, before its scripts, and only under URL patterns. Refuses the connections that Chrome's
 * own rules do not reach: WebTransport, and the sockets of a shared worker or of a document that is being left. What it
 * needs is taken now, so that later scripts cannot change it.
 * @param {{urlPattern: string, offline: boolean}[]} rules The first that matches decides.
 */
export function guardConnections(rules) {
  const {apply, construct} = Reflect;
  const [Address, Refusal, Pattern] = [URL, DOMException, Reflect.get(globalThis, 'URLPattern')];
  const [href, test] = [Object.getOwnPropertyDescriptor(URL.prototype, 'href')?.get, Pattern.prototype.test];
  const patterns = rules.map(rule => (rule.urlPattern ? new Pattern(rule.urlPattern) : null));

  /**
   * The page may bend the base, but what is checked is also what is opened.
   * @param {unknown} given
   */
  const resolve = given => {
    try {
      // Not read earlier, because `location` crashes a service worker that has not started.
      const url = new Address(`${given}`, globalThis.document?.baseURI ?? location.href);
      return apply(/** @type {() => string} */ (href), url, []);
    } catch {
      throw new Refusal('The URL is invalid.', 'SyntaxError');
    }
  };

  for (const name of ['WebTransport', 'WebSocket', 'WebSocketStream'].filter(name => name in globalThis)) {
    const original = Reflect.get(globalThis, name);
    /** @type {ProxyHandler<Function>} */
    const handler = Object.create(null);
    handler.construct = (target, args, newTarget) => {
      let url = resolve(args[0]);
      let at = 0;
      while (patterns[at] && !apply(test, patterns[at], [url])) at++;
      if (rules[at].offline) {
        if (name === 'WebTransport')
          throw new Refusal(`${url} is ruled out by a URL pattern of tabscope.`, 'SecurityError');
        // Apps expect a socket to fail later, not to throw. Chrome refuses port 1 without using the network.
        url = `wss://ruled-out.invalid:1/${url}`;
      }
      return construct(target, args.length > 1 ? [url, args[1]] : [url], newTarget);
    };
    Reflect.set(globalThis, name, (original.prototype.constructor = new Proxy(original, handler)));
  }
}
