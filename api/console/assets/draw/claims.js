// @ts-check
// What a receipt says beside its picks: its kind, its outcome, its rank and its times.

import { t } from '../texts.js';

/**
 * @typedef {object} Claims
 * @property {string} draw
 * @property {string} kind
 * @property {unknown[]} picks
 * @property {number} [rules]
 * @property {string} [secret]
 * @property {string} [outcome]
 * @property {string} [rank]
 * @property {string} [axis]
 * @property {string[]} [blocked_by]
 * @property {{pool?: string}} [odds]
 * @property {string | null} [committed_at]
 * @property {string} [revealed_at]
 */

/** The outcome with which each kind of draw is made. A starter deck always is, and has none. */
const MADE_WITH = new Map([['duel', 'win'], ['pack', 'drawn'], ['welcome', 'drawn'], ['wager', 'drawn'], ['starter', undefined]]);

/**
 * Tells whether a receipt is of a draw that should have given something.
 * @param {Claims} receipt
 */
export const wasMade = ({ secret, kind, outcome }) => Boolean(secret) && outcome === MADE_WITH.get(kind);

/**
 * Throws if a receipt contradicts itself.
 * @param {Claims} receipt
 * @returns {string}
 */
export function checkClaims(receipt) {
  const { draw, kind, outcome, picks, rank, axis, odds } = receipt;
  if (!MADE_WITH.has(kind) || !draw.startsWith(`${kind}-`)) throw new Error(t('claims.otherKind'));
  if (outcome && !receipt.secret) throw new Error(t('claims.noSecret'));
  if (picks.length && !wasMade(receipt)) throw new Error(t('claims.needlessPick'));
  if (!picks.length && wasMade(receipt) && kind === 'wager') throw new Error(t('claims.noPick'));
  if (receipt.blocked_by && (picks.length || !Array.isArray(receipt.blocked_by) || !receipt.blocked_by.length)) {
    throw new Error(t('claims.notBlocked'));
  }
  const pool = rank === 'S' || rank === 'A' ? `SA-${axis}` : 'BCD';
  if (rank && odds && odds.pool !== pool) throw new Error(t('claims.otherPool', { rank, axis, pool, claimed: odds.pool }));
  return t('claims.agree');
}

/**
 * Says why a receipt's tables cannot be vouched for, even if they are those of its version of the rules.
 * @param {Claims & {rules: number}} receipt
 * @param {{version: number, published_at: string}[]} versions
 * @returns {string | undefined}
 */
export function versionDoubt(receipt, versions) {
  // A duel keeps the version that it began with.
  const at = Date.parse((receipt.kind === 'duel' ? receipt.committed_at : receipt.revealed_at) ?? '');
  /** @type {(version: number) => number} */
  const from = (version) => Date.parse(versions.find((one) => one.version === version)?.published_at ?? '');
  const version = String(receipt.rules);
  if (Number.isNaN(at + from(receipt.rules))) return t('claims.undated', { version });
  return at < from(receipt.rules) || at > from(receipt.rules + 1) ? t('claims.notInForce', { version }) : undefined;
}

/**
 * Tells whether a receipt is of a win that gave no card, and does not say why. An older ledger wrote such receipts.
 * @param {Claims} receipt
 */
export const isUnexplained = ({ outcome, picks, odds, blocked_by: blockedBy }) => outcome === 'win' && !picks.length && !odds && !blockedBy;
