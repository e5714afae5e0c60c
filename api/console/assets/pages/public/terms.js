// @ts-check
// The game's terms, explained.

import { realm } from '../../realm.js';
import { t } from '../../texts.js';
import { facts, panel } from '../../ui.js';

/** @import {RuleSet} from 'starledger' */

/** @param {RuleSet} rules */
const movesCards = (rules) => rules.cards && (rules.trades ?? rules.wagers);

/** @param {RuleSet} rules */
const packsOf = (rules) => rules.shop?.packs ?? [];

/** Each term, with the test of whether a game has the thing. */
const TERMS = /** @satisfies {Record<string, (rules: RuleSet) => unknown>} */ ({
  rank: (rules) => rules.duels,
  axis: (rules) => rules.duels,
  pool: (rules) => rules.duels,
  tier: (rules) => rules.duels,
  weight: (rules) => rules.duels,
  vault: (rules) => rules.cards && (movesCards(rules) ?? rules.exchanges),
  bound: (rules) => rules.starter ?? rules.welcome_pack ?? rules.exchanges?.some((exchange) => exchange.bound),
  hold: (rules) => movesCards(rules) && rules.trades && rules.trades.resale_hold !== '0s',
  guarantee: (rules) => rules.welcome_pack?.guarantee ?? packsOf(rules).some((pack) => pack.guarantee),
  pity: (rules) => packsOf(rules).some((pack) => pack.pity),
  rating: (rules) => rules.ladders?.some((ladder) => ladder.rating === 'glicko2'),
});

/** @typedef {keyof typeof TERMS} Term */

/**
 * Explains those of some terms that the game has.
 * @param {Term[]} [wanted]
 */
export function terms(wanted = /** @type {Term[]} */ (Object.keys(TERMS))) {
  const used = wanted.filter((term) => TERMS[term](realm.rules));
  if (!used.length) return false;
  const list = facts(...used.map((term) => [t(`term.${term}`), t(`meaning.${term}`)]));
  list.classList.add('terms');
  return panel(t('terms.title'), list);
}
