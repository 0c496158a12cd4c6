/* The ways in which Playwright finds just one element. Whatever it might also match counts as a rival. */

import {flatChildren, flatDescendants} from '../dom/flat-tree.js';
import {FIELDS} from '../dom/kinds.js';
import {attributeOf, isText, matches, memberOf} from '../dom/members.js';
import {ancestry, contains, openRoots, selectAll} from '../dom/tree.js';
import {isRendered} from '../dom/visibility.js';
import {NATIVE_ROLES, ariaNameOf, ariaRoleOf, isAriaHidden, labelsOf} from './aria.js';
import {hasPart, normalText, queriesFor, startOf} from './queries.js';
import {selectorFor} from './selectors.js';

/** @import {Query} from './queries.js' */

/**
 * The innermost elements whose text passes the test.
 * @param {Element} top
 * @param {string} part What any such text has in it.
 * @param {(text: string) => boolean} passes
 * @returns {Element[]}
 */
function withText(top, part, passes) {
  const text = normalText(
    matches(top, 'input:is([type=button], [type=submit])')
      ? attributeOf(top, 'value')
      : memberOf(top, 'textContent') + (top.shadowRoot?.textContent ?? ''),
  );
  if (matches(top, 'script, style, noscript, head') || !hasPart(text, part)) return [];
  const inner = [...memberOf(top, 'children')].flatMap(child => withText(child, part, passes));
  return inner.length || !passes(text) ? inner : [top];
}

/** Finds queries in one state of the document. */
export class Finder {
  roots = openRoots();
  /** @type {Map<string, {element: Element, name: {text: string, isWhole: boolean}}[]>} */
  byRole = new Map();

  /** @param {string} selector */
  select(selector) {
    return selectAll(selector, this.roots);
  }

  /** @param {string} role */
  withRole(role) {
    const find = () =>
      this.select(`[role~="${CSS.escape(role)}"]${role in NATIVE_ROLES ? `, ${NATIVE_ROLES[role]}` : ''}`).filter(
        it => ariaRoleOf(it) === role && !isAriaHidden(it),
      );
    const all = this.byRole.get(role) ?? find().map(element => ({element, name: ariaNameOf(element, role)}));
    this.byRole.set(role, all);
    return all;
  }

  /**
   * @param {Query} query
   * @returns {Element[]}
   */
  matches({by, text, role = '', exact, hasText}) {
    const passes = (/** @type {string} */ own) => (exact ? own === text : hasPart(own, text));
    if (by === 'role')
      return this.withRole(role)
        .filter(it => passes(it.name.text) && (!hasText || hasPart(normalText(it.element.textContent), hasText)))
        .map(it => it.element);
    if (by === 'text')
      return [
        ...new Set(
          [...this.roots.flatMap(root => [...root.children]), ...this.select('input')].flatMap(top =>
            withText(top, text, passes),
          ),
        ),
      ];
    if (by === 'placeholder')
      return this.select('[placeholder]').filter(it => passes(normalText(attributeOf(it, 'placeholder'))));
    if (by === 'testId') return this.select('[data-testid]').filter(it => attributeOf(it, 'data-testid') === text);
    const labelled = this.select(
      'input, select, textarea, button, output, meter, progress, [aria-label], [aria-labelledby]',
    );
    return labelled.filter(it =>
      [attributeOf(it, 'aria-label'), ...labelsOf(it).map(label => label.textContent)].some(label =>
        passes(normalText(label)),
      ),
    );
  }

