// @ts-check
// What staff can do to a player, or to what they played.

import { parseAmount } from './decimals.js';
import { h, joined } from './dom.js';
import { goods, money, stars, words } from './format.js';
import { act, reasonField } from './parts/dialog.js';
import { cardIDs, cardList } from './parts/pickers.js';
import { account, player, realm } from './realm.js';
import { facts, field, notice, table } from './ui.js';

/** @import {BalanceResult, CurrencyMoved, Goods, Moved, OwnedCard, Player, VoidResult} from 'starledger' */
/** @import {Values} from './parts/types.js' */
/** @typedef {{player: string, name: string | null}} Named */

/** What the log and the game servers are told as the place of a freeze. */
const SERVER = 'console';
const AMOUNT = { type: 'number', min: 1, max: 1e9, step: 1 };
const LENGTHS = [['', 'Until released'], ['10m', '10 minutes'], ['1h', '1 hour'], ['24h', '1 day'], ['168h', '1 week']];

/** @param {Named} who */
const nameOf = (who) => who.name ?? who.player;
/** @param {Named} who */
const named = (who) => ['Player', h('bdi', nameOf(who)), who.name && h('small', who.player)];
/** @param {{reason: string}} body */
const reasonOf = (body) => ['Reason', h('bdi', body.reason)];

/** @param {Named} who */
export const freeze = (who) => act({
  title: `Freeze ${nameOf(who)}`, command: 'freeze', confirm: 'Freeze', danger: true, done: `${nameOf(who)} is frozen.`,
  fields: [reasonField(), field('For how long', 'duration', { options: LENGTHS })],
  body: ({ reason, duration }) => ({ player: who.player, server: SERVER, reason, duration: duration || undefined }),
  review: (body) => [
    facts(named(who), ['For', LENGTHS.find(([length]) => length === (body.duration ?? ''))?.[1]], reasonOf(body)),
    notice('warn', `This holds on every server, and cancels their ${realm.rules.duels ? 'duel, ' : ''}match, trade and challenges.`,
      realm.rules.wagers && ' The stakes of a wager go back.'),
  ],
});

/** @param {Named} who */
export const release = (who) => act({
  title: `Release ${nameOf(who)}`, command: 'unfreeze', confirm: 'Release', done: `${nameOf(who)} is released.`,
  fields: [reasonField()],
  body: ({ reason }) => ({ player: who.player, server: SERVER, reason }),
  review: (body) => [facts(named(who), reasonOf(body)), h('p', 'They can play, trade and buy again at once.')],
});

/** @param {BalanceResult} result */
const balancesOf = ({ balance, balances }) =>
  (balances ? joined(Object.entries(balances).sort().map(([id, n]) => money(id, n))) : realm.rules.stars && stars(balance));

/**
 * The form and body that a grant and a removal share.
 * @param {Player} who
 * @param {Parameters<typeof cardList>[2]} cards
 */
function correction(who, cards) {
  const currencies = [...realm.currencies.values()].filter(({ id, retired }) => id !== 'stars' && (!retired || who.balances[id] > 0));
  /** @param {Values} values */
  const body = (values) => {
    const amounts = currencies.filter(({ id }) => values[`amounts.${id}`].trim())
      .map((currency) => /** @type {const} */ ([currency.id, parseAmount(values[`amounts.${currency.id}`], currency)]))
      .filter(([, amount]) => amount > 0);
    const given = {
      stars: Number(values.stars) || undefined, cards: cardIDs(values.cards),
      amounts: amounts.length ? Object.fromEntries(amounts) : undefined,
    };
    if (!goods(given).length) throw new Error(`give ${currencies.length ? 'an amount or some' : 'some stars or'} cards`);
    return { player: who.player, ...given, reason: values.reason };
  };
  const fields = [
    realm.rules.stars && field('Stars', 'stars', AMOUNT),
    currencies.map(({ id, name }) => field(name, `amounts.${id}`, { inputmode: 'decimal' })),
    (realm.cards.size > 0 || cards?.cards?.length) ? cardList('Cards', 'cards', cards) : null,
    reasonField(),
  ];
  return { fields, body, preview: true };
}

/** @param {Player} who */
export const grant = (who) => act({
  ...correction(who, { unlisted: true }),
  title: `Grant to ${nameOf(who)}`, command: 'grant', confirm: 'Grant', done: `Granted to ${nameOf(who)}.`,
  review: (body, after) => facts(named(who), ['Gets', goods(body, Infinity)], ['Then has', balancesOf(after)], reasonOf(body)),
});

