/*
 * The files of this folder make up the script that `tabscope run` has every Node process of its command load first.
 * It sleeps in a process that serves no HTTP, and follows requests only while a tabscope is connected to the runner.
 */

import {ask, openChannel, send} from './channel.js';
import {observeDatabases} from './databases.js';
import {reportEnvironment} from './environment.js';
import {observeExit} from './exit.js';
import {setLogpoints} from './logpoints.js';
import {observeConsole, observePino} from './logs.js';
import {observeFetch} from './outgoing.js';
import {recordCalls} from './recording.js';
import {flushReports} from './reports.js';
import {addServer, setFollowing, setListening} from './requests.js';
import {guarded, wrapMethod} from './wrapping.js';

/** @typedef {{follows: boolean, logpoints: import('./logpoints.js').Logpoint[]}} Orders */

let isAwake = false;

export function startPreload() {
  if (!process.env.TABSCOPE_CHANNEL) return;
  guarded(() => {
    // An app keeps its own references to these, so they are wrapped before it starts.
    observeConsole();
    observePino();
    observeFetch();
    observeDatabases();
    wrapMethod(require('node:net').Server.prototype, 'listen', (listen, server, args) => {
      const servesHttp = 'requestTimeout' in server || 'updateSettings' in server;
      if (servesHttp) server.prependOnceListener('listening', () => guarded(() => onListening(server)));
      return Reflect.apply(listen, server, args);
    });
    if (process.env.TABSCOPE_RECORD_CALLS) recordCalls();
  });
}

/** @param {import('node:net').Server} server */
function onListening(server) {
  addServer(server);
  if (!isAwake) {
    isAwake = true;
    openChannel(onMessage, () => obey({follows: false, logpoints: []}));
    observeExit();
    reportEnvironment();
    // The first request may come before any message could.
    obey(ask({orders: {}}));
  }
  const address = server.address();
  if (address && typeof address === 'object') send({listening: {port: address.port}});
}

/** @param {{orders?: Orders, sync?: {id: number}}} message */
function onMessage({orders, sync}) {
  obey(orders);
  if (!sync) return;
  // Frameworks log an error just after they have answered.
  setImmediate(() => (guarded(flushReports), send({synced: sync})));
}

/** @param {Orders | undefined} orders */
function obey(orders) {
  if (!orders) return;
  setFollowing(orders.follows);
  if (orders.logpoints.length) setListening(true);
  setLogpoints(orders.logpoints);
}
