/* The two connections to the runner, each of which carries lines of JSON. `runner/src/node.rs` is their other end. */

import {guarded} from './wrapping.js';

const channelPath = process.env.TABSCOPE_CHANNEL ?? '';
const MAX_UNSENT_LENGTH = 128 << 20;
const toJson = JSON.stringify;

/** @type {import('node:net').Socket | undefined} */
let channelSocket;
/** The connection for questions. It is a file descriptor, since their answers are awaited without the event loop. */
const asker = {descriptor: -1, hasFailed: false, socket: /** @type {unknown} */ (undefined)};

/** @param {string} role */
function greeting(role) {
  return `${toJson({[role]: {pid: process.pid, thread: require('node:worker_threads').threadId}})}\n`;
}

/**
 * The connection does not keep the process alive.
 * @param {(message: any) => void} onMessage
 * @param {() => void} onClose
 */
export function openChannel(onMessage, onClose) {
  const socket = require('node:net').connect(channelPath).unref().setEncoding('utf8');
  let unread = '';
  socket.on('data', text => {
    const lines = (unread + text).split('\n');
    unread = lines.pop() ?? '';
    for (const line of lines) guarded(() => onMessage(JSON.parse(line)));
  });
  socket.on('error', () => {});
  socket.on('close', () => ((channelSocket = undefined), guarded(onClose)));
  socket.write(greeting('node'));
  channelSocket = socket;
}

/** So that the last words of a crash are out before the process ends. */
export function blockOnChannel() {
  Reflect.get(channelSocket ?? {}, '_handle')?.setBlocking?.(true);
}

/** @param {object[]} messages */
export function send(...messages) {
  // The runner is suspended, and the server is to go on without it.
  if (channelSocket && channelSocket.writableLength > MAX_UNSENT_LENGTH) channelSocket.destroy();
  else if (messages.length) channelSocket?.write(messages.map(message => `${toJson(message)}\n`).join(''));
}

function openAsker() {
  if (process.platform === 'win32') return require('node:fs').openSync(channelPath, 'r+');
  // A local socket connects at once. It is paused, so that the event loop reads none of its answers.
  const socket = new (require('node:net').Socket)().pause().on('error', () => {});
  asker.socket = socket.connect(channelPath).unref();
  const handle = Reflect.get(socket, '_handle');
  handle.setBlocking(true);
  return handle.fd;
}

/** @param {string} text */
function writeWhole(text) {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) done += require('node:fs').writeSync(asker.descriptor, bytes, done);
}

function readLine() {
  const pieces = [];
  while (pieces.at(-1)?.at(-1) !== 10) {
    const piece = Buffer.allocUnsafe(1 << 16);
    const length = require('node:fs').readSync(asker.descriptor, piece, 0, piece.length, null);
    if (!length) throw new Error('The runner has gone');
    pieces.push(piece.subarray(0, length));
  }
  return Buffer.concat(pieces).toString();
}

/**
 * Blocks until the runner has answered. Gives `undefined` if it has no answer, or has gone.
 * @param {object} question
 * @returns {any}
 */
export function ask(question) {
  if (asker.hasFailed) return undefined;
  try {
    if (asker.descriptor < 0) {
      asker.descriptor = openAsker();
      writeWhole(greeting('asker'));
    }
    writeWhole(`${toJson(question)}\n`);
    return JSON.parse(readLine()) ?? undefined;
  } catch {
    asker.hasFailed = true;
    return undefined;
  }
}
