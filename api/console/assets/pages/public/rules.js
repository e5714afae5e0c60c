// @ts-check
// The current rules, in words that a player can read.

import { h } from '../../dom.js';
import { cost, number, rarityName, stars, words } from '../../format.js';
import { currency, link, realm } from '../../realm.js';
import { allOf, rich, t } from '../../texts.js';
import { facts, panel, table } from '../../ui.js';
import { currencies, exchangesTable } from './exchanges.js';
import { limitsTable } from './limits.js';
import { explained, linkedGoods, publicHeading, yesOrNo } from './shared.js';
import { terms } from './terms.js';
import { currentFirst, datesOf, offerPanel, perPeriod, readCalendar, span, stateOf } from './times.js';

/** @import {RealmCalendar, RuleDuels, RuleLiveEvent, RuleMode, RuleOpponent, RuleRankStars, RuleSet} from 'starledger' */
/** @import {Column, Content} from '../../parts/types.js' */
/** @typedef {(rules: RuleSet, calendar: RealmCalendar) => Content} Section */

const RANKS = /** @type {const} */ (['S', 'A', 'B', 'C', 'D']);

/** @type {(most: number | undefined, calendar: RealmCalendar) => Content} */
const dailyCap = (most, calendar) => (most === undefined ? t('word.noCap') : perPeriod(number(most), 'day', calendar));

/** @type {(wins: number | undefined) => Content} */
const afterWins = (wins) => wins && t('tier.after', { n: wins });

/** @param {RuleDuels} duels */
function ownTiers({ opponents, tiers }) {
  const special = opponents.filter((opponent) => opponent.tiers);
  /** @type {Column<RuleOpponent>[]} */
  const columns = [
    [t('word.opponent'), ({ id, name }) => link('odds', h('bdi', name), { opponent: id })],
    [t('duels.repeated'), (opponent) => afterWins({ ...tiers, ...opponent.tiers }.repeated_at)],
    [t('duels.dominated'), (opponent) => afterWins({ ...tiers, ...opponent.tiers }.dominated_at)],
  ];
  return special.length > 0 && h('details', h('summary', t('duels.ownTiers', { n: special.length })), table(columns, special, { compact: true }));
}

/** @type {Section} */
function duels({ duels: settings, stars: hasStars }) {
  if (!settings) return false;
  const { tiers, copies } = settings;
  /** @type {Column<[string, RuleRankStars]>[]} */
  const columns = [[t('duels.stars'), ([axis]) => axis]];
  for (const rank of RANKS) columns.push([rank, ([, byRank]) => byRank[rank], 'number']);
  return panel([t('duels.title'), link('odds', t('menu.odds'))],
    hasStars && table(columns, Object.entries(settings.stars), { compact: true }),
    facts(
      [t('duels.repeated'), explained(afterWins(tiers.repeated_at), t('duels.winsCounted'))],
      [t('duels.dominated'), afterWins(tiers.dominated_at)],
      [t('duels.spare'), copies && t('duels.copies', { n: copies.threshold, divisor: copies.divisor })],
      [t('duels.expiry'), span(settings.expiry)]),
    ownTiers(settings));
}

/** @type {Section} */
function accounts(rules) {
  const deck = rules.deck ?? rules.starter;
  const fromMatches = rules.level && rules.matches?.modes.some((mode) => mode.ladder) && rules.level.online_wins_per_level;
  const level = [rules.duels && t('accounts.levelByStory'), fromMatches && t('accounts.levelByMatches', { n: fromMatches })].filter(Boolean);
  return panel(t('accounts.title'), facts(
    [t('accounts.seasons'), t(`season.${/** @type {'month' | 'week' | 'none'} */ (rules.season)}`)],
    [t('accounts.mostStars'), rules.stars && stars(rules.stars.max_balance)],
    [t('accounts.level'), level.length > 0 && level.map((line) => h('div', line))],
    [t('accounts.deck'), deck && t('accounts.deckSize', { n: deck.size, copies: deck.max_copies })],
    [t('menu.starter'), rules.starter && link('starter', t('accounts.styles', { n: rules.starter.styles.length }))],
    [t('accounts.rarities'), rules.rarities?.map(rarityName).join(', ')]));
}