/**
 * @param {Player} who
 * @param {OwnedCard[]} owned
 */
export const remove = (who, owned) => act({
  ...correction(who, {
    cards: owned.map(({ card, name, text_id: textID }) => ({ id: card, name: name ?? `Card ${card}`, text_id: textID })),
    hint: 'Only the cards that they own are suggested.',
  }),
  title: `Remove from ${nameOf(who)}`, command: 'remove', confirm: 'Remove', danger: true, done: `Removed from ${nameOf(who)}.`,
  review: (body, after) => facts(named(who), ['Loses', goods(body, Infinity)], ['Keeps', balancesOf(after)], reasonOf(body)),
});

/**
 * Says what a void could not take back, and what did not fit.
 * @param {{shortfalls?: Goods[], withheld?: Goods[]}} voided
 * @returns {HTMLElement[]}
 */
export const leftovers = ({ shortfalls = [], withheld = [] }) => [
  ...shortfalls.map((lack) => notice('warn', h('strong', 'Shortfall: '), player(lack.player), ' no longer had ', goods(lack), '.')),
  ...withheld.map((over) => notice('warn', h('strong', 'Withheld: '), player(over.player), ' had no room for ', goods(over), '.')),
];

/** @type {import('./parts/types.js').Column<Moved | CurrencyMoved>[]} */
const MOVE_COLUMNS = [['From', (m) => account(m.from)], ['To', (m) => account(m.to)], ['What', (m) => goods(m)], ['As', (m) => words(m.kind)]];

/** @param {(Moved | CurrencyMoved)[]} moves */
export const movesTable = (moves) => table(MOVE_COLUMNS, moves, { none: ['Nothing'] });

/** @param {VoidResult} result */
const movedBy = (result) => [movesTable([...result.movements, ...(result.currency_movements ?? [])]), leftovers(result)];

const VOIDS = {
  duel: { id: 'duel', undoes: 'The duel no longer counts for tiers, limits or level.' },
  trade: { id: 'trade', undoes: 'Both offers and both fees go back.' },
  match: { id: 'match', undoes: 'The match no longer counts for profiles, level or standings.' },
  exchange: { id: 'receipt', undoes: 'What was given is taken back, and what was taken is returned. Its ref stays used.' },
  purchase: { id: 'purchase', undoes: 'The card goes back to the shop, and its price to the player.' },
  prize: { id: 'award', undoes: 'The prize is taken back.' },
};

/** @typedef {keyof typeof VOIDS} Voidable */

/**
 * @param {Voidable} kind
 * @param {string} id
 */
export const voidOne = (kind, id) => act({
  title: `Void this ${kind}`, command: `void-${kind}`, confirm: `Void the ${kind}`, danger: true, preview: true,
  done: `The ${kind} is voided.`,
  fields: [
    reasonField(),
    realm.rules.stars && field('Refund', 'refund', { ...AMOUNT, hint: 'Optional stars that compensate each of its players.' }),
    field('Take what is left', 'take_what_is_left', { type: 'checkbox', hint: 'Void it even if the goods are gone, and record the shortfall.' }),
  ],
  body: ({ reason, refund, take_what_is_left: left }) =>
    ({ [VOIDS[kind].id]: id, reason, refund: Number(refund) || undefined, take_what_is_left: Boolean(left) }),
  review: (body, previewed) => [
    h('p', `${VOIDS[kind].undoes} A void cannot be undone. As things stand, this would move:`), movedBy(previewed), facts(reasonOf(body)),
  ],
  // Goods may have gone since the preview, so the answer is what is shown.
  result: ({ result }) => (result.shortfalls.length > 0 || result.withheld.length > 0) &&
    [h('p', `The ${kind} is voided, but not everything could be moved back. This was:`), movedBy(result)],
});

/** @param {string} id */
export const cancelMatch = (id) => act({
  title: 'Cancel this match', command: 'cancel-match', confirm: 'Cancel the match', danger: true, done: 'The match is cancelled.',
  fields: [reasonField()],
  body: ({ reason }) => ({ match: id, reason }),
  review: (body) => [h('p', 'It ends without a result, and any stakes go back.'), facts(reasonOf(body))],
});
