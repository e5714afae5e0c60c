// @ts-check
// A game's own currencies, and the exchanges that give and take them.

import { h, joined } from '../../dom.js';
import { amountOf, goods, money, rarityName, words } from '../../format.js';
import { link, realm } from '../../realm.js';
import { rich, t } from '../../texts.js';
import { panel, table } from '../../ui.js';
import { linkedGoods, yesOrNo } from './shared.js';
import { currentFirst, datesOf, perPeriod, stateBadge, stateOf } from './times.js';

/** @import {RealmCalendar, RuleCurrency, RuleExchange, RuleSide} from 'starledger' */
/** @import {Column} from '../../parts/types.js' */

/** @param {RuleSide} [side] */
function sideOf({ up_to: open = {}, choice, ...fixed } = {}) {
  const chosen = choice && t('exchanges.choice', { n: choice.count, rarity: rarityName(choice.rarity).toLowerCase() });
  const parts = joined([
    (fixed.amounts || fixed.cards) && linkedGoods(fixed),
    ...Object.entries(open).sort().map(([id, most]) => rich('exchanges.upTo', { amount: money(id, most) })),
    chosen && link('cards', chosen, { rarity: choice.rarity }),
  ]);
  return parts.length ? parts : h('span.muted', t('word.nothing'));
}

/**
 * @param {RuleExchange} exchange
 * @param {RealmCalendar} calendar
 */
function termsOf(exchange, calendar) {
  if (stateOf(exchange, calendar) === 'ended') return datesOf(exchange, calendar);
  const { limit, budget, bound } = exchange;
  const shared = budget && joined([budget.amounts && goods({ amounts: budget.amounts }), budget.cards && t('word.cards', { n: budget.cards })]);
  return [
    limit && perPeriod(t('word.times', { n: limit.times }), limit.per, calendar),
    budget && rich('exchanges.budget', { amount: perPeriod(shared, budget.per, calendar) }),
    bound && t('exchanges.bound'),
    datesOf(exchange, calendar),
  ].filter(Boolean).map((term) => h('div', term));
}

/**
 * @param {RuleExchange[]} exchanges
 * @param {RealmCalendar} calendar
 */
export function exchangesTable(exchanges, calendar) {
  /** @type {Column<RuleExchange>[]} */
  const columns = [
    [t('exchanges.exchange'), (exchange) => [h('b', words(exchange.id)), ' ', stateBadge(exchange, calendar)], 'text'],
    [t('exchanges.pay'), (exchange) => sideOf(exchange.take)],
    [t('exchanges.get'), (exchange) => sideOf(exchange.give)],
    [t('exchanges.terms'), (exchange) => termsOf(exchange, calendar), 'text'],
  ];
  return table(columns, currentFirst(exchanges, calendar));
}

/**
 * Names the exchanges that have not ended and have a currency on one side.
 * @param {string} currency
 * @param {'give' | 'take'} side
 * @param {RealmCalendar} calendar
 */
const exchangesWith = (currency, side, calendar) => (realm.rules.exchanges ?? [])
  .filter((exchange) => Object.hasOwn({ ...exchange[side]?.amounts, ...exchange[side]?.up_to }, currency))
  .filter((exchange) => stateOf(exchange, calendar) !== 'ended')
  .map((exchange) => words(exchange.id));

/**
 * Links to the pages of what a currency buys, beside exchanges.
 * @param {string} currency
 */
function shopsWith(currency) {
  const { shop, cards = [] } = realm.rules;
  return [
    shop?.packs?.some((pack) => Object.hasOwn(pack.price_amounts ?? {}, currency)) && link('packs', t('menu.packs')),
    shop?.passwords && cards.some((card) => Object.hasOwn(card.cost_amounts ?? {}, currency)) && link('cards', t('menu.cards')),
  ];
}

/** @param {RealmCalendar} calendar */
export function currencies(calendar) {
  /** @type {Column<RuleCurrency>[]} */
  const columns = [
    [t('currencies.currency'), ({ name }) => h('b', h('bdi', name)), 'text'],
    [t('currencies.from'), ({ id }) => joined(exchangesWith(id, 'give', calendar)), 'text'],
    [t('currencies.for'), ({ id }) => joined([...exchangesWith(id, 'take', calendar), ...shopsWith(id)]), 'text'],
    [t('currencies.transferable'), ({ transferable }) => yesOrNo(transferable)],
    [t('word.most'), ({ id, max_balance: most }) => (most === Number.MAX_SAFE_INTEGER ? t('word.noCap') : amountOf(id, most)), 'number'],
  ];
  return realm.rules.currencies && panel(t('currencies.title'), table(columns, realm.rules.currencies));
}
