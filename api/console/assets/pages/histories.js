// The tabs of a player's page. With asOf, a row hides what happened to it later.

import { isAdmin } from '../api.js';
import { voidOne } from '../corrections.js';
import { h } from '../dom.js';
import { asset, duration, goods, matchFormat, signed, stars, time, words } from '../format.js';
import { account, card, commitLink, opponentName, player, realm, reference } from '../realm.js';
import { badge, button, list, table, tag } from '../ui.js';
import { frozenBy } from './players.js';
import { lootOf, tradeColumns } from './plays.js';

const by = (asOf, at) => Boolean(at) && (!asOf || Date.parse(at) <= Date.parse(asOf));

const movements = ({ base, asOf }) => list(`${base}/movements`, { until: asOf }, [
  ['When', (m) => time(m.at)],
  ['What', (m) => asset(m.asset)],
  ['Change', (m) => signed(m.amount), 'number'],
  ['Balance', (m) => m.balance, 'number'],
  ['Why', (m) => [words(m.kind), m.reason !== m.kind && h('small', h('bdi', m.reason))]],
  ['With', (m) => account(m.counterparty), 'optional'],
  ['Cause', (m) => reference(m.cause)],
  ['Commit', (m) => commitLink(m.position), 'number optional'],
], { none: ['No movements', 'Every star and card that this player gets or gives is listed here.'] });

const collection = ({ cards }) => table([
  ['Card', (c) => card(c.card)],
  ['Rarity', (c) => tag(c.retired ? 'retired' : realm.cards.get(c.card)?.rarity ?? 'retired')],
  ['Copies', (c) => c.copies, 'number'],
  ['Bound', (c) => c.bound || '', 'number optional'],
  ['In deck', (c) => c.in_deck || '', 'number optional'],
  ['On hold', (c) => c.held > 0 && [c.held, h('small', 'until ', time(c.held_until))], 'number optional'],
  ['Vault', (c) => c.vault || '', 'number'],
], cards, { compact: true, none: ['No cards', 'Cards come from the starter deck, duels, packs and trades.'] });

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
  { none: ['No trades', 'Card swaps with other players are listed here.'] });

const purchases = ({ base, asOf }) => list(`${base}/purchases`, { until: asOf }, [
  ['When', (p) => time(p.at)],
  ['What', (p) => [words(p.kind), p.kind !== 'card_purchase' && p.item && h('small', p.item)]],
  ['Got', (p) => goods(p), 'text'],
  ['Price', (p) => p.price > 0 && stars(p.price), 'number'],
  ['Cause', (p) => reference(p.id)],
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

export const histories = { movements, collection, duels, matches, trades, purchases, freezes };
