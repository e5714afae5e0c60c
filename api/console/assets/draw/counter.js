// @ts-check
// Follows a pack's pity counter back through the packs before it, to one that had the
// rarity or to the first. The player's own list goes before the links between receipts.

import { hasPityRarity } from './packs.js';

/** @typedef {import('./packs.js').PackReceipt} PackReceipt */
/** @typedef {PackReceipt & Required<Pick<PackReceipt, 'pity'>>} Counted */
/** @typedef {{draw: string, count: number, cards: number[], hit: boolean}} EarlierPack */
/** @typedef {{tone: 'good' | 'bad' | 'warn', text: string, packs: EarlierPack[]}} Finding Its packs are newest first. */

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
    ? finding('good', `the counter was ${receipt.pity.count}, which follows from these packs`)
    : finding('warn', `the counter was ${receipt.pity.count}, which is right if ${packs.length
      ? 'these are your packs and none is missing. Enter your earlier packs above to check that'
      : 'this was your first pack of its kind with a pity'}`));

  let later = receipt;
  for (let fetched = 0; fetched < MAX_FETCHED; fetched++) {
    const { count, previous } = later.pity;
    const named = unseen.pop();
    const draw = named ?? previous;
    if (!draw) return count ? finding('bad', `${later.draw} has the counter ${count}, but names no pack before it`) : holds();
    let earlier;
    try {
      earlier = await load(draw);
    } catch (caught) {
      const error = /** @type {Error & {status?: number}} */ (caught);
      return finding(unanswered(error) ? 'warn' : 'bad', `the earlier draw ${draw} could not be confirmed: ${error.message}`);
    }
    const { pity } = earlier;
    if (!pity || earlier.pack !== receipt.pack) {
      if (draw !== previous) continue;
      return finding('bad', `the counter rests on ${draw}, which is of another pack or had no pity`);
    }
    if (draw !== previous) {
      return finding('bad', `your pack before ${later.draw} was ${draw}, but its counter follows ${previous ?? 'no pack'}. ` +
        'It has left a pack out, unless you did');
    }
    const hit = hasPityRarity(earlier);
    const due = hit ? 0 : pity.count + 1;
    vouched ||= named !== undefined;
    packs.push({ draw, count: pity.count, hit, cards: earlier.picks.filter((_, i) => i % 2).map(({ chosen }) => chosen) });
    if (count !== due) return finding('bad', `the counter of ${later.draw} is ${count}, but the pack before it makes it ${due}`);
    if (hit) return holds();
    later = { ...earlier, pity };
  }
  return finding('warn', `only the last ${MAX_FETCHED} packs were followed`);
}
