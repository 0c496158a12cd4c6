// The page that Lighthouse drives: protocol sessions carried over standard input and output, one message to a line.

/** @typedef {(...args: any[]) => void} Listener */

/** @type {Map<number, {resolve: Listener, reject: Listener}>} */
const unanswered = new Map();
/** @type {Map<string, RelayedSession>} */
const sessions = new Map();
let lastId = 0;

/** @param {object} message */
export function tell(message) {
  const wellFormed = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === 'string' ? value.toWellFormed() : value;
  process.stdout.write(JSON.stringify(message, wellFormed) + '\n');
}

/** As much of Puppeteer's `CDPSession` as Lighthouse uses. */
export class RelayedSession {
  /** @type {Map<string, Listener[]>} */
  #listeners = new Map();
  #id;
  /**
   * The execution contexts of Lighthouse's isolated worlds.
   * @type {number[]}
   */
  worlds = [];
  /** The protocol's own way to load a resource passes by the URL guards. */
  loadsByFetch = false;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
    sessions.set(id, this);
  }

  id() {
    return this.#id;
  }

  /**
   * @param {string} event
   * @param {Listener} listener
   */
  on(event, listener) {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]);
  }

  /**
   * @param {string} event
   * @param {Listener} listener
   */
  off(event, listener) {
    const others = (this.#listeners.get(event) ?? []).filter(each => each !== listener);
    this.#listeners.set(event, others);
  }

  /**
   * @param {string} event
   * @param {unknown[]} args
   */
  emit(event, ...args) {
    this.#listeners.get(event)?.forEach(listener => listener(...args));
  }

  /**
   * @param {string} method
   * @param {any} [params]
   * @returns {Promise<any>}
   */
  async send(method, params = {}) {
    if (method === 'Network.loadNetworkResource' && this.loadsByFetch) return {resource: await this.#fetch(params)};
    const id = ++lastId;
    tell({command: {id, sessionId: this.#id, method, params}});
    const result = await new Promise((resolve, reject) => unanswered.set(id, {resolve, reject}));
    if (method === 'Page.createIsolatedWorld') this.worlds.push(result.executionContextId);
    return result;
  }

  /**
   * The resource as `Network.loadNetworkResource` describes it.
   * @param {{frameId: string, url: string}} request
   */
  async #fetch({frameId, url}) {
    const {executionContextId} = await this.send('Page.createIsolatedWorld', {frameId, worldName: 'tabscope'});
    /** @type {(functionDeclaration: string, more: object) => Promise<any>} */
    const call = (functionDeclaration, more) =>
      this.send('Runtime.callFunctionOn', {functionDeclaration, awaitPromise: true, silent: true, ...more});
    const fetched = await call('url => fetch(url)', {executionContextId, arguments: [{value: url}]});
    if (fetched.exceptionDetails) return {success: false};
    const {objectId} = fetched.result;
    const describe = 'function () { return {httpStatusCode: this.status, headers: Object.fromEntries(this.headers)} }';
    const head = await call(describe, {objectId, returnByValue: true});
    const body = await call('function () { return this.blob() }', {objectId});
    const {uuid} = await this.send('IO.resolveBlob', {objectId: body.result.objectId});
    return {success: true, stream: `blob:${uuid}`, ...head.result.value};
  }

  /** The session must outlast the audit, to find the failing nodes. It ends with this process. */
  async detach() {}
}

/** @param {{id?: number, result?: object, error?: string, method: string, sessionId: string, params: any}} message */
export function receive({id, result, error, method, sessionId, params}) {
  if (id !== undefined) {
    if (error) unanswered.get(id)?.reject(new Error(error));
    else unanswered.get(id)?.resolve(result);
    unanswered.delete(id);
    return;
  }
  const session = sessions.get(sessionId);
  if (method === 'Target.attachedToTarget') session?.emit('sessionattached', new RelayedSession(params.sessionId));
  session?.emit(method, params);
  session?.emit('*', method, params);
}

/**
 * As much of Puppeteer's `Page` as Lighthouse uses.
 * @param {RelayedSession} session
 * @param {string} url
 */
export function pageOn(session, url) {
  session.on('Page.frameNavigated', ({frame}) => {
    if (!frame.parentId) url = frame.url + (frame.urlFragment ?? '');
  });
  return {url: () => url, target: () => ({createCDPSession: async () => session})};
}

/**
 * Runs in the page. Lighthouse keeps the elements that it describes, which a path would miss once the page has changed.
 * @param {string} lhId
 */
function describedElement(lhId) {
  /** @type {Map<{isConnected: boolean}, string>} */
  const described = Reflect.get(globalThis, '__lighthouseNodesDontTouchOrAllVarianceGoesAway');
  return [...described].find(([element, id]) => id === lhId && element.isConnected)?.[0];
}

/**
 * @param {RelayedSession} session
 * @param {string} lhId
 * @returns {Promise<number | undefined>}
 */
export async function backendNodeId(session, lhId) {
  const expression = `(${describedElement})(${JSON.stringify(lhId)})`;
  for (const contextId of [...session.worlds.toReversed(), undefined]) {
    const found = await session.send('Runtime.evaluate', {expression, contextId, silent: true}).catch(() => {});
    if (found?.result.subtype === 'node') {
      const described = await session.send('DOM.describeNode', {objectId: found.result.objectId}).catch(() => {});
      return described?.node.backendNodeId;
    }
  }
  return undefined;
}
