// @ts-check
// What a correction has done, or would do.

import { h } from '../dom.js';
import { count, goods, number } from '../format.js';
import { player } from '../realm.js';
import { facts, notice, table } from '../ui.js';
import { sourceName } from './reading.js';

/** @import {Column, Content} from '../parts/types.js' */
/** @typedef {Record<string, number>} Amounts */
/** @typedef {Partial<Record<'paid' | 'taken' | 'written_off' | 'owed' | 'withheld', Amounts>>} Outcome */
/** @typedef {{source: string, rewards: number, more?: Amounts, less?: Amounts}} SourceTotal */
/** @typedef {Outcome & {players: number, open_duels: number, sources: SourceTotal[], wins_without_card: number, exchanges_kept: number}} Totals */

/** @type {[keyof Outcome, string][]} */
const OUTCOMES = [['paid', 'Paid'], ['taken', 'Taken back'], ['written_off', 'Written off'], ['owed', 'Owed'], ['withheld', 'Over the ceiling']];

/** @type {(amounts?: Amounts) => Content} */
const shown = (amounts) => amounts && goods({ stars: 0, amounts, currency: undefined, amount: 0 });

/** @type {Column<Outcome & {player: string}>[]} */
export const playerColumns = [
  ['Player', (settled) => player(settled.player)],
  ...OUTCOMES.map(([key, title]) => /** @type {Column<Outcome>} */ ([title, (settled) => shown(settled[key]), 'number'])),
];

/** @type {Column<SourceTotal>[]} */
const sourceColumns = [
  ['Source', (total) => h('bdi', sourceName(total.source))],
  ['Rewards', (total) => total.rewards, 'number'],
  ['Paid too little', (total) => shown(total.more), 'number'],
  ['Paid too much', (total) => shown(total.less), 'number'],
];

/**
 * @param {Totals} totals
 * @returns {Content}
 */
export const totalsOf = (totals) => [
  facts(['Players', number(totals.players)], ['Open duels', number(totals.open_duels)], ...OUTCOMES.map(([key, title]) => [title, shown(totals[key])])),
  totals.sources.length > 0 && table(sourceColumns, totals.sources, { compact: true }),
  totals.wins_without_card > 0 && notice('warn', `Stars but no card for ${count(totals.wins_without_card, 'win')} that a limit wrongly blocked.`),
  totals.exchanges_kept > 0 && notice('warn', `Cards stay, and with them ${count(totals.exchanges_kept, 'exchange')} that would have been refused.`),
];
