// Reads Lighthouse's result into the `Report` of src/report.rs.

/** @typedef {{type: 'node', lhId?: string, selector?: string, nodeLabel?: string, snippet?: string, explanation?: string}} NodeValue */
/** @typedef {{id: string, title: string, description: string, score: number | null, scoreDisplayMode: string, errorMessage?: string, explanation?: string, details?: any}} AuditResult */
/** @typedef {{id: string, title: string, score: number | null, auditRefs: {id: string, weight: number}[]}} Category */
/** @typedef {{audits: Record<string, AuditResult>, categories: Record<string, Category>, finalDisplayedUrl: string, runWarnings: string[], timing: {total: number}}} Result */

const MAX_SHOWN = 5;

/**
 * @param {any} value
 * @returns {NodeValue[]}
 */
function nodesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return value.type === 'node' ? [value] : Object.values(value).flatMap(nodesIn);
}

/**
 * Frameworks copy what is typed, passwords too, into the attribute.
 * @param {Result} result
 */
export function hideTypedValues(result) {
  for (const node of nodesIn(result.audits)) {
    if (
      node.snippet?.startsWith('<input') &&
      !/ type="(button|checkbox|image|radio|reset|submit)"/.test(node.snippet)
    ) {
      node.snippet = node.snippet.replace(/ value="[^"]+"?/, ' value="…"');
    }
  }
}

/**
 * The rows of an audit's tables, each with the keys of its columns.
 * @param {any} details
 * @returns {{row: Record<string, any>, keys: string[]}[]}
 */
function rowsOf(details) {
  /** @type {any[]} */
  const items = Array.isArray(details?.items) ? details.items : [];
  if (details?.type === 'list') return items.flatMap(item => rowsOf(item.value ?? item));
  if (details?.type !== 'table') return [];
  const keys = details.headings.map((/** @type {{key: string}} */ heading) => heading.key);
  return items.map(row => ({row, keys}));
}

/** @param {any} cell */
function cellText(cell) {
  if (cell?.type === 'source-location') return `${cell.url}:${cell.line + 1}:${cell.column + 1}`;
  return String((typeof cell === 'object' ? (cell?.value ?? cell?.url ?? cell?.text) : cell) ?? '');
}

/**
 * @param {AuditResult} audit
 * @param {(lhId: string) => Promise<number | undefined>} locate
 */
async function describeFailure({id, title, score, description, explanation, details}, locate) {
  const rows = rowsOf(details);
  // A row's first node is the failing one; the others are only related to it.
  const nodes = rows.flatMap(({row}) => nodesIn(row).slice(0, 1));
  const findings = rows
    .filter(({row}) => nodesIn(row).length === 0)
    .map(({row, keys}) =>
      keys
        .map(key => cellText(row[key]))
        .filter(Boolean)
        .join(' | '),
    )
    .concat(explanation ?? [])
    .filter(Boolean);
  const describe = async (/** @type {NodeValue} */ node) => ({
    selector: node.selector ?? '',
    label: node.nodeLabel ?? '',
    snippet: node.snippet ?? '',
    // The first line only introduces the list.
    explanation: node.explanation?.split('\n')[1]?.trim(),
    backendNodeId: node.lhId ? await locate(node.lhId) : undefined,
  });
  return {
    id,
    title,
    score,
    description: description.replace(/\s*\[Learn [^\]]*\]\(\S*\)\.?/g, ''),
    nodes: await Promise.all(nodes.slice(0, MAX_SHOWN).map(describe)),
    totalNodes: nodes.length,
    findings: findings.slice(0, MAX_SHOWN),
    totalFindings: findings.length,
  };
}

/**
 * @param {Result} result
 * @param {(lhId: string) => Promise<number | undefined>} locate
 */
export async function summarize(result, locate) {
  const [audits, categories] = [Object.values(result.audits), Object.values(result.categories)];
  const shares = (/** @type {AuditResult} */ audit) =>
    categories.flatMap(({id, auditRefs}) => auditRefs.filter(ref => ref.id === audit.id).map(ref => ({...ref, id})));
  const weight = (/** @type {AuditResult} */ audit) => shares(audit).reduce((sum, share) => sum + share.weight, 0);
  const scored = audits.filter(audit => audit.score !== null && audit.scoreDisplayMode !== 'informative');
  // Lighthouse's own report shows 0.9 as a pass.
  const failed = scored.filter(audit => Number(audit.score) < 0.9).sort((a, b) => weight(b) - weight(a));
  const broken = audits.filter(audit => audit.scoreDisplayMode === 'error');
  const describe = async (/** @type {AuditResult} */ audit) => ({
    ...(await describeFailure(audit, locate)),
    categories: shares(audit).map(share => share.id),
  });
  return {
    url: result.finalDisplayedUrl,
    scores: categories.map(({id, title, score}) => ({id, title, score})),
    passed: scored.length - failed.length,
    failed: await Promise.all(failed.map(describe)),
    warnings: [...result.runWarnings, ...broken.map(audit => `${audit.id} could not run: ${audit.errorMessage}`)],
    milliseconds: result.timing.total,
  };
}
