/* Keeps the last drawings on each canvas with their shapes, to tell which of them cover a point. */

import {budget} from './budget.js';
import {wrapNative} from './disguises.js';
import {NativeWeakMap, apply, bareList, getterOf, prototypeNamed, uncurried, weakGet, weakSet} from './natives.js';
import {addWrite} from './writes.js';

/** @import {Write} from './writes.js' */

/** @typedef {{method: string, args: any[], transform: DOMMatrix | undefined}} Stroke */
/**
 * @typedef {object} Drawing
 * @property {Stroke} stroke
 * @property {Stroke[]} path The first `pathLength` of these were the context's path.
 * @property {number} pathLength
 * @property {unknown} style
 * @property {number} lineWidth
 * @property {string[]} font With its alignment and baseline.
 * @property {number} gaps How often drawings had been passed over before it.
 * @property {Write} write
 */
/** @typedef {{drawings: Drawing[], count: number, path: Stroke[], transform: DOMMatrix | undefined}} Surface */

const PATH_METHODS = 'moveTo lineTo arc arcTo ellipse rect roundRect bezierCurveTo quadraticCurveTo closePath';
const TRANSFORM_METHODS = 'beginPath translate rotate scale transform setTransform resetTransform restore';
const DRAWING_METHODS = 'fill stroke fillRect strokeRect clearRect fillText strokeText drawImage putImageData';
const WEB_GL_METHODS = 'drawArrays drawElements drawArraysInstanced drawElementsInstanced';
const KEPT_DRAWINGS = 5000;
/** In a phase, counting the parts of paths. The later ones go straight to the browser. */
const MAX_STROKES = 60_000;
const MAX_HITS = 3;

/** @type {WeakMap<object, Surface>} */
const surfaces = new NativeWeakMap();
let gaps = 0;

const CONTEXT = 'CanvasRenderingContext2D';
const transformOf = uncurried(prototypeNamed(CONTEXT)?.getTransform);
const [fillStyleOf, strokeStyleOf] = [getterOf(CONTEXT, 'fillStyle'), getterOf(CONTEXT, 'strokeStyle')];
const [lineWidthOf, fontOf] = [getterOf(CONTEXT, 'lineWidth'), getterOf(CONTEXT, 'font')];
const [alignmentOf, baselineOf] = [getterOf(CONTEXT, 'textAlign'), getterOf(CONTEXT, 'textBaseline')];

/** @param {object} canvas */
function surfaceOf(canvas) {
  /** @type {Surface | undefined} */
  let surface = weakGet(surfaces, canvas);
  if (!surface)
    weakSet(surfaces, canvas, (surface = {drawings: bareList(), count: 0, path: bareList(), transform: undefined}));
  return surface;
}

/**
 * @param {any} context
 * @param {string} method
 * @param {any[]} args
 * @param {boolean} isFlat Whether the context is a 2D one.
 */
function addDrawing(context, method, args, isFlat) {
  const surface = surfaceOf(context.canvas);
  const isStroke = method[0] === 's';
  const isText = method === 'fillText' || method === 'strokeText';
  // The picture is not kept alive.
  if (method === 'drawImage' || method === 'putImageData') args[0] = sizeOfPicture(args[0]);
  surface.drawings[surface.count++ % KEPT_DRAWINGS] = {
    stroke: {method, args, transform: isFlat ? transformOf(context) : undefined},
    path: surface.path,
    pathLength: surface.path.length,
    style: isFlat && (isStroke ? strokeStyleOf(context) : method[0] === 'f' && fillStyleOf(context)),
    lineWidth: isFlat && isStroke ? lineWidthOf(context) : 0,
    font: isText ? [fontOf(context), alignmentOf(context), baselineOf(context)] : [],
    gaps,
    write: addWrite(context.canvas, 'drawing'),
  };
}

/** @param {any} picture */
function sizeOfPicture(picture) {
  return {width: picture.videoWidth ?? picture.width, height: picture.videoHeight ?? picture.height};
}

/** @param {any} realm */
export function observeDrawings(realm) {
  /** @type {(className: string, methods: string, after: (context: any, method: string, args: any[]) => void) => void} */
  const follow = (className, methods, after) => {
    for (const method of methods.split(' ')) {
      /** @type {ProxyHandler<any>['apply']} */
      const trap = (target, context, args) => {
        const result = apply(target, context, args);
        if (++budget.drawings === MAX_STROKES) gaps++;
        else if (context.canvas instanceof realm.HTMLCanvasElement) after(context, method, args);
        return result;
      };
      wrapNative(realm[className]?.prototype, method, {
        get apply() {
          return budget.drawings < MAX_STROKES ? trap : undefined;
        },
      });
    }
  };
  follow(CONTEXT, TRANSFORM_METHODS, ({canvas}, method) => {
    const surface = surfaceOf(canvas);
    surface.transform = undefined;
    if (method === 'beginPath') surface.path = bareList();
  });
  follow(CONTEXT, PATH_METHODS, (context, method, args) => {
    const surface = surfaceOf(context.canvas);
    const {path} = surface;
    if (path.length < MAX_STROKES)
      path[path.length] = {method, args, transform: (surface.transform ??= transformOf(context))};
  });
  follow(CONTEXT, DRAWING_METHODS, (context, method, args) => addDrawing(context, method, args, true));
  for (const className of ['WebGLRenderingContext', 'WebGL2RenderingContext'])
    follow(className, WEB_GL_METHODS, (context, method, args) => addDrawing(context, method, args, false));
}

