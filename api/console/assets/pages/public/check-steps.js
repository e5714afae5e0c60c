// @ts-check
// The steps of a draw's check. The server gives a receipt; every finding is worked out here.

import { path } from '../../api.js';
import { h } from '../../dom.js';
import { checkClaims, isUnexplained, versionDoubt, wasMade } from '../../draw/claims.js';
import { followCounter } from '../../draw/counter.js';
import { keptPromises } from '../../draw/packs.js';
import { readReceipt, replay } from '../../draw/replay.js';
import { checkTables } from '../../draw/tables.js';
import { causeOf, explain, goods, sentence } from '../../format.js';
import { realm } from '../../realm.js';
import { rich, t } from '../../texts.js';
import { facts, table } from '../../ui.js';
import { code, pickList } from './check-picks.js';
import { yesOrNo } from './shared.js';

/** @import {CompactReceipt, RuleSet} from 'starledger' */
/** @import {Counted, EarlierPack} from '../../draw/counter.js' */
/** @import {PackReceipt} from '../../draw/packs.js' */
/** @import {Column, Content, Failure} from '../../parts/types.js' */
/** @import {Key} from '../../texts.js' */

/** @typedef {CompactReceipt & PackReceipt} Receipt */
/** @typedef {{draw: string, commitment: string, seed: string, earlier: string[]}} Known What the player knows beside the receipt. */
/**
 * A step is open if it needs what only the player knows, and unchecked if it should have been settled and could not be.
 * @typedef {'holds' | 'fails' | 'open' | 'unchecked'} Result
 */
/** @typedef {{title: string, result: Result, content: Content}} Step */

const MAX_VERSIONS = 1000;

/** @type {(title: Key, result: Result, ...content: Content[]) => Step} */
const step = (title, result, ...content) => ({ title: t(title), result, content });

/** @type {(holds: boolean) => Result} */
const resultOf = (holds) => (holds ? 'holds' : 'fails');

/** @param {string} text */
const paragraph = (text) => h('p', sentence(text).replace(/\.?$/, '.'));

/**
 * A step whose check says what holds, or throws what does not.
 * @param {Key} title
 * @param {() => string | string[]} check
 */
function attempt(title, check) {
  try {
    return step(title, 'holds', [check()].flat().map(paragraph));
  } catch (error) {
    return step(title, 'fails', paragraph(/** @type {Error} */ (error).message));
  }
}

/**
 * @param {Receipt} receipt
 * @param {string} commitment The one that the secret gives, or the receipt's while there is no secret.
 * @param {Known} known
 */
function knownSteps(receipt, commitment, known) {
  const { draw, secret, player_seed: seed, committed_at: committedAt } = receipt;
  const steps = [];
  if (known.commitment) {
    steps.push(step('step.commitment', resultOf(known.commitment === commitment), facts([t('check.yours'), code(known.commitment)])));
  } else if (secret) {
    steps.push(step('step.commitment', 'open', paragraph(t(committedAt === null ? 'step.madeAtOnce' : 'step.enterCommitment'))));
  }
  if (known.draw && known.draw !== draw) steps.push(step('step.draw', 'fails', facts([t('step.isFor'), code(draw)])));
  if (secret && known.seed) {
    const seeds = facts([t('check.yours'), code(known.seed)], [t('step.used'), seed ? code(seed) : t('word.none')]);
    steps.push(step('step.seed', resultOf(known.seed === seed), seeds));
  } else if (seed) {
    steps.push(step('step.seed', 'open', h('p', rich('step.whoseSeed', { seed: code(seed) }))));
  }
  return steps;
}

/**
 * @param {Receipt} receipt
 * @returns {Promise<{tables: Step, rules?: RuleSet}>}
 */
