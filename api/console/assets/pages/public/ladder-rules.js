// @ts-check
// Which matches count for a ladder, and what its places win.

import { h } from '../../dom.js';
import { number } from '../../format.js';
import { realm } from '../../realm.js';
import { allOf, t } from '../../texts.js';
import { facts, panel, table } from '../../ui.js';
import { linkedGoods } from './shared.js';
import { span } from './times.js';

/** @import {RuleLadder, RuleLadderPrize} from 'starledger' */
/** @import {Column} from '../../parts/types.js' */
/** @typedef {'played' | 'forfeit' | 'inactivity' | 'draw'} Ending */

/** @type {Ending[]} */
const ENDINGS = ['played', 'forfeit', 'inactivity', 'draw'];

/**
 * Says whether a match with an ending counts. It follows Judge in aggregates/ladder, and a test holds the two together.
 * @param {RuleLadder} ladder
 * @param {Ending} ending
 */
function counts(ladder, ending) {
  const rated = ladder.rating === 'glicko2';
  if (ladder.pair_wins_per_day === 0 || (ending === 'draw' && !ladder.rate_draws) || (ending === 'inactivity' && !rated)) return t('word.no');
  const needs = [
    ladder.min_turns > 0 ? t('counts.turns', { n: ladder.min_turns }) : '',
    span(`${ladder.min_seconds}s`),
    ladder.require_replay ? t('counts.replay') : '',
  ].filter(Boolean);
  if (!needs.length) return t('word.yes');
  return rated && (ending === 'forfeit' || ending === 'inactivity') ? t('counts.howeverShort') : t('counts.with', { needs: allOf(needs) });
}

/** @param {RuleLadder} ladder */
export function whatCounts(ladder) {
  const { level, matches } = realm.rules;
  const cap = ladder.pair_wins_per_day;
  /** @type {Column<Ending>[]} */
  const columns = [
    [t('counts.ending'), (ending) => t(`ending.${ending}`)],
    [t('counts.counts'), (ending) => counts(ladder, ending)],
    level && [t('counts.level'), (ending) => (ending === 'played' && cap !== 0 ? t('counts.ifCounted') : t('word.no'))],
  ];
  return panel(t('counts.title'), table(columns, ENDINGS, { compact: true }), facts(
    [t('counts.pair'), cap !== undefined && t('counts.pairCap', { n: cap })],
    [t('counts.challenges'), ladder.queue_only && t('counts.queueOnly')],
    [t('counts.modes'), matches?.modes.filter((mode) => mode.ladder === ladder.id).map(({ id }) => id).join(', ') || t('counts.noMode')],
    [t('counts.order'), t(ladder.rating === 'glicko2' ? 'counts.byRating' : 'counts.byWins')],
    [t('counts.ranked'), ladder.min_matches && ladder.min_matches > 1 && t('counts.minMatches', { matches: ladder.min_matches })],
    [t('ladders.draws'), ladder.rate_draws && t('counts.halfAWin')],
    [t('counts.idle'), ladder.idle_period && t('counts.deviationGrows', { period: span(ladder.idle_period) })]));
}

/** @param {RuleLadderPrize} prize */
export const ranksOf = ({ from_rank: first, to_rank: last }) => (first === last ? number(first) : `${number(first)}–${number(last)}`);

/** @param {RuleLadder} ladder */
export function prizes(ladder) {
  /** @type {Column<RuleLadderPrize>[]} */
  const columns = [[t('ladders.place'), (prize) => h('b', ranksOf(prize))], [t('ladders.prize'), linkedGoods, 'text']];
  return ladder.prizes && panel(t('ladders.prizes'), table(columns, ladder.prizes, { compact: true }));
}
