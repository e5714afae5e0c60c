// @ts-check
// What one opponent drops.

import { h } from '../../dom.js';
import { number, percent } from '../../format.js';
import { realm } from '../../realm.js';
import { t } from '../../texts.js';
import { bar, empty, field, panel, table, tabs } from '../../ui.js';
import { cardWithIDs, choices, notFound, publicHeading } from './shared.js';
import { terms } from './terms.js';

/** @import {DropTable, RuleDuels, RuleWeightedCard} from 'starledger' */
/** @import {Column, Page} from '../../parts/types.js' */

/** A rank and an axis that lead to each pool. */
const WINS = [['S', 'POW'], ['S', 'TEC'], ['B', 'POW']];

/** @param {string} pool */
export const poolName = (pool) => t(`pool.${/** @type {'SA-POW' | 'SA-TEC' | 'BCD'} */ (pool)}`);

/** @param {DropTable} drops */
function poolPanel({ items, total, pool }) {
  const sorted = items.toSorted((a, b) => b.weight - a.weight);
  /** @type {Column<RuleWeightedCard>[]} */
  const columns = [
    [t('word.card'), ({ card, weight }) => [cardWithIDs(card), bar(weight / sorted[0].weight)]],
    [t('term.weight'), ({ weight }) => weight, 'number'],
    [t('word.chance'), ({ weight }) => percent(weight, total), 'number'],
  ];
  return panel([poolName(pool), h('small', t('odds.total', { pool, total: number(total) }))], table(columns, sorted, { compact: true }));
}

/**
 * The tiers that an opponent has, each with its title.
 * @param {RuleDuels} duels
 * @param {string} id
 * @returns {Map<string, string>}
 */
function tiersOf(duels, id) {
  const { repeated_at: repeated, dominated_at: dominated } = { ...duels.tiers, ...duels.opponents.find((one) => `${one.id}` === id)?.tiers };
  const tiers = new Map([['base', t('tier.first')]]);
  if (repeated) tiers.set('repeated', t('tier.after', { n: repeated }));
  if (dominated) tiers.set('dominated', t('tier.after', { n: dominated }));
  return tiers;
}

/** What makes a player's own odds differ from the published ones. */
export function ownOddsRemark() {
  const { duels, limits = [] } = realm.rules;
  const copies = duels?.copies;
  return h('p.muted', [
    t('odds.before'),
    copies && t('duels.copies', { n: copies.threshold, divisor: copies.divisor }),
    limits.some((limit) => (limit.card || limit.rarity) && limit.sources.includes('duel')) && t('odds.limited'),
  ].filter(Boolean).join(' '));
}

/** @param {Page} page */
export async function odds({ query }) {
  const { duels } = realm.rules;
  if (!duels) return [publicHeading(t('menu.odds')), panel(null, empty(t('odds.none')))];
  const opponent = query.opponent || `${duels.opponents[0].id}`;
  if (!duels.opponents.some(({ id }) => `${id}` === opponent)) throw notFound(t('odds.unknownOpponent', { opponent }));
  const tiers = tiersOf(duels, opponent);
  const tier = query.tier || 'base';
  if (!tiers.has(tier)) throw notFound(t('odds.unknownTier', { tier }));
  /** @type {DropTable[]} */
  const pools = await Promise.all(WINS.map(([rank, axis]) => realm.api.read('odds', { opponent, tier, rank, axis })));
  return [
    publicHeading(t('menu.odds'), t('odds.about')),
    choices('odds', (chosen) => ({ ...chosen, tier: tiersOf(duels, chosen.opponent).has(tier) && query.tier }),
      field(t('word.opponent'), 'opponent', { value: opponent, options: duels.opponents.map(({ id, name }) => [id, name]) })),
    tiers.size > 1 && tabs(t('duels.winsCounted'), { opponent }, 'tier', tier, [...tiers]),
    ownOddsRemark(),
    h('div.columns.thirds.top', pools.map(poolPanel)),
    terms(['rank', 'axis', 'pool', 'tier', 'weight']),
  ];
}
