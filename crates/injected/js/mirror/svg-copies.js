/* The words that an SVG `<use>` draws. Its copy lies in a tree that no script can enter, so they are read from the original. */

import {truncate} from '../base/text.js';
import {flatChildren} from '../dom/flat-tree.js';
import {treeOf} from '../dom/tree.js';
import {MAX_ATTRIBUTE_LENGTH} from './content.js';

/** @typedef {{before?: string, copiedTitle?: string}} CopiedWords */

/**
 * The id of the original, if that is in the same file.
 * @param {SVGUseElement} use
 */
function originalIdOf(use) {
  const address = use.href.baseVal.trim();
  return address.startsWith('#') ? address.slice(1) : '';
}

/**
 * @param {Element | null} original
 * @returns {CopiedWords | undefined}
 */
function wordsOfOriginal(original) {
  if (!(original instanceof SVGElement)) return undefined;
  const text = textsDrawnBy(original, new Set()).join(' ').trim();
  const title = original.querySelector(':scope > title')?.textContent?.trim();
  const kept = (/** @type {string | undefined} */ words) => (words ? truncate(words, MAX_ATTRIBUTE_LENGTH) : undefined);
  return text || title ? {before: kept(text), copiedTitle: kept(title)} : undefined;
}

/**
 * @param {Node} node
 * @param {Set<Node>} around The originals that it is drawn within, since one may use itself.
 * @param {{left: number}} budget
 * @returns {string[]}
 */
function textsDrawnBy(node, around, budget = {left: 500}) {
  if (!(node instanceof SVGElement) || around.has(node) || budget.left-- <= 0) return [];
  if (!node.matches('text, use') && !node.querySelector('text, use')) return [];
  const {display, opacity} = getComputedStyle(node);
  if ((display === 'none' && !(node instanceof SVGSymbolElement)) || opacity === '0') return [];
  if (node instanceof SVGTextElement)
    return [[...node.childNodes].map(child => (child instanceof SVGTitleElement ? '' : child.textContent)).join('')];
  const tree = treeOf(node);
  const inner =
    node instanceof SVGUseElement ? [tree.getElementById(originalIdOf(node)) ?? []].flat() : flatChildren(node);
  around.add(node);
  const texts = inner.flatMap(each => textsDrawnBy(each, around, budget));
  around.delete(node);
  return texts;
}

/** The words of the document's originals. A page has many copies of few originals, so only these are compared in each look. */
export class Originals {
  /** @type {Map<string, CopiedWords | undefined>} */
  words = new Map();

  /** @param {SVGUseElement} use */
  wordsOf(use) {
    const [id, tree] = [originalIdOf(use), use.getRootNode()];
    if (tree instanceof ShadowRoot) return wordsOfOriginal(tree.getElementById(id));
    if (!this.words.has(id)) this.words.set(id, wordsOfOriginal(document.getElementById(id)));
    return this.words.get(id);
  }

  /** Gives the copies that must be read again, since an original has changed, come or gone. */
  staleCopies() {
    const copies = document.getElementsByTagName('use');
    const isStale = this.words
      .entries()
      .some(([id, words]) => JSON.stringify(words) !== JSON.stringify(wordsOfOriginal(document.getElementById(id))));
    const isMostlyUnused = this.words.size > 0 && this.words.size > 2 * copies.length;
    if (!isStale && !isMostlyUnused) return [];
    this.words.clear();
    return [...copies];
  }
}
