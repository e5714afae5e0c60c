// @ts-check
// Trades and exchanges, and what their pages share with those of duels and matches.

import { may, path } from '../api.js';
import { leftovers, voidOne } from '../corrections.js';
import { h } from '../dom.js';
import { cost, exactTime, goods, stars, time, words } from '../format.js';
import { list } from '../parts/list.js';
import { who, whoAndWhy } from '../parts/who.js';
import { card, commitLink, link, player, realm, reference } from '../realm.js';
import { button, facts, heading, linkButton, notice, panel, table, tag } from '../ui.js';

/** @import {ExchangeReceipt, Lot, Trade, TradeSide, Voiding} from 'starledger' */
/** @import {Voidable} from '../corrections.js' */
/** @import {Column, Content, Page} from '../parts/types.js' */

/** @param {number} version */
export const versionLink = (version) => ['Rule set', link(`versions/${version}`, `Version ${version}`)];

/**
 * @param {Voidable} kind
 * @param {string} id
 * @param {string} [size]
 */
export const voidButton = (kind, id, size) => may(`void-${kind}`) && button('Void', () => voidOne(kind, id), size);

/**
 * Who voided a row of a list, and why.
 * @param {Voiding | null | false | undefined} voiding
 * @returns {Content}
 */
export const voidNote = (voiding) => voiding && h('div.void', tag('voided'), voiding.shortfalls && ' with a shortfall', ' by ', whoAndWhy(voiding));

/**
 * The heading of one duel, trade, match or exchange, and its void if it has one.
 * @param {Voidable} kind
 * @param {string} id
 * @param {Voiding | null} voiding
 * @param {Content[]} actions
 */
export const top = (kind, id, voiding, ...actions) => [
  heading(words(kind), h('code', id), linkButton('log', 'Log', { id }), ...actions),
  voiding && voidNotice(voiding),
];

/** @param {Voiding} voiding */
export const voidNotice = (voiding) => [
  notice('bad', h('strong', 'Voided'), ' on ', time(voiding.at), ' by ', who(voiding.sender), ', in ', commitLink(voiding.position), ': ',
    h('bdi', voiding.reason), voiding.refund ? [' (refund: ', stars(voiding.refund), ')'] : null),
  leftovers(voiding),
];

/** @param {TradeSide} side */
function offerOf(side) {
  if (side.card) return card(side.card);
  const offered = goods(side);
  return offered.length ? offered : 'No offer';
}

/** @param {TradeSide} side */
const sideOf = (side) => [player(side.player), h('small', offerOf(side))];

/** @param {Trade} t */
const causeOf = ({ cause }) => cause && cause !== 'expiry' && (cause === 'closed' ? 'as an account was closed' : `by a ${cause}`);

/** @type {[string, (trade: Trade) => Content, string?][]} */
export const tradeColumns = [
  ['Opened', (t) => time(t.opened_at)],
  ['Status', (t) => voidNote(t.void) || [tag(t.status), causeOf(t) && h('small', causeOf(t))]],
  ['One side', (t) => sideOf(t.sides[0])],
  ['Other side', (t) => sideOf(t.sides[1])],
  ['Fee each', (t) => cost(t.fee, t.fee_amounts), 'number optional'],
  ['Trade', (t) => reference(t.trade)],
];

export const trades = async () => [
  heading('Trades', 'Swaps between players, newest first.'),
  panel(null, await list('trades', {}, tradeColumns, { none: ['No trades yet', 'A game server opens a room for two players with open-trade.'] })),
];

/** @type {Column<TradeSide>[]} */
const OFFER_COLUMNS = [['Player', (side) => player(side.player)], ['Gives', offerOf], ['Confirmed', (side) => (side.confirmed ? 'Yes' : 'No')]];

/** @param {Page} page */
export async function trade({ id }) {
  /** @type {Trade} */
  const t = await realm.api.read(path`trades/${id}`);
  return [
    top('trade', t.trade, t.void, t.status === 'settled' && voidButton('trade', t.trade)),
    h('div.columns.top',
      panel('Offers', table(OFFER_COLUMNS, t.sides, { compact: true })),
      panel('Room', facts(
        ['Status', tag(t.status), ' ', causeOf(t)], ['Fee for each side', cost(t.fee, t.fee_amounts)], ['Opened', exactTime(t.opened_at)],
        t.ended_at ? ['Ended', exactTime(t.ended_at)] : ['Expires', exactTime(t.expires_at)], versionLink(t.rules)))),
  ];
}

/** @param {Lot} lot */
const allOf = (lot) => (goods(lot).length ? goods(lot, Infinity) : 'Nothing');

/** @param {Page} page */
export async function receipt({ id }) {
  /** @type {ExchangeReceipt} */
  const e = await realm.api.read(path`receipts/${id}`);
  return [
    top('exchange', e.receipt, e.void, !e.void && voidButton('exchange', e.receipt)),
    panel(null, facts(
      ['Player', player(e.player)], ['Exchange', e.exchange, e.times > 1 && ` ×${e.times}`], ['Ref', e.ref && h('code', e.ref)],
      ['Paid', allOf(e.took)], ['Got', allOf(e.gave)], ['When', exactTime(e.at)], ['Sent by', who(e.sender)],
      ['Commit', commitLink(e.position)], versionLink(e.rules))),
  ];
}
