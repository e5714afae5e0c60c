// @ts-check
// What a pack must hold: its tables by the published rules, its guarantee and its pity.

import { t } from '../texts.js';

/** @typedef {import('./picks.js').Entry} Entry */
/** @typedef {{rarity: string, packs: number}} Pity */
/**
 * @typedef {object} Terms
 * @property {string} draw
 * @property {string} kind
 * @property {number} rules
 * @property {string} [pack]
 * @property {string[]} [rarities] The name of each id.
 * @property {string} [guarantee]
 * @property {Pity & {count: number, previous?: string}} [pity]
 */
/** @typedef {import('./picks.js').Receipt & Terms} PackReceipt */
/**
 * @typedef {object} Pack
 * @property {string} [id]
 * @property {number} size
 * @property {Record<string, number>} rarities
 * @property {Record<string, number>} [weights] They replace rarities in a game that has its own.
 * @property {number[]} [cards]
 * @property {string} [guarantee]
 * @property {Pity} [pity]
 */
/** @typedef {{id: number, rarity: string, obtainable: boolean, star_cost?: number}} Card */
/** @typedef {{cards: Card[], rarities?: string[], welcome_pack?: Pack, shop?: {packs?: Pack[]}}} Rules */

const USUAL_RARITIES = ['common', 'uncommon', 'rare'];

/**
 * Returns the name of each id of a rarity.
 * @param {{rarities?: string[]}} receiptOrRules
 */
export const rarityNames = ({ rarities }) => (Array.isArray(rarities) ? rarities : USUAL_RARITIES);

/**
 * Returns the ids of the rarities that a pack drew, which are every other pick.
 * @param {PackReceipt} receipt
 */
const raritiesDrawn = ({ picks }) => picks.filter((_, i) => i % 2 === 0).map(({ chosen }) => chosen);

/**
 * Tells whether a pack has a card of its pity's very rarity.
 * @param {PackReceipt} receipt
 */
export const hasPityRarity = (receipt) => raritiesDrawn(receipt).some((id) => rarityNames(receipt)[id] === receipt.pity?.rarity);

/** @param {PackReceipt} receipt */
const pityIsDue = ({ pity }) => pity !== undefined && pity.count + 1 >= pity.packs;

/**
 * Holds a pack's cards to the guarantee and the pity that its receipt states, or throws.
 * @param {PackReceipt} receipt
 * @returns {string[]} A sentence for each.
 */
export function keptPromises(receipt) {
  const { guarantee, pity, picks } = receipt;
  const names = rarityNames(receipt);
  const kept = [];
  if (!picks.length || picks.length % 2) throw new Error(t('promise.odd', { picks: picks.length }));
  if (guarantee) {
    const least = names.indexOf(guarantee);
    if (least < 0 || !raritiesDrawn(receipt).some((id) => id >= least)) {
      throw new Error(t('promise.guaranteeBroken', { rarity: guarantee }));
    }
    kept.push(t('promise.guaranteeKept', { rarity: guarantee }));
  }
  if (!pity) return kept;
  if (!names.includes(pity.rarity) || !Number.isSafeInteger(pity.packs) || !Number.isSafeInteger(pity.count) || pity.count < 0) {
    throw new Error(t('promise.badPity'));
  }
  if (!pityIsDue(receipt)) {
    return [...kept, t('promise.pityNotDue', { ...pity, pack: pity.count + 1 })];
  }
  if (!hasPityRarity(receipt)) {
    throw new Error(t('promise.pityBroken', pity));
  }
  return [...kept, t('promise.pityKept', pity)];
}

/**
 * Returns a receipt's pack, or throws unless the rules give it the same terms.
 * @param {PackReceipt} receipt
 * @param {Rules} rules
 */
function packOf(receipt, rules) {
  const welcome = receipt.kind === 'welcome';
  const pack = welcome ? rules.welcome_pack : rules.shop?.packs?.find(({ id }) => id === receipt.pack);
  if (!pack) throw new Error(t('lacks.it', { what: welcome ? t('lacks.welcome') : t('lacks.pack', { id: receipt.pack }) }));
  if (JSON.stringify(rarityNames(receipt)) !== JSON.stringify(rarityNames(rules))) throw new Error(t('differs.rarities'));
  if (receipt.guarantee !== pack.guarantee) throw new Error(t('differs.guarantee'));
  if (receipt.pity?.rarity !== pack.pity?.rarity || receipt.pity?.packs !== pack.pity?.packs) throw new Error(t('differs.pity'));
  return pack;
}

/**
 * Returns each rarity's weight and the table of its cards, by its id.
 * @param {Pack} pack
 * @param {Rules} rules
 */
function shelvesOf(pack, rules) {
  const weights = new Map(Object.entries(pack.weights ?? pack.rarities));
  const listed = pack.cards && new Set(pack.cards);
  const cards = rules.cards.filter((card) =>
    card.obtainable && (rules.rarities || card.star_cost !== undefined) && (!listed || listed.has(card.id)));
  return rarityNames(rules).map((name) => ({
    weight: weights.get(name) ?? 0,
    cards: cards.filter(({ rarity }) => rarity === name).map(({ id }) => ({ id, weight: 1 })),
  }));
}

/**
 * Returns a test for the ids of the rarities that a pack's next card may have.
 * @param {PackReceipt} receipt
 * @param {number[]} drawn The ids of the rarities so far.
 * @param {number} toCome How many cards the pack still takes.
 * @returns {(id: number) => boolean}
 */
function allowed(receipt, drawn, toCome) {
  const names = rarityNames(receipt);
  const least = receipt.guarantee ? names.indexOf(receipt.guarantee) : 0;
  const pity = receipt.pity ? names.indexOf(receipt.pity.rarity) : -1;
  const lacksGuarantee = !drawn.some((id) => id >= least);
  const lacksPity = pityIsDue(receipt) && !drawn.includes(pity);
  const needed = lacksGuarantee && pity < least ? 2 : 1;
  if (lacksPity && toCome <= needed) return (id) => id === pity;
  return (id) => !lacksGuarantee || toCome > 1 || id >= least;
}

/**
 * Builds the tables that a pack's receipt should have.
 * @param {PackReceipt} receipt
 * @param {Rules} rules
 * @returns {{tables: Generator<Entry[] | undefined>, source: string}}
 */
export function packTables(receipt, rules) {
  const pack = packOf(receipt, rules);
  const shelves = shelvesOf(pack, rules);
  const drawn = raritiesDrawn(receipt);
  function* tables() {
    for (let i = 0; i < pack.size; i++) {
      const allows = allowed(receipt, drawn.slice(0, i), pack.size - i);
      yield shelves.flatMap(({ weight, cards }, id) => (weight > 0 && cards.length && allows(id) ? [{ id, weight }] : []));
      const shelf = shelves[drawn[i]];
      yield shelf?.cards;
      if (shelf) shelf.cards = shelf.cards.filter(({ id }) => id !== receipt.picks[2 * i + 1]?.chosen);
    }
  }
  const narrowed = pack.guarantee || pack.pity ? ` ${t('tables.narrowed')}` : '';
  return { tables: tables(), source: t('tables.pack') + narrowed };
}
