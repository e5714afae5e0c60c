// The tabs of a player's page. With asOf, a row hides what happened to it later.

import { isAdmin } from '../api.js';
import { voidOne } from '../corrections.js';
import { h } from '../dom.js';
import { amountOf, asset, duration, goods, matchFormat, signed, time, words } from '../format.js';
import { list } from '../parts/list.js';
import { account, card, commitLink, opponentName, player, realm, reference } from '../realm.js';
import { badge, button, table, tag } from '../ui.js';
import { frozenBy } from './players.js';
import { lootOf, tradeColumns } from './plays.js';

const by = (asOf, at) => Boolean(at) && (!asOf || Date.parse(at) <= Date.parse(asOf));

const movements = ({ base, asOf }) => list(`${base}/movements`, { until: asOf }, [
  ['When', (m) => time(m.at)],
  ['What', (m) => asset(m.asset)],
  ['Change', (m) => signed(m.amount, m.asset), 'number'],
  ['Balance', (m) => amountOf(m.asset, m.balance), 'number'],
  ['Why', (m) => [words(m.kind), m.reason !== m.kind && h('small', h('bdi', m.reason))]],
  ['With', (m) => account(m.counterparty), 'optional'],
  ['Cause', (m) => reference(m.cause)],
  ['Commit', (m) => commitLink(m.position), 'number optional'],
], { none: ['No movements', 'All that this player gets or gives is listed here.'] });

const collection = ({ cards }) => table([
  ['Card', (c) => card(c.card, c.text_id)],
  ['Rarity', (c) => tag(c.retired ? 'retired' : realm.cards.get(c.card)?.rarity ?? 'retired')],
  ['Copies', (c) => c.copies, 'number'],
  ['Bound', (c) => c.bound || '', 'number optional'],
  ['In deck', (c) => c.in_deck || '', 'number optional'],
  ['On hold', (c) => c.held > 0 && [c.held, h('small', 'until ', time(c.held_until))], 'number optional'],
  ['Vault', (c) => c.vault || '', 'number'],
], cards, { compact: true, none: ['No cards', 'The cards that this player owns are listed here.'] });

const duels = ({ base, asOf }) => list(`${base}/duels`, { until: asOf }, [
  ['Started', (d) => time(d.started_at)],
  ['Opponent', (d) => [h('bdi', opponentName(d.opponent)), h('small', `${words(d.kind)}, ${d.tier} tier`)]],
  ['Outcome', (d) => (by(asOf, d.ended_at) ? [tag(d.outcome), d.rank && ` ${d.rank}-${d.axis} `, by(asOf, d.void?.at) && tag('voided')] : tag('open'))],
  ['Reward', (d) => by(asOf, d.ended_at) && lootOf(d)],
  ['Duel', (d) => reference(d.duel)],
  isAdmin() && !asOf && ['', (d) => d.outcome === 'win' && !d.void && button('Void', () => voidOne('duel', d.duel), 'small'), 'number'],
], { none: ['No duels', 'Story and free duels against the game’s own opponents are listed here.'] });

const matches = ({ base, asOf }) => list(`${base}/matches`, { until: asOf }, [
  ['Ended', (m) => time(m.ended_at)],
  ['Opponent', (m) => player(m.opponent)],
  ['Result', (m) => [tag(m.outcome), ` ${m.rounds}–${m.rounds_lost} `, m.voided && badge(asOf ? 'Since voided' : 'Voided', 'bad'), m.ending !== 'played' && h('small', `by ${m.ending}`)]],
  ['Mode', matchFormat],
  ['Counts', (m) => (m.counted ? 'Yes' : 'No')],
  ['Match', (m) => reference(m.match)],
], { none: ['No matches', 'Results against other players are listed here.'] });

function tradeThen(trade, asOf) {
  if (!by(asOf, trade.ended_at)) return { ...trade, status: 'open' };
  return trade.void && !by(asOf, trade.void.at) ? { ...trade, status: 'settled' } : trade;
}

const trades = ({ base, asOf }) => list(`${base}/trades`, { until: asOf },
  tradeColumns.map(([title, cell, classes]) => [title, (trade) => cell(tradeThen(trade, asOf)), classes]),
  { none: ['No trades', 'Swaps with other players are listed here.'] });

const exchanges = ({ base, asOf }) => list(`${base}/receipts`, { until: asOf }, [
  ['When', (e) => time(e.at)],
  ['Exchange', (e) => [e.exchange, e.times > 1 && ` ×${e.times}`, by(asOf, e.void?.at) && [' ', tag('voided')], e.ref && h('small', h('bdi', e.ref))], 'text'],
  ['Paid', (e) => goods(e.took), 'text'],
  ['Got', (e) => goods(e.gave), 'text'],
  ['Receipt', (e) => reference(e.receipt)],
  isAdmin() && !asOf && ['', (e) => !e.void && button('Void', () => voidOne('exchange', e.receipt), 'small'), 'number'],
], { none: ['No exchanges', 'Rewards, fees and crafting are listed here.'] });

const voidable = { card_purchase: 'purchase', prize: 'prize' };

const purchases = ({ base, asOf }) => list(`${base}/purchases`, { until: asOf }, [
  ['When', (p) => time(p.at)],
  ['What', (p) => [words(p.kind), p.kind !== 'card_purchase' && p.item && h('small', p.item), by(asOf, p.void?.at) && [' ', tag('voided')]]],
  ['Got', (p) => goods(p), 'text'],
  ['Price', (p) => goods({ stars: p.price, amounts: p.price_amounts }), 'number'],
  ['Cause', (p) => reference(p.id)],
  isAdmin() && !asOf && ['', (p) => voidable[p.kind] && !p.void && button('Void', () => voidOne(voidable[p.kind], p.id), 'small'), 'number'],
], { none: ['No purchases', 'Cards from the shop, packs and prizes are listed here.'] });

function releaseOf({ release, seconds }, asOf) {
  if (!by(asOf, release?.at)) return badge('In force', 'info');
  return [time(release.at), h('small', `${release.expired ? 'Ran out' : 'Released'} after ${duration(seconds)}`, release.reason && [': ', h('bdi', release.reason)])];
}

const freezes = ({ base, asOf }) => list(`${base}/freezes`, { until: asOf }, [
  ['Since', (f) => time(f.since)],
  ['By', frozenBy],
  ['Reason', (f) => f.reason && h('bdi', f.reason), 'text'],
  ['Ended', (f) => releaseOf(f, asOf), 'text'],
], { none: ['Never frozen'] });

export const histories = { movements, collection, exchanges, duels, matches, trades, purchases, freezes };