  /**
   * Those that go by the element alone, the best first.
   * @param {Element} element
   * @returns {Query[]}
   */
  ownQueries(element) {
    const role = isAriaHidden(element) ? undefined : ariaRoleOf(element);
    const name = role ? ariaNameOf(element, role) : undefined;
    const [label] = matches(element, FIELDS)
      ? [attributeOf(element, 'aria-label') ?? [], ...labelsOf(element).map(it => it.textContent)].flat()
      : [];
    const testId = attributeOf(element, 'data-testid');
    const text =
      matches(element, `${FIELDS}, body, html`) || element.querySelector('script, style')
        ? ''
        : normalText(memberOf(element, 'textContent'));
    const byRole = name ? queriesFor('role', name.text, name.isWhole, role) : [];
    const byLabel = queriesFor('label', normalText(label));
    // The role of such a field differs between versions of Playwright.
    const isPlain = !matches(
      element,
      'input:is([type=password], [type=file], [type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color])',
    );
    const bare = role && isPlain ? [{by: 'role', role, text: ''}] : [];
    return [
      ...(isPlain ? byRole : []),
      ...byLabel,
      ...(testId ? [{by: 'testId', text: testId}] : []),
      ...queriesFor('placeholder', normalText(attributeOf(element, 'placeholder'))),
      ...queriesFor('text', text),
      ...bare,
    ];
  }

  /**
   * Queries for a container, which may go by a text within it.
   * @param {Element} scope
   * @param {Element} element
   */
  scopeQueries(scope, element) {
    const role = isAriaHidden(scope) ? undefined : ariaRoleOf(scope);
    const own = this.ownQueries(scope).filter(it => it.by === 'role' || it.by === 'testId');
    if (!role || !/row|listitem|article|dialog/.test(role)) return own;
    const holders = [scope, ...flatDescendants(scope).take(100)].filter(
      it => !it.closest('button, select') && it !== element && isRendered(it),
    );
    const texts = holders
      .flatMap(it => flatChildren(it).filter(isText))
      .map(it => startOf(normalText(it.data)))
      .filter(Boolean)
      .slice(0, 4);
    return [
      ...own,
      ...texts
        .sort((a, b) => Number(/\d/.test(a)) - Number(/\d/.test(b)))
        .map(hasText => ({by: 'role', role, text: '', hasText})),
    ];
  }

  /**
   * @param {Element} element
   * @returns {Query[]}
   */
  cssChain(element) {
    const {selector, isUnique} = selectorFor(element, this.roots);
    const root = element.getRootNode();
    return [...(!isUnique && root instanceof ShadowRoot ? this.cssChain(root.host) : []), {by: 'css', text: selector}];
  }

  /**
   * Chains of queries that each lead to the element alone, the best first. The last is by CSS.
   * @param {Element} element
   */
  chainsTo(element) {
    const MAX_SCOPES = 3;
    const own = this.ownQueries(element)
      .map(query => ({query, found: this.matches(query)}))
      .filter(it => it.found.includes(element));
    const unique = own.filter(it => it.found.length === 1).map(it => [it.query]);
    const scopes = ancestry(element)
      .slice(1)
      .filter(it => ariaRoleOf(it) || attributeOf(it, 'data-testid'))
      .slice(0, MAX_SCOPES);
    const scoped = unique.some(([query]) => query.text)
      ? []
      : scopes.flatMap(scope => {
          const inner = own.find(({found}) => found.filter(it => it !== scope && contains(scope, it)).length === 1);
          const outer = inner
            ? this.scopeQueries(scope, element).filter(
                query => this.matches(query).length === 1 && this.matches(query)[0] === scope,
              )
            : [];
          return inner ? outer.slice(0, 3).map(query => [query, inner.query]) : [];
        });
    const byPlace = own
      .filter(({query, found}) => query.by === 'role' && query.text && found.length > 1 && this.roots.length === 1)
      .slice(-1)
      .map(({query, found}) => [{...query, nth: found.indexOf(element)}]);
    const isNamed = selectorFor(element, this.roots).isNamed;
    return [
      ...unique.filter(([query]) => query.text),
      ...scoped,
      ...(isNamed ? [] : byPlace),
      ...unique.filter(([query]) => !query.text && !isNamed),
      this.cssChain(element),
    ];
  }
}
