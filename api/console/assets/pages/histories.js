// @ts-check
// The tabs of a player's page. With asOf, a row is as it was then.

import { fill, h, joined } from '../dom.js';
import { amountOf, asset, duration, goods, matchFormat, money, number, signed, time, words } from '../format.js';
import { list } from '../parts/list.js';
import { inWords } from '../parts/refusals.js';
import { searchCards } from '../parts/search.js';
import { whoAndWhy } from '../parts/who.js';
import { account, card, cardName, commitLink, opponentName, player, realm, reference } from '../realm.js';
import { badge, field, table, tag } from '../ui.js';
import { bans } from './bans.js';
import { lootOf } from './duels.js';
import { endingOf, hasRounds, wagerOf } from './matches.js';
import { orderedBy } from './players.js';
import { tradeColumns, voidButton, voidNote } from './plays.js';

/** @import {Duel, ExchangeReceipt, FreezeRecord, Match, Movement, OwnedCard, PlayerExchange, Purchase, Trade, Voiding} from 'starledger' */
/** @import {Column, Content} from '../parts/types.js' */
/**
 * @typedef {object} Subject
 * @property {string} id
 * @property {string} base The path of the player's reads.
 * @property {string} [asOf]
 * @property {OwnedCard[]} cards
 * @property {PlayerExchange[]} offered
 */

/**
 * Whether something had happened by an instant, or has by now.
 * @param {string | undefined} asOf
 * @param {string | null | undefined} at
 */
const by = (asOf, at) => Boolean(at && (!asOf || Date.parse(at) <= Date.parse(asOf)));

/**
 * @param {{void?: Voiding | null}} row
 * @param {string} [asOf]
 */
const voidThen = (row, asOf) => (row.void && by(asOf, row.void.at) ? row.void : null);

/** @param {Subject} subject */
function movements({ base, asOf }) {
  /** @type {Column<Movement>[]} */
  const columns = [
    ['When', (m) => time(m.at)],
    ['What', (m) => asset(m.asset)],
    ['Change', (m) => signed(m.amount, m.asset), 'number'],
    ['Balance', (m) => amountOf(m.asset, m.balance), 'number'],
    ['Why', (m) => [words(m.kind), (m.reason !== m.kind || m.counterparty === '@corrections') && [' by ', whoAndWhy(m)]], 'text'],
    ['With', (m) => account(m.counterparty), 'optional'],
    ['Cause', (m) => reference(m.cause)],
    ['Commit', (m) => commitLink(m.position), 'number optional'],
  ];
  return list(`${base}/movements`, { until: asOf }, columns, { none: ['No movements', 'All that this player gets or gives is listed here.'] });
}

/** @type {Column<OwnedCard>[]} */
const CARD_COLUMNS = [
  ['Card', (c) => card(c.card, c.text_id)],
  ['Rarity', (c) => tag(realm.cards.get(c.card)?.rarity ?? 'retired')],
  ['Copies', (c) => c.copies, 'number'],
  ['Bound', (c) => c.bound || '', 'number optional'],
  ['In deck', (c) => c.in_deck || '', 'number optional'],
  ['On hold', (c) => c.held > 0 && [c.held, h('small', 'until ', time(c.held_until))], 'number optional'],
  ['Vault', (c) => c.vault || '', 'number'],
];

/** @param {Subject} subject */
function collection({ cards }) {
  if (!cards.length) return table(CARD_COLUMNS, [], { none: ['No cards', 'The cards that this player owns are listed here.'] });
  const named = cards.map((owned) => ({ ...owned, id: owned.card, name: cardName(owned.card) }));
  const shown = h('div');
  /** @param {string} typed */
  const show = (typed) => fill(shown, table(CARD_COLUMNS, searchCards(typed, named), { compact: true, none: ['They own no such card'] }));
  const finder = field('Find a card', 'card', { type: 'search', placeholder: 'Name or number' });
  finder.addEventListener('input', () => show(finder.control.value));
  return [h('div.filters', finder), show('')];
}

