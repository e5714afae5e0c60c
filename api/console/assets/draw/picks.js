// @ts-check
// The table behind each pick of a receipt, in its full or its compact form. A large pack has
// a thousand long tables, so they are made one at a time and none is kept.

import { t } from '../texts.js';

/** @typedef {{id: number, weight: number}} Entry */
/** @typedef {{chosen: number, table?: Entry[], table_index?: number, leaves?: boolean}} Pick */
/** @typedef {{picks: Pick[], tables?: Entry[][]}} Receipt */
/** @typedef {{entries: Entry[], total: bigint}} Table Its entries are in order of id. */
/** @typedef {Entry & {first: bigint, last: bigint}} Row An entry with the points that it takes. */

/** It bounds the work that a compact receipt can ask for. The largest pack has 2,000 picks. */
const MAX_COMPACT_PICKS = 10_000;
/** How many entries are shown on either side of the one that was picked. */
const ROWS_AROUND = 1000;

/**
 * Says what is wrong with the way in which a receipt's picks name their tables, if anything.
 * @param {Receipt} receipt
 * @returns {string | undefined}
 */
export function formFault({ picks, tables }) {
  const mixed = t('receipt.mixed');
  if (tables === undefined) {
    return picks.some((pick) => pick?.table_index !== undefined || pick?.leaves) ? mixed : undefined;
  }
  if (!Array.isArray(tables)) return t('receipt.notList', { field: 'tables' });
  if (picks.length > MAX_COMPACT_PICKS) return t('receipt.tooMany', { most: MAX_COMPACT_PICKS });
  for (const [i, pick] of picks.entries()) {
    if (pick?.table !== undefined) return mixed;
    const index = pick?.table_index ?? -1;
    if (!Number.isInteger(index) || index < 0 || index >= tables.length) return t('receipt.noTable', { pick: `${i + 1}` });
    if (typeof (pick.leaves ?? false) !== 'boolean') return t('receipt.badLeaves', { pick: `${i + 1}` });
  }
  return undefined;
}

/**
 * @param {Entry[]} entries
 * @returns {Table}
 */
const tableOf = (entries) => ({
  entries: entries.toSorted((a, b) => a.id - b.id),
  total: entries.reduce((sum, { weight }) => sum + BigInt(weight), 0n),
});

/**
 * @param {Table} table
 * @param {number} id
 * @returns {Table}
 */
function without(table, id) {
  const at = table.entries.findIndex((entry) => entry.id === id);
  // A choice that is not in its table fails as a wrong pick.
  if (at < 0) return table;
  return { entries: table.entries.toSpliced(at, 1), total: table.total - BigInt(table.entries[at].weight) };
}

/**
 * Yields the table of each pick in turn, as it was at that pick.
 * @param {Receipt} receipt One without a formFault.
 * @returns {Generator<Table>}
 */
export function* tablesOf(receipt) {
  const tables = (receipt.tables ?? []).map(tableOf);
  for (const { table = [], table_index: index, chosen, leaves } of receipt.picks) {
    if (index === undefined) {
      yield tableOf(table);
      continue;
    }
    yield tables[index];
    if (leaves) tables[index] = without(tables[index], chosen);
  }
}

/**
 * Finds the entry that takes a point. rows makes the part of the table around it, to be shown.
 * @param {Table} table
 * @param {bigint} point It is below the table's total.
 * @returns {{found: number, size: number, rows: () => Row[]}}
 */
export function entryAt({ entries }, point) {
  let at = 0;
  let before = 0n;
  for (let end = BigInt(entries[0].weight); end <= point; end += BigInt(entries[at].weight)) {
    before = end;
    at++;
  }
  const start = Math.max(0, at - ROWS_AROUND);
  return { found: entries[at].id, size: entries.length, rows: rowsOf(entries.slice(start, at + ROWS_AROUND + 1), at - start, before) };
}

/**
 * It is apart from entryAt so that what it returns does not keep the whole table alive.
 * @param {Entry[]} entries
 * @param {number} at The index of one of them.
 * @param {bigint} point The first point that this one takes.
 * @returns {() => Row[]}
 */
function rowsOf(entries, at, point) {
  return () => {
    let next = point - tableOf(entries.slice(0, at)).total;
    return entries.map(({ id, weight }) => {
      const first = next;
      next += BigInt(weight);
      return { id, weight, first, last: next - 1n };
    });
  };
}
