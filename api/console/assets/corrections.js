// What an admin can do to a player, or to what they played.

import { act, reasonField } from './parts/dialog.js';
import { parseAmount } from './decimals.js';
import { h, joined } from './dom.js';
import { goods, money, stars, words } from './format.js';
import { account, player, realm } from './realm.js';
import { facts, field, notice, table } from './ui.js';

/** What the log and the game servers are told as the place of a freeze. */
const SERVER = 'console';
const MAX_CARDS = 1000;
const AMOUNT = { type: 'number', min: 1, max: 1e9, step: 1 };

const nameOf = (who) => who.name ?? who.player;
const named = (who) => ['Player', h('bdi', nameOf(who)), who.name && h('small', who.player)];
const reasonOf = (body) => ['Reason', h('bdi', body.reason)];

export const freeze = (who) => act({
  title: `Freeze ${nameOf(who)}`, command: 'freeze', confirm: 'Freeze', danger: true, done: `${nameOf(who)} is frozen.`,
  fields: [reasonField(), field('For how long', 'duration', {
    options: [['', 'Until released'], ['10m', '10 minutes'], ['1h', '1 hour'], ['24h', '1 day'], ['168h', '1 week']],
  })],
  body: ({ reason, duration }) => ({ player: who.player, server: SERVER, reason, duration: duration || undefined }),
  review: (body) => [
    facts(named(who), ['For', body.duration ?? 'Until released'], reasonOf(body)),
    notice('warn', `This holds on every server, and cancels their ${realm.rules.duels ? 'duel, ' : ''}match, trade and challenges.`),
  ],
});

export const release = (who) => act({
  title: `Release ${nameOf(who)}`, command: 'unfreeze', confirm: 'Release', done: `${nameOf(who)} is released.`,
  fields: [reasonField()],
  body: ({ reason }) => ({ player: who.player, server: SERVER, reason }),
  review: (body) => [facts(named(who), reasonOf(body)), h('p', 'They can play, trade and buy again at once.')],
});

const usesTextIDs = () => realm.cards.values().some((card) => card.text_id);

/** Reads a list such as "12, 12, Harbour Gull" into card ids. */
function parseCards(text) {
  const cards = text.split(',').map((part) => part.trim()).filter(Boolean).map((part) => {
    const byText = [...realm.cards.values()].find((card) => card.text_id === part);
    if (byText) return byText.id;
    if (/^#?\d{1,9}$/.test(part)) return Number(part.replace('#', ''));
    const found = [...realm.cards.values()].filter(({ name }) => name.toLowerCase() === part.toLowerCase());
    if (!found.length && usesTextIDs()) return part; // The ledger knows the text ids of retired cards too.
    if (found.length !== 1) throw new Error(`${found.length ? 'several cards are' : 'no card is'} called “${part}”; give its number`);
    return found[0].id;
  });
  if (cards.length > MAX_CARDS) throw new Error(`that is more than ${MAX_CARDS} cards`);
  return cards;
}

const ownCurrencies = (who) => [...realm.currencies.values()].filter(({ id, retired }) => id !== 'stars' && (!retired || who.balances[id] > 0));

function parseAmounts(who, values) {
  const typed = ownCurrencies(who).filter(({ id }) => values[`amounts.${id}`].trim());
  const amounts = typed.map((currency) => [currency.id, parseAmount(values[`amounts.${currency.id}`], currency)]).filter(([, amount]) => amount > 0);
  return amounts.length ? Object.fromEntries(amounts) : undefined;
}

const correction = (who) => ({
  fields: [
    realm.rules.stars && field('Stars', 'stars', AMOUNT),
    ownCurrencies(who).map(({ id, name }) => field(name, `amounts.${id}`, { inputmode: 'decimal' })),
    realm.cards.size > 0 && field('Cards', 'cards', { hint: `Numbers${usesTextIDs() ? ', ids' : ''} or names, with commas between, once for each copy.` }),
    reasonField(),
  ],
  body: (values) => {
    const body = { player: who.player, stars: Number(values.stars) || undefined, cards: parseCards(values.cards ?? ''), reason: values.reason };
    body.amounts = parseAmounts(who, values);
    if (!body.stars && !body.amounts && !body.cards.length) throw new Error(`give ${ownCurrencies(who).length ? 'an amount or some' : 'some stars or'} cards`);
    return body;
  },
});

export const grant = (who) => act({
  ...correction(who), title: `Grant to ${nameOf(who)}`, command: 'grant', confirm: 'Grant', done: `Granted to ${nameOf(who)}.`,
  review: (body) => facts(named(who), ['Gets', goods(body, MAX_CARDS)], reasonOf(body)),
});

export const remove = (who) => act({
  ...correction(who), title: `Remove from ${nameOf(who)}`, command: 'remove', confirm: 'Remove', danger: true, done: `Removed from ${nameOf(who)}.`,
  review: async (body) => {
    const { result } = await realm.api.post('previews/remove', body);
    return facts(named(who), ['Loses', goods(body, MAX_CARDS)], ['Keeps', result.balances ? joined(Object.entries(result.balances).sort().map(([id, n]) => money(id, n))) : stars(result.balance)], reasonOf(body));
  },
});

/** Says what a void could not take back, and what did not fit. */
export const leftovers = ({ shortfalls = [], withheld = [] }) => [
  shortfalls.map((lack) => notice('warn', h('strong', 'Shortfall: '), player(lack.player), ' no longer has ', goods(lack), '.')),
  withheld.map((over) => notice('warn', h('strong', 'Withheld: '), player(over.player), ' has no room for ', goods(over), '.')),
];

const undoes = {
  duel: 'The duel no longer counts for tiers, limits or level.',
  trade: 'Both offers and both fees go back.',
  match: 'The match no longer counts for profiles, level or standings.',
  exchange: 'What was given is taken back, and what was taken is returned. Its ref stays used.',
  purchase: 'The card goes back to the shop, and its price to the player.',
  prize: 'The prize is taken back.',
};

const idFields = { exchange: 'receipt', prize: 'award' };

/** Voids a duel, a trade, a match, an exchange, a purchase or a prize. */
export const voidOne = (kind, id) => act({
  title: `Void this ${kind}`, command: `void-${kind}`, confirm: `Void the ${kind}`, danger: true, done: `The ${kind} is voided.`,
  fields: [
    reasonField(),
    realm.rules.stars && field('Refund', 'refund', { ...AMOUNT, hint: 'Optional stars that compensate each of its players.' }),
    field('Take what is left', 'take_what_is_left', { type: 'checkbox', hint: 'Void it even if the goods are gone, and record the shortfall.' }),
  ],
  body: ({ reason, refund, take_what_is_left: left }) => ({ [idFields[kind] ?? kind]: id, reason, refund: Number(refund) || undefined, take_what_is_left: Boolean(left) }),
  review: async (body) => {
    const { result } = await realm.api.post(`previews/void-${kind}`, body);
    return [
      h('p', `${undoes[kind]} A void cannot be undone. As things stand, this would move:`),
      table([
        ['From', (m) => account(m.from)], ['To', (m) => account(m.to)], ['What', (m) => goods(m)], ['As', (m) => words(m.kind)],
      ], [...result.movements, ...(result.currency_movements ?? [])], { none: ['Nothing'] }),
      leftovers(result), facts(reasonOf(body)),
    ];
  },
});