/** @param {Subject} subject */
function duels({ base, asOf }) {
  /** @type {Column<Duel>[]} */
  const columns = [
    ['Started', (d) => time(d.started_at)],
    ['Opponent', (d) => [h('bdi', opponentName(d.opponent)), h('small', `${words(d.kind)}, ${d.tier} tier`)]],
    ['Outcome', (d) => (by(asOf, d.ended_at) ? [tag(d.outcome), d.rank && ` ${d.rank}-${d.axis}`, voidNote(voidThen(d, asOf))] : tag('open'))],
    ['Reward', (d) => by(asOf, d.ended_at) && lootOf(d), 'text'],
    ['Duel', (d) => reference(d.duel)],
    !asOf && ['', (d) => d.outcome === 'win' && !d.void && voidButton('duel', d.duel, 'small'), 'number'],
  ];
  const none = ['No duels', 'Story and free duels against the game’s own opponents are listed here.'];
  return list(`${base}/duels`, { until: asOf }, columns, { none });
}

/**
 * @param {Match} m
 * @param {string} [asOf]
 * @returns {Match}
 */
function matchThen(m, asOf) {
  if (!by(asOf, m.ended_at)) return { ...m, status: 'playing', winner: null, summary: null, counted: false, void: null };
  return m.void && !voidThen(m, asOf) ? { ...m, status: 'finished', counted: !m.not_counted_because, void: null } : m;
}

/**
 * @param {Match} m
 * @param {string} id The player whose result it is.
 */
function resultOf(m, id) {
  const played = m.status === 'finished' || m.status === 'voided';
  const outcome = m.winner === id ? 'win' : m.winner ? 'loss' : 'draw';
  const side = m.players.indexOf(id);
  return [
    tag(played ? outcome : m.status), hasRounds(m) && ` ${m.summary?.sides[side].rounds}–${m.summary?.sides[1 - side].rounds}`,
    endingOf(m) && h('small', endingOf(m)), voidNote(m.void),
  ];
}

/** @param {Match} m */
const countsOf = (m) => (m.counted ? 'Yes' : ['No', m.status === 'finished' && h('small', words(m.not_counted_because ?? ''))]);

/**
 * Columns that show each row as it was.
 * @template Item
 * @param {[string, (item: Item) => Content, string?][]} columns
 * @param {(item: Item) => Item} then
 * @returns {Column<Item>[]}
 */
const past = (columns, then) => columns.map(([title, cell, classes]) => [title, (item) => cell(then(item)), classes]);

/** @param {Subject} subject */
function matches({ id, asOf }) {
  /** @type {[string, (m: Match) => Content, string?][]} */
  const columns = [
    ['Started', (m) => time(m.started_at)],
    ['Opponent', (m) => [player(m.players[1 - m.players.indexOf(id)]), h('small', matchFormat(m))]],
    ['Result', (m) => resultOf(m, id)],
    ['Wager', wagerOf],
    ['Counts', (m) => m.status !== 'playing' && countsOf(m)],
    ['Match', (m) => reference(m.match)],
  ];
  const none = ['No matches', 'Matches against other players are listed here.'];
  return list('matches', { player: id, until: asOf }, past(columns, (m) => matchThen(m, asOf)), { none });
}

/**
 * @param {Trade} trade
 * @param {string} [asOf]
 * @returns {Trade}
 */
function tradeThen(trade, asOf) {
  if (!by(asOf, trade.ended_at)) return { ...trade, status: 'open', cause: undefined, void: null };
  return trade.void && !voidThen(trade, asOf) ? { ...trade, status: 'settled', void: null } : trade;
}

/** @param {Subject} subject */
const trades = ({ base, asOf }) => list(`${base}/trades`, { until: asOf }, past(tradeColumns, (trade) => tradeThen(trade, asOf)),
  { none: ['No trades', 'Swaps with other players are listed here.'] });