/**
 * The box that a drawing fills, as `rect` takes it. Nothing for one that draws a path.
 * @param {OffscreenCanvasRenderingContext2D} scratch
 * @param {Drawing} drawing
 * @returns {number[] | undefined}
 */
function boxOfDrawing(scratch, {stroke: {method, args}, font}) {
  if (method.endsWith('Rect')) return args;
  if (method === 'putImageData' || (method === 'drawImage' && args.length === 3))
    return [args[1], args[2], args[0].width, args[0].height];
  if (method === 'drawImage') return args.slice(-4);
  if (!font.length) return undefined;
  Object.assign(scratch, {font: font[0], textAlign: font[1], textBaseline: font[2]});
  const size = scratch.measureText(typeof args[0] === 'object' ? '' : args[0]);
  const [left, top] = [size.actualBoundingBoxLeft, size.fontBoundingBoxAscent];
  return [args[1] - left, args[2] - top, left + size.actualBoundingBoxRight, top + size.fontBoundingBoxDescent];
}

/**
 * @param {OffscreenCanvasRenderingContext2D} scratch
 * @param {Drawing} drawing
 * @param {number} x
 * @param {number} y
 */
function covers(scratch, drawing, x, y) {
  const {method, args, transform} = drawing.stroke;
  // Where WebGL draws, only its shaders know.
  if (!transform) return true;
  const box = boxOfDrawing(scratch, drawing);
  const strokes = box
    ? [{method: 'rect', args: box, transform: method === 'putImageData' ? undefined : transform}]
    : Array.prototype.slice.call(drawing.path, 0, drawing.pathLength);
  scratch.beginPath();
  for (const each of strokes) {
    scratch.setTransform(each.transform);
    const plain = each.args.map((/** @type {unknown} */ value) => (typeof value === 'object' ? 0 : value));
    apply(Reflect.get(scratch, each.method), scratch, plain);
  }
  scratch.setTransform(transform);
  // A thin line is hard to name a point on.
  Object.assign(scratch, {lineWidth: drawing.lineWidth + 2, lineCap: 'round', lineJoin: 'round'});
  const given = !box && typeof args[0] === 'object' ? [args[0]] : [];
  const isLine = method === 'stroke' || method === 'strokeRect';
  const rule = args.at(-1) === 'evenodd' ? ['evenodd'] : [];
  return apply(isLine ? scratch.isPointInStroke : scratch.isPointInPath, scratch, [...given, x, y, ...rule]);
}

/** @param {Stroke} stroke */
function strokeText({method, args}) {
  const text = (/** @type {unknown} */ value) =>
    typeof value === 'number' ? +value.toFixed(2) : typeof value === 'object' ? '…' : JSON.stringify(value);
  return `${method}(${args.map(text).join(', ')})`.slice(0, 200).toWellFormed();
}

/**
 * The colour at a point of a canvas, and the drawings that cover it, the last one first.
 * @param {HTMLCanvasElement} canvas
 * @param {number} left In CSS pixels from the element's corner.
 * @param {number} top
 */
export function drawingsAt(canvas, left, top) {
  const style = getComputedStyle(canvas);
  const padding = (/** @type {string} */ side) => parseFloat(style.getPropertyValue(`padding-${side}`)) || 0;
  const width = canvas.clientWidth - padding('left') - padding('right');
  const height = canvas.clientHeight - padding('top') - padding('bottom');
  const x = Math.floor(((left - canvas.clientLeft - padding('left')) * canvas.width) / (width || canvas.width));
  const y = Math.floor(((top - canvas.clientTop - padding('top')) * canvas.height) / (height || canvas.height));
  const scratch = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  const {drawings, count} = surfaceOf(canvas);
  let colour;
  try {
    // Reading the app's own context could move it off the graphics card.
    scratch.drawImage(canvas, -x, -y);
    if (count && drawings[(count - 1) % KEPT_DRAWINGS].stroke.transform)
      colour = [...scratch.getImageData(0, 0, 1, 1).data];
  } catch {
    // It shows a picture from another origin.
  }
  /** @type {{text: string, style: string, hasShape: boolean}[]} */
  const hits = [];
  let isPartial = count > KEPT_DRAWINGS || (count > 0 && drawings[0].gaps !== gaps);
  for (let at = count - 1; at >= 0 && at >= count - KEPT_DRAWINGS && hits.length < MAX_HITS; at--) {
    const drawing = drawings[at % KEPT_DRAWINGS];
    if (!covers(scratch, drawing, x + 0.5, y + 0.5)) continue;
    const {stroke, style, write, path, pathLength} = drawing;
    if (!hits.length) isPartial = drawing.gaps !== gaps;
    if (stroke.method === 'clearRect') {
      // What shows there has been drawn since, in a shape that is not known.
      isPartial ||= !hits.length && !!colour?.[3];
      break;
    }
    const parts = stroke.method === 'fill' || stroke.method === 'stroke' ? pathLength : 0;
    const shape = Array.prototype.slice.call(path, 0, Math.min(parts, 4)).map(strokeText);
    const text = [...shape, ...(parts > shape.length ? ['…'] : []), strokeText(stroke)].join(' ');
    // An animation that never clears has drawn the same in each frame.
    if (hits.some(hit => hit.text === text)) break;
    hits.push({...write.writer, text, style: typeof style === 'string' ? style : '', hasShape: !!stroke.transform});
    if (!stroke.transform) break;
  }
  return {colour, hits, isPartial, isInside: x >= 0 && y >= 0 && x < canvas.width && y < canvas.height};
}
