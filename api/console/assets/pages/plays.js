// Duels, trades, matches and exchanges.

import { isAdmin, path } from '../api.js';
import { leftovers, voidOne } from '../corrections.js';
import { h, joined } from '../dom.js';
import { cost, duration, exactTime, goods, matchFormat, number, signed, stars, time, words } from '../format.js';
import { list } from '../parts/list.js';
import { card, commitLink, link, opponentName, player, realm, reference } from '../realm.js';
import { button, facts, heading, linkButton, notice, panel, table, tag } from '../ui.js';

const versionLink = (version) => ['Rule set', link(`versions/${version}`, `Version ${version}`)];

/** The heading of one duel, trade or match, and its void if it has one. */
const top = (kind, item, voidable, ...links) => [
  heading(words(kind), h('code', item[kind]), ...links, linkButton('log', 'Log', { id: item[kind] }),
    isAdmin() && voidable && !item.void && button('Void', () => voidOne(kind, item[kind]))),
  item.void && [
    notice('bad', h('strong', 'Voided'), ' on ', time(item.void.at), ` by ${item.void.sender}, in `, commitLink(item.void.position), ': ', h('bdi', item.void.reason),
      item.void.refund > 0 && [' (refund: ', stars(item.void.refund), ')']),
    leftovers(item.void),
  ],
];

export function lootOf(d) {
  if (d.outcome !== 'win') return null;
  const won = goods({ stars: d.stars, cards: d.card ? [d.card] : [] });
  return [won.length ? won : h('span.muted', 'None'), d.stars_withheld > 0 && h('small', `${number(d.stars_withheld)} withheld`)];
}

export async function duel({ id }) {
  const d = await realm.api.read(path`duels/${id}`);
  return [
    top('duel', d, d.outcome !== 'open', linkButton('check', 'Check the draw', { draw: id }), d.outcome === 'win' && linkButton('trace', 'Trace the reward', { duel: id })),
    panel(null, facts(
      ['Player', player(d.player)], ['Opponent', h('bdi', opponentName(d.opponent))], ['Kind', `${words(d.kind)}, ${d.tier} tier`],
      ['Outcome', tag(d.outcome), d.rank && ` ${d.rank}-${d.axis}`], ['Reward', lootOf(d)],
      ['Started', exactTime(d.started_at)], ['Ended', exactTime(d.ended_at)], versionLink(d.rules))),
  ];
}

function offerOf(side) {
  if (side.card) return card(side.card);
  const offered = goods(side);
  return offered.length ? offered : 'No offer';
}

const sideOf = (i) => (t) => [player(t.sides[i].player), h('small', offerOf(t.sides[i]))];

export const tradeColumns = [
  ['Opened', (t) => time(t.opened_at)], ['Status', (t) => tag(t.status)], ['One side', sideOf(0)], ['Other side', sideOf(1)],
  ['Fee each', (t) => cost(t.fee, t.fee_amounts), 'number optional'], ['Trade', (t) => reference(t.trade)],
];

export const trades = async () => [
  heading('Trades', 'Swaps between players, newest first.'),
  panel(null, await list('trades', {}, tradeColumns, { none: ['No trades yet', 'A game server opens a room for two players with open-trade.'] })),
];

export async function trade({ id }) {
  const t = await realm.api.read(path`trades/${id}`);
  return [
    top('trade', t, t.status === 'settled'),
    h('div.columns.top',
      panel('Offers', table([
        ['Player', (side) => player(side.player)], ['Gives', offerOf], ['Confirmed', (side) => (side.confirmed ? 'Yes' : 'No')],
      ], t.sides, { compact: true })),
      panel('Room', facts(
        ['Status', tag(t.status), t.cause && ` by ${t.cause}`], ['Fee for each side', cost(t.fee, t.fee_amounts)], ['Opened', exactTime(t.opened_at)],
        t.ended_at ? ['Ended', exactTime(t.ended_at)] : ['Expires', exactTime(t.expires_at)], versionLink(t.rules)))),
  ];
}

export async function receipt({ id }) {
  const e = await realm.api.read(path`receipts/${id}`);
  const side = (lot) => (goods(lot).length ? goods(lot, Infinity) : 'Nothing');
  return [
    top('exchange', { ...e, exchange: e.receipt }, true),
    panel(null, facts(
      ['Player', player(e.player)], ['Exchange', e.exchange, e.times > 1 && ` ×${e.times}`], ['Ref', e.ref && h('code', e.ref)],
      ['Paid', side(e.took)], ['Got', side(e.gave)], ['When', exactTime(e.at)], ['Commit', commitLink(e.position)], versionLink(e.rules))),
  ];
}

const wagerOf = ({ stakes }) => stakes && (stakes.stars ? [stars(stakes.stars), ' each'] : goods({ cards: stakes.cards }));

export const matches = async () => [
  heading('Matches', 'Between two players, the last to start first.'),
  panel(null, await list('matches', {}, [
    ['Started', (m) => time(m.started_at)],
    ['Status', (m) => tag(m.status)],
    ['Players', (m) => [joined(m.players.map((id) => player(id)), ' against '), h('small', matchFormat(m))], 'text'],
    ['Winner', (m) => m.winner && player(m.winner)],
    ['Wager', wagerOf, 'optional'],
    ['Match', (m) => reference(m.match)],
  ], { none: ['No matches yet', 'They start from a challenge, or from the game’s own queue.'] })),
];

export async function match({ id }) {
  const m = await realm.api.read(path`matches/${id}`);
  const { summary } = m;
  const has = (key) => summary.sides.some((side) => side[key]);
  const counts = m.counted ? `Counts for ${summary.ladder}, season ${summary.season}` : m.not_counted_because && `Not counted: ${words(m.not_counted_because).toLowerCase()}`;
  return [
    top('match', m, m.status === 'finished'),
    h('div.columns.top',
      panel('Match', facts(
        ['Players', joined(m.players.map((one) => player(one)), ' against ')], ['Status', tag(m.status)], ['Winner', m.winner && player(m.winner)],
        ['Ending', summary && words(summary.ending), summary?.cause && ` (${summary.cause})`, m.reason && h('small', m.reason)], ['Ladder', counts],
        ['Mode', matchFormat(m)], ['Wager', wagerOf(m), m.stakes?.draw && [' ', reference(m.stakes.draw)]], ['Server', m.server], ['Arena', m.arena],
        ['Started', exactTime(m.started_at)], ['Lasted', summary && duration(summary.seconds)], ['Replay', m.replay && h('code', m.replay)], versionLink(m.rules))),
      h('div.stack',
        summary && panel('Sides', table([
          ['Player', (side) => player(side.player)], ['Rounds', (side) => side.rounds, 'number'],
          has('pops') && ['Pops', (side) => side.pops, 'number'], has('best_ms') && ['Best ms', (side) => side.best_ms, 'number'],
          has('rating') && ['Rating', (side) => [Math.round(side.rating), ' ', signed(Math.round(side.rating_change))], 'number'],
        ], summary.sides, { compact: true })),
        panel('Rounds', table([
          ['Round', (a) => a.round], ['Winner', (a) => (a.winner ? player(a.winner) : 'A draw')], ['Reported', (a) => time(a.at), 'number'],
        ], m.attempts, { compact: true, none: ['No round was reported'] })))),
  ];
}
