/* Finds the drivers of databases as they load. An ORM sends its SQL through one of them. */

import {needAwaits} from './awaits.js';
import {contextStorage, currentContext} from './context.js';
import {debuggerHooks} from './inspector.js';
import {beginQuery, keepContext, timeQueries} from './queries.js';
import {guarded, whenLoaded, wrapMethod, wrapWhileNeeded} from './wrapping.js';

/** @import {StatementReader} from './queries.js' */

/** Drizzle on a driver that gives no promise of its own. Others of the kind are found out by their first query. */
const BLIND_DRIVERS = /drizzle-orm[/\\_](better-sqlite3|node-sqlite|mysql2)/;

/** @type {StatementReader} */
function readServerQuery(driver, [first, second]) {
  const given = typeof second === 'function' ? undefined : second;
  return {sql: first?.text ?? first?.sql ?? first, values: given ?? first?.values, isMysql: 'escapeId' in driver};
}

/** @type {StatementReader} */
function readStatement(statement, args) {
  const isList = args.length === 1 && typeof args[0] === 'object' && !(args[0] instanceof Uint8Array);
  return {sql: statement.source ?? statement.sourceSQL, values: isList ? args[0] : args};
}

/** @param {any} prototype That of a connection or a pool. */
function observeServerDriver(prototype) {
  const has = (/** @type {string} */ name) => Object.hasOwn(prototype, name);
  for (const name of ['query', 'execute'].filter(has))
    wrapWhileNeeded(prototype, name, timeQueries(readServerQuery, false));
  for (const name of ['connect', 'getConnection'].filter(has)) wrapWhileNeeded(prototype, name, keepContext);
}

/** @param {any} prototype */
function observeStatements(prototype) {
  for (const name of ['run', 'get', 'all', 'iterate'])
    wrapWhileNeeded(prototype, name, timeQueries(readStatement, true));
}

/** @param {any} prototype That of a database. */
function observeSqlite(prototype) {
  wrapWhileNeeded(
    prototype,
    'exec',
    timeQueries((_, [sql]) => ({sql, values: undefined}), true),
  );
  const unwrap = wrapMethod(prototype, 'prepare', (prepare, self, args) => {
    const statement = Reflect.apply(prepare, self, args);
    // The class of statements is native, and not exported.
    guarded(() => (observeStatements(Object.getPrototypeOf(statement)), unwrap?.()));
    return statement;
  });
}

export function observeDatabases() {
  whenLoaded(/\/(pg\/lib\/(native\/)?client|pg-pool\/index)\.js$/, it => observeServerDriver(it.prototype));
  whenLoaded(/\/mysql2\/lib\/(base\/)?(connection|pool)\.js$/, it => observeServerDriver(it.prototype));
  whenLoaded(/\/better-sqlite3\/lib\/database\.js$/, it => observeSqlite(it.prototype));
  debuggerHooks.onScript.push(({url}) => BLIND_DRIVERS.test(url) && needAwaits());
  debuggerHooks.onScript.push(({url}) => url === 'node:sqlite' && queueMicrotask(() => guarded(observeNodeSqlite)));
}

const observed = {hasNodeSqlite: false, hasBundledMysql: false};

/** Loading it prints a warning, so it is left alone until the app has loaded it. */
export function observeNodeSqlite() {
  if (observed.hasNodeSqlite || !Reflect.get(process, 'moduleLoadList').includes('NativeModule sqlite')) return;
  observed.hasNodeSqlite = true;
  const {DatabaseSync, StatementSync} = require(String('node:sqlite'));
  observeSqlite(DatabaseSync.prototype);
  observeStatements(StatementSync.prototype);
}

/** Next.js bundles this driver, and then only its own diagnostics tell of it. */
export function observeBundledMysql() {
  if (observed.hasBundledMysql) return;
  observed.hasBundledMysql = true;
  const {channel} = require('node:diagnostics_channel');
  /** @type {WeakMap<object, {context: ReturnType<typeof currentContext>, end?: ReturnType<typeof beginQuery>}>} */
  const traced = new WeakMap();
  for (const name of ['query', 'execute', 'connect', 'pool:connect']) {
    channel(`tracing:mysql2:${name}:start`).subscribe((/** @type {any} */ trace) => {
      const context = currentContext();
      const request = trace.query ? context?.request : undefined;
      traced.set(trace, {
        context,
        end: request && guarded(() => beginQuery(request, {sql: trace.query, values: trace.values, isMysql: true})),
      });
    });
    const answered = channel(`tracing:mysql2:${name}:asyncStart`);
    answered.subscribe((/** @type {any} */ trace) => traced.get(trace)?.end?.(trace.error, trace.result));
    const store = {
      run: (/** @type {any} */ context, /** @type {() => unknown} */ work) =>
        context === currentContext() ? work() : contextStorage().run(context, work),
    };
    answered.bindStore(/** @type {any} */ (store), (/** @type {any} */ trace) => traced.get(trace)?.context);
  }
}
