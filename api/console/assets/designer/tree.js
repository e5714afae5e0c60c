// @ts-check
// The settings of a rule set as plain data: comparing two of them, and merging two people's changes.

/**
 * A value of rules.yaml. What was typed into a form stays a text, which the ledger reads as it would in the file.
 * @typedef {any} Value
 * @typedef {Record<string, Value>} Settings
 */

/**
 * @param {Value} value
 * @returns {value is Settings}
 */
export const isMapping = (value) => value?.constructor === Object;

/**
 * @param {Value[]} mappings
 * @returns {string[]}
 */
export const keysOf = (...mappings) => [...new Set(mappings.flatMap((mapping) => Object.keys(mapping ?? {})))];

/**
 * Whether two values mean the same. The number 5 and a typed "5" do.
 * @param {Value} a
 * @param {Value} b
 * @returns {boolean}
 */
export function same(a, b) {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => same(item, b[i]));
  if (isMapping(a) && isMapping(b)) return keysOf(a, b).every((key) => same(a[key], b[key]));
  if ([a, b].some((value) => value === undefined || typeof value === 'object')) return a === b;
  return String(a) === String(b);
}

/**
 * Whether each entry of a list has an id of its own. A missing list counts as an empty one.
 * @param {Value} list
 * @returns {boolean}
 */
export function hasIDs(list = []) {
  return Array.isArray(list) && list.every((entry) => entry?.id) && new Set(list.map((entry) => entry.id)).size === list.length;
}

/**
 * @param {Value[]} [list]
 * @returns {Map<string, Value>}
 */
export const byID = (list = []) => new Map(list.map((entry) => [entry.id, entry]));

/**
 * Whether the entries that two lists share stand in another order.
 * @param {Map<string, Value>} before
 * @param {Map<string, Value>} after
 * @returns {boolean}
 */
export function reordered(before, after) {
  return !same([...before.keys()].filter((id) => after.has(id)), [...after.keys()].filter((id) => before.has(id)));
}

/**
 * Puts my changes to base on top of theirs. Where both changed one thing, mine stays and its path is added to clashes.
 * @param {Value} base
 * @param {Value} mine
 * @param {Value} theirs
 * @param {string[]} clashes
 * @param {string} [path]
 * @returns {Value}
 */
export function merge(base, mine, theirs, clashes, path = '') {
  if (same(base, mine)) return theirs;
  if (same(base, theirs) || same(mine, theirs)) return mine;
  if (isMapping(mine) && isMapping(theirs) && isMapping(base ?? {})) {
    const merged = keysOf(mine, theirs).map((key) => [key, merge(base?.[key], mine[key], theirs[key], clashes, path ? `${path}.${key}` : key)]);
    return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
  }
  if ([base, mine, theirs].every((list) => hasIDs(list))) return mergeEntries(byID(base), byID(mine), byID(theirs), clashes, path);
  clashes.push(path);
  return mine;
}

/**
 * @param {Map<string, Value>} base
 * @param {Map<string, Value>} mine
 * @param {Map<string, Value>} theirs
 * @param {string[]} clashes
 * @param {string} path
 * @returns {Value[] | undefined}
 */
function mergeEntries(base, mine, theirs, clashes, path) {
  const [first, second] = reordered(base, mine) ? [mine, theirs] : [theirs, mine];
  const entries = [...new Set([...first.keys(), ...second.keys()])]
    .map((id) => merge(base.get(id), mine.get(id), theirs.get(id), clashes, `${path}[${id}]`))
    .filter((entry) => entry !== undefined);
  return entries.length ? entries : undefined;
}
