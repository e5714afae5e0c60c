// Builds the tables that a receipt should have from the published rules. A fair
// pick from a doctored table would otherwise pass.

import { allOf, t } from '../texts.js';
import { packTables } from './packs.js';
import { tablesOf } from './picks.js';

function need(found, what) {
  if (!found) throw new Error(t('lacks.it', { what }));
  return found;
}

const entries = (cards) => cards.map(({ card, weight }) => ({ id: card, weight }));

function duelTables({ opponent: id, odds, blocked_by: blockedBy }, rules) {
  const opponent = need(rules.duels?.opponents.find((one) => one.id === id), t('lacks.opponent', { id: `${id}` }));
  if (blockedBy) {
    for (const limit of blockedBy) need(rules.limits?.find((one) => one.id === limit && !one.card && !one.rarity), t('lacks.generalLimit', { id: limit }));
    return { tables: [].values(), source: t('tables.onlyYou', { claims: t('tables.reached', { limits: allOf(blockedBy) }) }) };
  }
  const { tier, pool: name, plenty = [], card_limits: reached = [] } = odds ?? {};
  const poolOf = (wanted) => opponent.pools.find((pool) => pool.tier === wanted && pool.pool === name);
  const pool = need(['base', 'repeated', 'dominated'].includes(tier) && (poolOf(tier) ?? poolOf('base')), t('lacks.pool', { pool: name, tier }));
  const limits = reached.map((limit) => need(rules.limits?.find((one) => one.id === limit && (one.card || one.rarity)), t('lacks.cardLimit', { id: limit })));
  const cards = new Map(rules.cards.map((card) => [card.id, card]));
  const { copies } = rules.duels;
  const table = entries(pool.cards)
    .filter(({ id: card }) => !limits.some((limit) => limit.card === card || limit.rarity === cards.get(card).rarity))
    .map((entry) => ({ ...entry, weight: entry.weight * (copies && !plenty.includes(entry.id) ? copies.divisor : 1) }));
  const claims = [
    t('tables.earned', { pool: name, opponent: opponent.name, tier: t(`tierName.${tier}`) }),
    copies && (plenty.length
      ? t('tables.ownedPlenty', { copies: copies.threshold, cards: plenty.map((card) => cards.get(card)?.name ?? card).join(', ') })
      : t('tables.ownedFew', { copies: copies.threshold })),
    reached.length && t('tables.reached', { limits: allOf(reached) }),
  ];
  const source = t('tables.onlyYou', { claims: claims.filter(Boolean).join(t('tables.andWhether')) });
  return { tables: (table.length ? [table] : []).values(), source };
}

function starterTables(receipt, rules) {
  const { groups, max_copies: most, styles } = need(rules.starter, t('lacks.starter'));
  const { guaranteed = [] } = need(styles.find(({ id }) => id === receipt.style), t('lacks.style', { id: receipt.style }));
  need(String(guaranteed) === String(receipt.guaranteed ?? []), t('lacks.guaranteed', { id: receipt.style }));
  const copies = new Map();
  const deal = (card) => copies.set(card, (copies.get(card) ?? 0) + 1).get(card);
  guaranteed.forEach(deal);
  const homes = guaranteed.map((card) => groups.find(({ cards }) => cards.some((entry) => entry.card === card)));
  function* tables() {
    const picks = receipt.picks.values();
    for (const group of groups) {
      let table = entries(group.cards).filter(({ id }) => (copies.get(id) ?? 0) < most);
      for (let draw = homes.filter((home) => home === group).length; draw < group.draws; draw++) {
        yield table;
        const card = picks.next().value?.chosen;
        if (deal(card) === most) table = table.filter(({ id }) => id !== card);
      }
    }
  }
  return { tables: tables(), source: t('tables.starter', { style: receipt.style, copies: most }) };
}

const builders = new Map([['duel', duelTables], ['pack', packTables], ['welcome', packTables], ['starter', starterTables]]);

/** Returns {tables, source}, where tables is an iterator and source says in words what they rest on. It throws if the rules cannot give any. */
const expectedTables = (receipt, rules) => need(builders.get(receipt.kind), t('lacks.kind', { kind: receipt.kind }))(receipt, rules);

/** Both tables are in order of id. */
function sameTable(given, expected) {
  return given.length === expected.length && expected.every(({ id, weight }, i) => given[i].id === id && given[i].weight === weight);
}

/**
 * Throws unless a receipt's tables are those that its version of the rules gives.
 * @param {import('./packs.js').PackReceipt} receipt
 * @param {object} rules
 * @returns {string} What the tables rest on, in words.
 */
export function checkTables(receipt, rules) {
  const { tables, source } = expectedTables(receipt, rules);
  let pick = 0;
  for (const given of tablesOf(receipt)) {
    const expected = tables.next().value;
    pick++;
    if (!expected || !sameTable(given.entries, expected)) throw new Error(t('tables.differ', { pick: `${pick}`, version: `${receipt.rules}` }));
  }
  if (!tables.next().done) throw new Error(t('tables.tooFew', { n: pick }));
  return source;
}
