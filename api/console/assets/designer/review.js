// @ts-check
// Shows what differs between two rule sets: every setting, and then the tables' rows in sum.

import { fill, h } from '../dom.js';
import { count, number, words } from '../format.js';
import { who } from '../parts/who.js';
import { cardName, link, opponentName, realm } from '../realm.js';
import { empty, table } from '../ui.js';
import { changesOf } from './changes.js';

/**
 * @typedef {import('./changes.js').Change} Change
 * @typedef {import('./tree.js').Settings} Settings
 * @typedef {import('../parts/types.js').Content} Content
 * @typedef {{path: string, before: string, after: string}} Row
 * @typedef {{table: string, kind: string, column?: string, count: number, rows: Row[]}} TableChange
 */

/** @param {string[]} labels */
export const trail = (labels) => h('bdi', labels.join(' › '));

/**
 * @param {Change[]} changes
 * @returns {Content}
 */
function settingsTable(changes) {
  const cell = (/** @type {(() => Content) | undefined} */ show, /** @type {string} */ tone) =>
    (show ? h('span', { class: tone }, show()) : h('span.muted', 'Not set'));
  return table([
    ['Setting', (/** @type {Change} */ change) => h('span', { title: change.path }, trail(change.labels)), 'text'],
    ['Before', (/** @type {Change} */ change) => cell(change.before, 'bad'), 'text'],
    ['After', (/** @type {Change} */ change) => cell(change.after, 'good'), 'text'],
  ], changes);
}

/**
 * Names a row by its opponent, pool, group and card.
 * @param {string} path
 * @returns {string[]}
 */
function rowLabels(path) {
  return [...path.matchAll(/(\w+)\[([^\]]+)\]/g)].map(([, list, id]) => {
    if (list === 'opponents') return opponentName(Number(id));
    if (list === 'groups') return `Group ${id}`;
    return list === 'cards' && /^\d+$/.test(id) ? `${cardName(Number(id))} #${id}` : id;
  });
}

/**
 * @param {TableChange} sum
 * @returns {HTMLElement}
 */
function tableSum({ table: name, kind, column, count: total, rows }) {
  const place = h('div.stack');
  const unfold = () => fill(place,
    table([
      ['Row', (/** @type {Row} */ row) => trail(rowLabels(row.path)), 'text'],
      kind !== 'added' && ['Before', (/** @type {Row} */ row) => h('bdi.bad', row.before), 'text'],
      kind !== 'removed' && ['After', (/** @type {Row} */ row) => h('bdi.good', row.after), 'text'],
    ], rows),
    total > rows.length && h('small', `These are the first ${number(rows.length)}. `, h('code', 'starledger rules diff'), ' lists them all.'));
  const what = column ? `${words(column).toLowerCase()} changed in ${count(total, 'row')}` : `${count(total, 'row')} ${kind}`;
  return h('details', { ontoggle: unfold }, h('summary', h('b', words(name)), `: ${what}`), place);
}

/**
 * @param {Settings} before
 * @param {Settings} after
 * @param {TableChange[]} [tables] Absent if the tables were not compared.
 * @returns {Content}
 */
export function differences(before, after, tables) {
  const changes = changesOf(before, after);
  if (!changes.length && !tables?.length) return empty('No differences', 'The two rule sets are the same.');
  return [
    h('h3', 'Settings'), changes.length ? settingsTable(changes) : h('p.muted', 'No setting changes.'),
    tables && [h('h3', 'Tables'), tables.length ? tables.map(tableSum) : h('p.muted', 'No table changes.')],
  ];
}

/**
 * @param {number} version
 * @returns {Promise<Settings>}
 */
export const settingsOf = async (version) => (await realm.api.read('rules/settings', { version })).settings;

/**
 * @param {number} from
 * @param {number} to
 * @returns {Promise<Content>}
 */
export async function differencesBetween(from, to) {
  const [before, after, { tables }] = await Promise.all([settingsOf(from), settingsOf(to), realm.api.read('rules/diff', { from, to })]);
  return differences(before, after, tables ?? []);
}

/**
 * Says who has published since a version, and what they changed.
 * @param {number} version
 * @returns {Promise<Content>}
 */
export async function publishedSince(version) {
  /** @type {{items: {version: number, published_by: string}[]}} */
  const { items } = await realm.api.read('rules/versions');
  const later = items.filter((one) => one.version > version).reverse();
  return [
    later.map((one) => h('p', link(`versions/${one.version}`, `Version ${one.version}`), ' was published by ', who(one.published_by), '.')),
    later.length > 0 && h('details', { open: true }, h('summary', `What changed since version ${version}`),
      h('div.stack', await differencesBetween(version, items[0].version))),
  ];
}
