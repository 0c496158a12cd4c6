/* Files and drags that are given to the page. */

/** @type {{over?: DragEvent, isDropped: boolean}} */
let dropping;
/** @type {Promise<unknown>} */
let folderListed;

function watchDrop() {
  /** @type {typeof dropping} */
  const own = (dropping = {isDropped: false});
  const options = {capture: true, signal: AbortSignal.timeout(5000)};
  addEventListener('dragover', event => (own.over = event), options);
  addEventListener('drop', () => (own.isDropped = true), options);
}

function acceptsDrop() {
  return !!dropping.over?.defaultPrevented;
}

/** Why the page did not take the drop, if it did not. */
async function dropRefusal() {
  if (!dropping.isDropped) await nextFrame().then(nextFrame);
  if (dropping.isDropped) return null;
  if (!dropping.over) return 'the drag did not reach its document';
  if (!acceptsDrop()) return 'nothing there cancels dragover';
  const {dropEffect = 'none', effectAllowed = 'none'} = dropping.over.dataTransfer ?? {};
  if (dropEffect === 'none') return 'its dragover handler sets dropEffect to none';
  return `its dragover handler sets dropEffect to ${dropEffect}, but effectAllowed is ${effectAllowed}`;
}

/** @param {Node} node */
function fileInputOf(node) {
  const field = fieldOf(node);
  return field?.matches('input[type=file]') ? field : null;
}

/**
 * Gives what the input takes, as JSON.
 * @param {HTMLInputElement} input
 */
function watchFileInput(input) {
  const folder = input.webkitdirectory;
  // The browser lists a folder in its own time.
  if (folder && HAS_SCRIPTS) {
    const signal = AbortSignal.timeout(10_000);
    folderListed = new Promise(done => [input.addEventListener('change', done, {signal}), input.addEventListener('cancel', done, {signal}), signal.addEventListener('abort', done)]);
  }
  return JSON.stringify({isDisabled: input.matches(':disabled'), several: input.multiple, folder});
}

async function whenFolderIsListed() {
  await folderListed;
}
