// Plays an MCP client to an installed tabscope: opens a page, clicks, and reads what the click logged.
// usage: node packaging/main-job.mjs COMMAND...
import assert from 'node:assert';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {createInterface} from 'node:readline';

const [command, ...words] = process.argv.slice(2);
const flags = ['--headless', '--isolated', '--no-usage-statistics'];
const server = spawn(command, [...words, ...flags], {stdio: ['pipe', 'pipe', 'inherit'], timeout: 300_000});
const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
let lastId = 0;

/**
 * @param {string} method
 * @param {object} params
 */
async function request(method, params) {
  server.stdin.write(`${JSON.stringify({jsonrpc: '2.0', id: ++lastId, method, params})}\n`);
  const {value, done} = await lines.next();
  assert(!done, 'the server ended');
  return JSON.parse(value).result;
}

/**
 * @param {string} name
 * @param {object} given
 * @returns {Promise<string>}
 */
async function call(name, given) {
  const {isError, content} = await request('tools/call', {name, arguments: given});
  assert(!isError, content[0].text);
  return content[0].text;
}

const clientInfo = {name: 'main-job', version: '1'};
const {serverInfo} = await request('initialize', {protocolVersion: '2025-11-25', capabilities: {}, clientInfo});
await call('new_page', {url: 'data:text/html,<button onclick="console.log(\'sum\', 40 + 2)">Add</button>'});
const uid = /uid=(\S+) button "Add"/.exec(await call('take_snapshot', {}))?.[1];
await call('click', {uid});
assert.match(await call('list_console_messages', {}), /sum 42/);
server.stdin.end();
assert.deepEqual(await once(server, 'exit'), [0, null]);
console.log(`${serverInfo.name} ${serverInfo.version} opened a page, clicked a button and read the console.`);