async function tablesStep(receipt) {
  /** @type {(result: Result, text: string) => {tables: Step}} */
  const finding = (result, text) => ({ tables: step('step.tables', result, paragraph(text)) });
  const version = String(receipt.rules);
  if (receipt.kind === 'wager') return finding('open', t('tables.wager'));
  if (!Number.isSafeInteger(receipt.rules) || receipt.rules < 1) return finding('fails', t('tables.noVersion'));
  if (isUnexplained(receipt)) return finding('unchecked', t('tables.unexplained'));
  let published;
  try {
    published = await Promise.all([realm.api.read('rules', { version }), realm.api.read('rules/versions', { limit: MAX_VERSIONS })]);
  } catch (error) {
    if (/** @type {Failure} */ (error).code === 'unknown_version') return finding('fails', t('tables.unknownVersion', { version }));
    return finding('unchecked', `${t('tables.unread', { version })} ${explain(error)}`);
  }
  const [{ rules }, { items: versions }] = published;
  const tables = attempt('step.tables', () => [t('tables.rebuilt', { version }), checkTables(receipt, rules)]);
  const doubt = tables.result === 'holds' && versionDoubt(receipt, versions);
  return doubt ? { ...finding('unchecked', doubt), rules } : { tables, rules };
}

/** @param {string} draw */
export const fetchReceipt = async (draw) => (await realm.api.open(path`draws/${draw}/compact`)).text();

/**
 * Fetches the receipt of an earlier pack, and throws unless it checks out by itself.
 * @param {string} draw
 * @param {Map<number, RuleSet>} versions The rules that have been fetched so far.
 */
async function soundReceipt(draw, versions) {
  /** @type {Receipt} */
  const receipt = readReceipt(await fetchReceipt(draw));
  checkClaims(receipt);
  if (receipt.draw !== draw || !receipt.picks.length) throw new Error(t('counter.notOpened'));
  const { hash, picks } = replay(receipt);
  if (hash !== receipt.commitment || picks.some((pick) => pick.found !== pick.chosen)) throw new Error(t('counter.wrongPicks'));
  const rules = versions.get(receipt.rules) ?? (await realm.api.read('rules', { version: receipt.rules })).rules;
  versions.set(receipt.rules, rules);
  checkTables(receipt, rules);
  keptPromises(receipt);
  return receipt;
}

/**
 * @param {Counted} receipt
 * @param {string[]} own
 */
async function counterStep(receipt, own) {
  const versions = new Map();
  const { tone, text, packs, unanswered } = await followCounter(receipt, own, (draw) => soundReceipt(draw, versions).catch((error) => {
    throw Object.assign(error, { message: causeOf(error) });
  }));
  /** @type {Column<EarlierPack>[]} */
  const columns = [
    [t('counter.earlier'), ({ draw }) => code(draw), 'text'],
    [t('counter.counter'), ({ count }) => count, 'number'],
    [t('packs.cards'), ({ cards }) => goods({ cards }, 15)],
    [t('counter.hit'), ({ hit }) => yesOrNo(hit)],
  ];
  const result = /** @type {const} */ ({ good: 'holds', bad: 'fails', warn: unanswered ? 'unchecked' : 'open' })[tone];
  return step('step.counter', result, paragraph(text), packs.length > 0 && table(columns, packs));
}

/**
 * Takes every step that a receipt calls for.
 * @param {Receipt} receipt
 * @param {Known} known
 * @returns {Promise<Step[]>}
 */
export async function takeSteps(receipt, known) {
  const claims = attempt('step.claims', () => checkClaims(receipt));
  const { secret, commitment, guarantee, pity } = receipt;
  if (!secret) return [...knownSteps(receipt, commitment, known), claims];

  const { hash, picks } = replay(receipt);
  const hashes = facts([t('check.secret'), code(secret)], [t('step.hash'), code(hash)], [t('check.commitment'), code(commitment)]);
  const steps = [step('step.secret', resultOf(hash === commitment), hashes), ...knownSteps(receipt, hash, known), claims];
  if (picks.length || wasMade(receipt)) {
    const { tables, rules } = await tablesStep(receipt);
    steps.push(tables);
    const follow = resultOf(picks.every((pick) => pick.found === pick.chosen));
    if (picks.length) steps.push(step(picks.length === 1 ? 'step.pick' : 'step.picks', follow, pickList(receipt, picks, rules)));
  }
  if (guarantee || pity) {
    const promises = attempt('step.promises', () => keptPromises(receipt));
    steps.push(promises);
    if (pity && promises.result === 'holds') steps.push(await counterStep({ ...receipt, pity }, known.earlier));
  }
  return steps;
}