/** @type {Column<PlayerExchange>[]} */
const OFFERED_COLUMNS = [
  ['Exchange', (e) => e.exchange],
  ['Now', (e) => (e.available ? badge('Available', 'good') : e.lacks.map(({ detail }) => h('div', inWords(detail)))), 'text'],
  ['The realm’s budget', ({ budget }) => budget && [
    joined(Object.entries(budget.remaining).map(([id, n]) => (id === 'cards' ? `${number(n)} cards` : money(id, n)))), ' left',
    budget.resets_at && h('small', 'Resets ', time(budget.resets_at)),
  ]],
];

/** @param {Subject} subject */
async function exchanges({ base, asOf, offered }) {
  /** @type {Column<ExchangeReceipt>[]} */
  const columns = [
    ['When', (e) => time(e.at)],
    ['Exchange', (e) => [e.exchange, e.times > 1 && ` ×${e.times}`, e.ref && h('small', h('bdi', e.ref)), voidNote(voidThen(e, asOf))], 'text'],
    ['Paid', (e) => goods(e.took), 'text'],
    ['Got', (e) => goods(e.gave), 'text'],
    ['Receipt', (e) => reference(e.receipt)],
    !asOf && ['', (e) => !e.void && voidButton('exchange', e.receipt, 'small'), 'number'],
  ];
  return [
    offered.length > 0 && h('details', h('summary', 'Which exchanges they can make now'), table(OFFERED_COLUMNS, offered)),
    await list(`${base}/receipts`, { until: asOf }, columns, { none: ['No exchanges', 'Rewards, fees and crafting are listed here.'] }),
  ];
}

/** @type {Record<string, 'purchase' | 'prize' | undefined>} */
const VOIDABLE = { card_purchase: 'purchase', prize: 'prize' };

/** @param {Purchase} p */
function voidPurchase(p) {
  const kind = VOIDABLE[p.kind];
  return kind && !p.void && voidButton(kind, p.id, 'small');
}

/** @param {Subject} subject */
function purchases({ base, asOf }) {
  /** @type {Column<Purchase>[]} */
  const columns = [
    ['When', (p) => time(p.at)],
    ['What', (p) => [words(p.kind), p.kind !== 'card_purchase' && p.item && h('small', p.item), voidNote(voidThen(p, asOf))]],
    ['Got', (p) => goods(p), 'text'],
    ['Price', (p) => goods({ stars: p.price, amounts: p.price_amounts }), 'number'],
    ['Cause', (p) => reference(p.id)],
    !asOf && ['', voidPurchase, 'number'],
  ];
  return list(`${base}/purchases`, { until: asOf }, columns, { none: ['No purchases', 'Cards from the shop, packs and prizes are listed here.'] });
}

/**
 * @param {FreezeRecord} freeze
 * @param {string} [asOf]
 */
function releaseOf({ release, seconds }, asOf) {
  if (!release || !by(asOf, release.at)) return badge('In force', 'info');
  const how = release.expired ? 'Ran out' : ['Released by ', orderedBy(release)];
  return [time(release.at), h('small', how, ` after ${duration(seconds)}`, release.reason && [': ', h('bdi', release.reason)])];
}

/** @param {Subject} subject */
function freezes({ base, asOf }) {
  /** @type {Column<FreezeRecord>[]} */
  const columns = [
    ['Since', (f) => time(f.since)],
    ['By', orderedBy],
    ['Reason', (f) => f.reason && h('bdi', f.reason), 'text'],
    ['Ended', (f) => releaseOf(f, asOf), 'text'],
    ['Commit', (f) => commitLink(f.position), 'number'],
  ];
  return list(`${base}/freezes`, { until: asOf }, columns, { none: ['Never frozen'] });
}

/** @type {Record<string, (subject: Subject) => Content | Promise<Content>>} */
export const histories = { movements, collection, exchanges, duels, matches, trades, purchases, freezes, bans };
