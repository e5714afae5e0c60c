// @ts-check
// One card, and every way to get it.

import { path } from '../../api.js';
import { h } from '../../dom.js';
import { cost, number, percent, words } from '../../format.js';
import { link, realm } from '../../realm.js';
import { rich, t } from '../../texts.js';
import { facts, notice, panel, table } from '../../ui.js';
import { priceOf } from './cards.js';
import { exchangesTable } from './exchanges.js';
import { ranksOf } from './ladder-rules.js';
import { limitsTable } from './limits.js';
import { ownOddsRemark, poolName } from './odds.js';
import { explained, notFound, publicHeading, rarityTag } from './shared.js';
import { totalOf } from './starter.js';
import { terms } from './terms.js';
import { readCalendar, stateBadge, welcomeOffer } from './times.js';

/** @import {CardDrop, CardOdds, RealmCalendar, RuleCard, RuleSide} from 'starledger' */
/** @import {Column, Content, Page} from '../../parts/types.js' */

/**
 * The wins of a season against an opponent at which a drop has its chance.
 * @param {CardDrop} drop
 */
function winsOf({ from_wins: from, until_wins: until }) {
  if (!until) return from ? t('card.fromWin', { first: from + 1 }) : t('card.anyWin');
  return t('card.wins', { n: until - from, first: from + 1, last: until });
}

/** @param {CardOdds} odds */
function dropsPanel({ drops, drop_count: count }) {
  const names = new Map(realm.rules.duels?.opponents.map(({ id, name }) => [id, name]));
  /** @type {Column<CardDrop>[]} */
  const columns = [
    [t('word.opponent'), ({ opponent, tier }) => link('odds', h('bdi', names.get(opponent)), { opponent, tier })],
    [t('term.rank'), ({ pool }) => poolName(pool)],
    drops.some((drop) => drop.from_wins || drop.until_wins) && [t('card.when'), winsOf],
    [t('word.chance'), ({ weight, total }) => [h('b', percent(weight, total)), h('small', t('card.oneIn', { n: Math.round(total / weight) }))], 'number'],
  ];
  return count > 0 && panel(t('card.drops'),
    table(columns, drops, { compact: true }),
    count > drops.length && h('small', t('card.likeliest', { shown: drops.length, all: count })),
    ownOddsRemark());
}

/**
 * @param {CardOdds} odds
 * @param {RealmCalendar} calendar
 */
function packsPanel({ packs }, calendar) {
  const { shop, welcome_pack: welcome } = realm.rules;
  const rows = packs.map(({ pack: id, chance }) => {
    const sold = shop?.packs?.find((pack) => pack.id === id);
    if (sold) return { title: words(sold.id), offer: sold, price: cost(sold.price, sold.price_amounts), chance };
    return { title: t('packs.welcome'), offer: welcome ? welcomeOffer(welcome) : {}, price: t('packs.freeOnce'), chance };
  });
  /** @type {Column<typeof rows[number]>[]} */
  const columns = [
    [t('card.pack'), ({ title, offer }) => [link('packs', title), ' ', stateBadge(offer, calendar)]],
    [t('word.price'), ({ price }) => price, 'number'],
    [t('card.inAPack'), ({ chance }) => (chance === undefined ? t('card.notWorkedOut') : h('b', percent(chance, 1))), 'number'],
  ];
  return rows.length > 0 && panel(t('card.packs'), table(columns, rows, { compact: true }));
}

/**
 * The starter decks and prizes that have a card, as facts.
 * @param {number} id
 * @param {RealmCalendar} calendar
 * @returns {Content[][]}
 */
function giftsOf(id, calendar) {
  const { starter, events = [], ladders = [] } = realm.rules;
  const deck = () => link('starter', t('menu.starter'));
  return [
    ...(starter?.styles ?? []).filter((style) => style.guaranteed?.includes(id))
      .map((style) => [deck(), t('card.inStyle', { style: words(style.id) })]),
    ...(starter?.groups ?? []).flatMap(({ group, draws, cards }) => cards.filter(({ card }) => card === id && draws > 0)
      .map(({ weight }) => [deck(), t('card.inGroup', { chance: percent(weight, totalOf(cards)), n: draws, group })])),
    ...events.flatMap((event) => (event.prizes ?? []).filter((prize) => prize.cards?.includes(id)).map((prize) => [
      link('rules', t('events.named', { name: words(event.id) })), [t('card.prize', { prize: words(prize.id) }), ' ', stateBadge(event, calendar)],
    ])),
    ...ladders.flatMap((ladder) => (ladder.prizes ?? []).filter((prize) => prize.cards?.includes(id))
      .map((prize) => [link('ladders', ladder.id, { ladder: ladder.id }), rich('card.ladderPrize', { ranks: ranksOf(prize) })])),
  ];
}

/**
 * @param {RuleCard} card
 * @param {RuleSide} [side]
 */
const isOn = (card, side) => side?.cards?.includes(card.id) || side?.choice?.rarity === card.rarity;

/** @param {RuleCard} card */
const about = (card) => panel(null, facts(
  [t('cards.number'), `#${card.id}`],
  [t('cards.textID'), card.text_id],
  [t('cards.type'), card.type && h('bdi', card.type)],
  [t('word.rarity'), rarityTag(card.rarity)],
  [t('cards.attack'), card.attack + card.defence > 0 && number(card.attack)],
  [t('cards.defence'), card.attack + card.defence > 0 && number(card.defence)],
  [t('word.price'), realm.rules.shop?.passwords && (explained(priceOf(card), t('cards.shop')) || t('cards.notSold'))]));

/** @param {Page} page */
export async function card({ id }) {
  const found = [...realm.cards.values()].find((one) => `${one.id}` === id || one.text_id === id);
  if (!found) throw notFound(t('card.unknown', { card: id }));
  /** @type {[CardOdds, RealmCalendar]} */
  const [odds, calendar] = await Promise.all([realm.api.read(path`cards/${found.id}/odds`), readCalendar()]);
  const { exchanges = [], limits = [] } = realm.rules;
  const giving = exchanges.filter(({ give }) => found.obtainable && isOn(found, give));
  const taking = exchanges.filter(({ take }) => isOn(found, take));
  const capping = limits.filter((limit) => limit.card === found.id || limit.rarity === found.rarity);
  const gifts = giftsOf(found.id, calendar);
  const sources = [
    dropsPanel(odds),
    packsPanel(odds, calendar),
    giving.length > 0 && panel(t('card.giving'), exchangesTable(giving, calendar)),
    gifts.length > 0 && panel(t('card.gifts'), facts(...gifts)),
  ];
  return [
    publicHeading(h('bdi', found.name)),
    about(found),
    !sources.some(Boolean) && !priceOf(found) && notice('info', t('card.noSource')),
    sources,
    taking.length > 0 && panel(t('card.taking'), exchangesTable(taking, calendar)),
    capping.length > 0 && panel(t('card.limits'), limitsTable(capping, calendar)),
    odds.drop_count > 0 && terms(['rank', 'axis']),
  ];
}
