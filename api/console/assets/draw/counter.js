// @ts-check
// Follows a pack's pity counter back through the packs before it, to one that had the
// rarity or to the first. The player's own list goes before the links between receipts.

import { t } from '../texts.js';
import { hasPityRarity } from './packs.js';

/** @typedef {import('./packs.js').PackReceipt} PackReceipt */
/** @typedef {PackReceipt & Required<Pick<PackReceipt, 'pity'>>} Counted */
/** @typedef {{draw: string, count: number, cards: number[], hit: boolean}} EarlierPack */
/**
 * @typedef {object} Finding
 * @property {'good' | 'bad' | 'warn'} tone
 * @property {string} text
 * @property {EarlierPack[]} packs They are newest first.
 * @property {boolean} [unanswered] The server did not give a receipt that was needed.
 */

/** It bounds the receipts that one check asks the server for. */
const MAX_FETCHED = 1000;

/**
 * Tells a failure to get an answer from an answer that is wrong.
 * @param {{status?: number}} error
 */
const unanswered = ({ status }) => status !== undefined && status !== 404 && status !== 400;

/**
 * @param {Counted} receipt
 * @param {string[]} own The draws of the packs that the player says they opened, oldest first.
 * @param {(draw: string) => Promise<PackReceipt>} load It throws unless the receipt checks out by itself.
 * @returns {Promise<Finding>}
 */
export async function followCounter(receipt, own, load) {
  const unseen = own.includes(receipt.draw) ? own.slice(0, own.indexOf(receipt.draw)) : [...own];
  /** @type {EarlierPack[]} */
  const packs = [];
  /** @type {(tone: Finding['tone'], text: string) => Finding} */
  const finding = (tone, text) => ({ tone, text, packs });
  let vouched = false;
  const holds = () => (vouched
    ? finding('good', t('counter.follows', receipt.pity))
    : finding('warn', t(packs.length ? 'counter.ifYours' : 'counter.ifFirst', receipt.pity)));

  let later = receipt;
  for (let fetched = 0; fetched < MAX_FETCHED; fetched++) {
    const { count, previous } = later.pity;
    const named = unseen.pop();
    const draw = named ?? previous;
    if (!draw) return count ? finding('bad', t('counter.noneBefore', { draw: later.draw, count })) : holds();
    let earlier;
    try {
      earlier = await load(draw);
    } catch (caught) {
      const error = /** @type {Error & {status?: number}} */ (caught);
      const text = t('counter.unconfirmed', { draw, why: error.message });
      return unanswered(error) ? { ...finding('warn', text), unanswered: true } : finding('bad', text);
    }
    const { pity } = earlier;
    if (!pity || earlier.pack !== receipt.pack) {
      if (draw !== previous) continue;
      return finding('bad', t('counter.otherPack', { draw }));
    }
    if (draw !== previous) {
      return finding('bad', t('counter.leftOut', { later: later.draw, draw, previous: previous ?? t('counter.noPack') }));
    }
    const hit = hasPityRarity(earlier);
    const due = hit ? 0 : pity.count + 1;
    vouched ||= named !== undefined;
    packs.push({ draw, count: pity.count, hit, cards: earlier.picks.filter((_, i) => i % 2).map(({ chosen }) => chosen) });
    if (count !== due) return finding('bad', t('counter.wrong', { draw: later.draw, count, due }));
    if (hit) return holds();
    later = { ...earlier, pity };
  }
  return finding('warn', t('counter.tooLong', { most: MAX_FETCHED }));
}
