// @ts-check
// The verdict on a draw, with what its receipt claims and each step of the check.

import { h } from '../../dom.js';
import { wasMade } from '../../draw/claims.js';
import { exactTime, limitTitle } from '../../format.js';
import { opponentName, realm } from '../../realm.js';
import { allOf, rich, t } from '../../texts.js';
import { badge, facts, panel } from '../../ui.js';
import { cardsDrawn, code } from './check-picks.js';
import { takeSteps } from './check-steps.js';
import { linkedGoods } from './shared.js';

/** @import {Content} from '../../parts/types.js' */
/** @import {Known, Receipt, Result, Step} from './check-steps.js' */

/** @type {Record<Result, string>} */
const TONES = { holds: 'good', fails: 'bad', open: 'info', unchecked: 'warn' };
const KINDS = /** @type {const} */ (['duel', 'starter', 'welcome', 'pack', 'wager']);
const OUTCOMES = /** @type {const} */ (['win', 'loss', 'abandoned', 'expired', 'cancelled', 'drawn', 'withdrawn']);
const TIERS = /** @type {const} */ (['base', 'repeated', 'dominated']);

/** @param {unknown} at */
const when = (at) => typeof at === 'string' && !Number.isNaN(Date.parse(at)) && exactTime(at);

/**
 * @param {Receipt} receipt
 * @param {Step[]} steps
 * @returns {[tone: string, title: string, text: string]}
 */
function verdictOn(receipt, steps) {
  /** @type {(wanted: Result) => {n: number, steps: string} | undefined} */
  const those = (wanted) => {
    const numbers = steps.flatMap(({ result }, i) => (result === wanted ? [`${i + 1}`] : []));
    return numbers.length ? { n: numbers.length, steps: allOf(numbers) } : undefined;
  };
  const [failed, unchecked, open] = [those('fails'), those('unchecked'), those('open')];
  if (failed) return ['bad', t('verdict.false'), t('verdict.failsAt', failed)];
  if (unchecked) return ['warn', t('verdict.unchecked'), t('verdict.stopsAt', unchecked)];
  if (!receipt.secret) return ['info', t('verdict.notOver'), t('verdict.keepCommitment')];
  const rest = open ? ` ${t('verdict.leaves', open)}` : '';
  if (!receipt.picks.length) return ['info', t('verdict.nothing'), t(wasMade(receipt) ? 'verdict.noCard' : 'verdict.noPick') + rest];
  return open ? ['info', t('verdict.partly'), t('verdict.same') + rest] : ['good', t('verdict.true'), t('verdict.same')];
}

/** @param {string} id */
function limitName(id) {
  const limit = realm.rules.limits?.find((one) => one.id === id);
  return limit ? limitTitle(limit) : String(id);
}

/**
 * What the verdict rests on that only the player can confirm, and what became of the reward.
 * @param {Receipt} receipt
 * @returns {Content[]}
 */
function remarksOn({ outcome, opponent, rank, axis, odds, blocked_by: blockedBy, voided_at: voidedAt }) {
  const tier = TIERS.find((one) => one === odds?.tier);
  const win = outcome === 'win' && { opponent: h('b', h('bdi', opponentName(opponent))), rank: h('b', `${rank} ${axis}`) };
  return [
    win && rich(rank ? 'claim.winAtRank' : 'claim.win', win),
    odds && rich('claim.pool', { pool: h('b', String(odds.pool)), tier: tier ? t(`tierName.${tier}`) : String(odds.tier) }),
    Array.isArray(blockedBy) && t('claim.blocked', { n: blockedBy.length, limits: allOf(blockedBy.map(limitName)) }),
    when(voidedAt) && h('b', rich('claim.voided', { time: when(voidedAt) })),
  ].filter(Boolean);
}

/** @param {Receipt} receipt */
function summaryOf(receipt) {
  const kind = KINDS.find((one) => one === receipt.kind);
  const outcome = OUTCOMES.find((one) => one === receipt.outcome);
  const cards = cardsDrawn(receipt);
  return panel(t('check.says'), facts(
    [t('check.draw'), code(receipt.draw)],
    [t('check.kind'), kind && t(`kind.${kind}`)],
    [t('word.opponent'), receipt.opponent && h('bdi', opponentName(receipt.opponent))],
    [t('check.outcome'), outcome && t(`outcome.${outcome}`)],
    [t('check.drawn'), cards.length > 0 && linkedGoods({ cards })],
    [t('check.seed'), receipt.player_seed && code(receipt.player_seed)],
    [t('check.commitment'), code(receipt.commitment)],
    [t('check.committed'), when(receipt.committed_at)],
    [t('check.revealed'), when(receipt.revealed_at)]));
}

/**
 * @param {Receipt} receipt
 * @param {Known} known
 * @returns {Promise<Content>}
 */
export async function report(receipt, known) {
  const steps = await takeSteps(receipt, known);
  const [tone, title, text] = verdictOn(receipt, steps);
  return [
    h('div.notice.verdict', { class: tone, tabindex: -1 }, h('strong', title), [text, ...remarksOn(receipt)].map((line) => h('p', line))),
    summaryOf(receipt),
    h('ol.steps', steps.map(({ title: name, result, content }, i) =>
      h('li', panel([`${i + 1}. ${name}`, badge(t(`result.${result}`), TONES[result])], content)))),
    h('details.panel', h('summary', t('check.keep')), h('pre', { tabindex: 0 }, JSON.stringify(receipt))),
  ];
}
