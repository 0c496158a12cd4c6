/* Files and drags that are given to the page. */

/** @type {{over?: DragEvent, isDropped: boolean}} */
let dropping;
/** @type {Promise<unknown>} */
let folderListed;

/** @type {{box: DOMRect, selection: string}} */
let beforeDrag;

/** @param {Node} node */
function noteDragStart(node) {
  beforeDrag = {box: frameOf(node), selection: String(getSelection())};
}

/**
 * How far the node has moved and grown since the drag began, and how many characters the drag has selected.
 * @param {Node} node
 */
async function dragResult(node) {
  await nextFrame();
  const [{box, selection}, selected] = [beforeDrag, String(getSelection())];
  const now = node.isConnected && boxesOf(node).length ? frameOf(node) : box;
  const change = (/** @type {'x' | 'y' | 'width' | 'height'} */ side) => Math.round(now[side] - box[side]);
  return {moved: [change('x'), change('y')], grown: [change('width'), change('height')], selected: selected === selection ? 0 : [...selected.trim()].length};
}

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

async function wasDropped() {
  if (!dropping.isDropped) await nextFrame().then(nextFrame);
  return dropping.isDropped;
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
