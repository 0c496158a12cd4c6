/**
 * Runs in the page's own world, before its scripts, and only under URL patterns. Refuses the connections that Chrome's
 * own rules do not reach. What it needs is taken now, so that later scripts cannot change it.
 * @param {string[]} names The constructors to guard.
 * @param {{urlPattern: string, offline: boolean}[]} rules The first that matches decides.
 * @param {string} base Given, because reading `location` crashes a service worker that has not started.
 */
function guardConnections(names, rules, base) {
  const {apply, construct} = Reflect;
  const [Address, Refusal, Pattern] = [URL, DOMException, Reflect.get(globalThis, 'URLPattern')];
  const [href, test] = [Object.getOwnPropertyDescriptor(URL.prototype, 'href')?.get, Pattern.prototype.test];
  const patterns = rules.map(rule => (rule.urlPattern ? new Pattern(rule.urlPattern) : null));

  for (const name of names.filter(name => name in globalThis && href)) {
    const original = Reflect.get(globalThis, name);
    /** @type {ProxyHandler<Function>} */
    const handler = Object.create(null);
    handler.construct = (target, args, newTarget) => {
      const url = apply(/** @type {() => string} */ (href), new Address(args[0], base), []);
      let at = 0;
      while (patterns[at] && !apply(test, patterns[at], [url])) at++;
      if (rules[at].offline) throw new Refusal(`${url} is ruled out by a URL pattern of tabscope.`, 'SecurityError');
      return construct(target, args.length > 1 ? [url, args[1]] : [url], newTarget);
    };
    Reflect.set(globalThis, name, (original.prototype.constructor = new Proxy(original, handler)));
  }
}
