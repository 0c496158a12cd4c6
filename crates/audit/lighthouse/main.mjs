// Runs one audit. The first line of input is the job; the others come from the relay.

import {hideTypedValues, summarize} from './findings.mjs';
import {RelayedSession, backendNodeId, pageOn, receive, tell} from './page.mjs';

/** @typedef {{url: string, mode: 'navigation' | 'snapshot', device: 'desktop' | 'mobile', keepsSize: boolean, isGuarded: boolean, sessionId: string}} Job */

/**
 * Lighthouse is installed beside this program only when it runs.
 * @param {string} name
 * @returns {Promise<any>}
 */
const load = name => import(name);

/** @param {Job} job */
async function audit({url, mode, device, keepsSize, isGuarded, sessionId}) {
  const session = new RelayedSession(sessionId);
  session.loadsByFetch = isGuarded;
  const {navigation, snapshot, desktopConfig, defaultConfig, generateReport} = await load('lighthouse');
  const {default: log} = await load('lighthouse-logger');
  log.events.addListener('status', (/** @type {string[]} */ [, , status]) => tell({status: String(status)}));

  const config = device === 'desktop' ? desktopConfig : undefined;
  const flags = {
    logLevel: 'silent',
    onlyCategories: ['accessibility', 'best-practices', 'seo', 'agentic-browsing'],
    // The page stays signed in.
    disableStorageReset: true,
    // It resizes the page, which would close the very menu that a snapshot is to audit.
    disableFullPageScreenshot: mode === 'snapshot',
    maxWaitForLoad: 30_000,
  };
  const page = pageOn(session, url);
  if (mode === 'snapshot' && !keepsSize) {
    // Lighthouse emulates a device only when it loads the page itself.
    const {width, height, deviceScaleFactor, mobile} = (config ?? defaultConfig).settings.screenEmulation;
    await session.send('Emulation.setDeviceMetricsOverride', {width, height, deviceScaleFactor, mobile});
  }
  const {lhr} = await (mode === 'snapshot' ? snapshot(page, {config, flags}) : navigation(page, url, {config, flags}));
  if (lhr.runtimeError) throw new Error(lhr.runtimeError.message);
  hideTypedValues(lhr);
  const summary = await summarize(lhr, lhId => backendNodeId(session, lhId));
  return {...summary, json: generateReport(lhr, 'json'), html: generateReport(lhr, 'html')};
}

function main() {
  // Standard output carries the relay.
  console.log = console.error;
  // Lighthouse leaves commands to closed frames unawaited.
  process.on('unhandledRejection', console.error);
  /** @type {(message: any) => void} */
  let take = job => {
    take = receive;
    audit(job).then(
      report => tell({report}),
      error => tell({failure: String(error?.friendlyMessage ?? error?.message ?? error)}),
    );
  };
  // Not readline, which also ends a line at characters that JSON may hold.
  let unfinished = '';
  process.stdin.setEncoding('utf8');
  process.stdin.on('data', (/** @type {string} */ piece) => {
    const lines = piece.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    lines.forEach(line => take(JSON.parse(line)));
  });
  process.stdin.on('end', () => process.exit());
}

main();