/**
 * What a player needs to trade, and to wager too.
 * @param {RuleSet} rules
 */
const requirements = ({ trades }) => (trades
  ? [[t('trades.level'), trades.min_level > 0 && number(trades.min_level)], [t('trades.age'), span(trades.min_account_age)]]
  : []);

/** @type {Section} */
function trades(rules, calendar) {
  const settings = rules.trades;
  return settings && panel(t('trades.title'), facts(
    [t('trades.fee'), cost(settings.fee, settings.fee_amounts)],
    ...requirements(rules),
    [t('trades.cap'), dailyCap(settings.max_per_day, calendar)],
    [t('trades.cards'), rules.cards && t('trades.upTo', { n: settings.max_cards ?? 1 })],
    [t('currencies.title'), allOf((settings.currencies ?? []).map((id) => currency(id).name))],
    [t('term.hold'), rules.cards && explained(span(settings.resale_hold), t('trades.hold'))],
    [t('trades.expiry'), span(settings.expiry)]));
}

/** @type {Section} */
function wagers(rules, calendar) {
  const settings = rules.wagers;
  const inStars = settings?.max_stars && h('div', rich('exchanges.upTo', { amount: stars(settings.max_stars) }));
  return settings && panel(t('wagers.title'), facts(
    [t('wagers.stake'), (inStars || rules.cards) && [inStars || false, rules.cards && t(inStars ? 'wagers.orCard' : 'wagers.card')]],
    [t('trades.fee'), cost(settings.fee, settings.fee_amounts)],
    ...requirements(rules),
    [t('wagers.cap'), dailyCap(settings.max_per_day, calendar)],
    [t('wagers.noWinner'), t('wagers.returned')]));
}

/** @type {Section} */
function matches({ matches: settings }) {
  /** @type {Column<RuleMode>[]} */
  const columns = [
    [t('matches.mode'), ({ id }) => id],
    [t('matches.ladder'), ({ ladder }) => ladder && link('ladders', ladder, { ladder })],
    [t('wagers.title'), (mode) => yesOrNo(mode.wagers)],
  ];
  return settings && panel(t('matches.title'), table(columns, settings.modes, { compact: true }), facts(
    [t('matches.bestOf'), settings.formats.join(', ')],
    [t('matches.challenge'), span(settings.challenge_expiry)],
    [t('matches.cooldown'), span(settings.challenge_cooldown)],
    [t('matches.rematch'), span(settings.rematch_within)]));
}

/**
 * @param {RuleLiveEvent} event
 * @param {RealmCalendar} calendar
 */
function liveEvent(event, calendar) {
  const on = stateOf(event, calendar) === 'open';
  const daily = on ? perPeriod(t('events.once'), 'day', calendar) : rich('per.day', { amount: t('events.once') });
  return offerPanel(t('events.named', { name: words(event.id) }), event, calendar, facts(
    [t('offer.when'), datesOf(event, calendar)],
    ...(event.prizes ?? []).map((prize) => [words(prize.id), [linkedGoods(prize), h('small', prize.every ? daily : t('events.once'))]])));
}

export async function rules() {
  const calendar = await readCalendar();
  const { limits, exchanges, events = [] } = realm.rules;
  return [
    publicHeading(t('menu.rules')),
    (limits || !exchanges) && panel([t('limits.title'), h('small', t('limits.zone', { zone: calendar.timezone }))],
      limitsTable(limits ?? [], calendar)),
    currencies(calendar),
    exchanges && panel(t('exchanges.title'), exchangesTable(exchanges, calendar)),
    h('div.columns',
      [duels, accounts, matches, trades, wagers].map((section) => section(realm.rules, calendar)),
      currentFirst(events, calendar).map((event) => liveEvent(event, calendar))),
    terms(),
  ];
}
