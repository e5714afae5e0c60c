// @ts-check
// What packs cost, what they promise, and the odds of what they hold.

import { h, joined } from '../../dom.js';
import { cost, number, percent, rarityName, words, zonedTime } from '../../format.js';
import { realm } from '../../realm.js';
import { rich, t } from '../../texts.js';
import { empty, facts, panel, table } from '../../ui.js';
import { cardLink, publicHeading, rarityTag } from './shared.js';
import { terms } from './terms.js';
import { currentFirst, datesOf, isDated, offerPanel, perPeriod, readCalendar, stateOf, welcomeOffer } from './times.js';

/** @import {PackOdds, Packs, RarityOdds, RealmCalendar} from 'starledger' */
/** @import {Column, Content} from '../../parts/types.js' */
/** @typedef {import('./times.js').Offer & {title: string, odds: PackOdds, about: Content[][]}} Offered */

/** @param {PackOdds} odds */
function oddsTable({ rarities, total }) {
  const known = rarities[0].overall && true;
  /** @type {Column<RarityOdds>[]} */
  const columns = [
    [t('word.rarity'), ({ rarity }) => rarityTag(rarity)],
    [t('packs.firstCard'), ({ weight }) => percent(weight, total), 'number'],
    known && [t('packs.inAPack'), ({ overall }) => percent(overall?.at_least_one, 1), 'number'],
    known && [t('packs.eachCard'), ({ overall, card_count: cards }) => percent(overall?.per_pack, cards), 'number'],
    [t('packs.cards'), ({ card_count: cards }) => cards, 'number optional'],
  ];
  return [table(columns, rarities, { compact: true }), !known && h('small', t('packs.tooLarge'))];
}

/** @param {PackOdds} odds */
function pityTable({ rarities }) {
  /** @type {Column<RarityOdds>[]} */
  const columns = [
    [t('word.rarity'), ({ rarity }) => rarityTag(rarity)],
    [t('packs.notDue'), ({ ordinary }) => percent(ordinary?.at_least_one, 1), 'number'],
    [t('packs.due'), ({ at_pity: due }) => percent(due?.at_least_one, 1), 'number'],
  ];
  return h('details', h('summary', t('packs.aroundPity')), table(columns, rarities, { compact: true }));
}

/**
 * @param {Offered} offered
 * @param {RealmCalendar} calendar
 */
function packPanel(offered, calendar) {
  const { title, odds, about } = offered;
  const { size, guarantee, pity, rarities } = odds;
  const promise = pity && { rarity: rarityName(pity.rarity), packs: pity.packs, mean: pity.mean_packs };
  return offerPanel(title, offered, calendar,
    facts(
      [t('offer.when'), datesOf(offered, calendar)],
      ...about,
      [t('packs.cards'), t('packs.size', { n: size })],
      [t('term.guarantee'), guarantee && t('packs.orBetter', { rarity: rarityName(guarantee) })],
      [t('term.pity'), promise && t(promise.mean ? 'packs.pityWithMean' : 'packs.pity', promise)]),
    oddsTable(odds),
    rarities[0].at_pity && pityTable(odds),
    h('details', h('summary', t('packs.holds')), facts(...rarities.map(({ rarity, cards }) => [rarityName(rarity), joined(cards.map(cardLink))]))));
}

/**
 * @param {PackOdds} odds
 * @param {RealmCalendar} calendar
 * @returns {Offered}
 */
function shopPack(odds, calendar) {
  const { id, from, until, price, price_amounts: amounts, limit } = odds;
  const quota = limit && stateOf(odds, calendar) !== 'ended' && perPeriod(number(limit.times), limit.per, calendar);
  return { title: words(id), from, until, odds, about: [[t('word.price'), cost(price, amounts)], [t('limits.limit'), quota]] };
}

/**
 * @param {PackOdds | null} odds
 * @returns {Offered[]}
 */
function welcomePack(odds) {
  const settings = realm.rules.welcome_pack;
  if (!odds || !settings) return [];
  const who = isDated({ until: settings.until }) && rich('packs.accountsBefore', { time: zonedTime(settings.until) });
  return [{ title: t('packs.welcome'), ...welcomeOffer(settings), odds, about: [[t('word.price'), t('packs.freeOnce')], [t('packs.for'), who]] }];
}

export async function packs() {
  /** @type {[Packs, RealmCalendar]} */
  const [{ welcome_pack: welcome, items }, calendar] = await Promise.all([realm.api.read('packs'), readCalendar()]);
  const all = currentFirst([...items.map((odds) => shopPack(odds, calendar)), ...welcomePack(welcome)], calendar);
  if (!all.length) return [publicHeading(t('menu.packs')), panel(null, empty(t('packs.none')))];
  return [
    publicHeading(t('menu.packs'), t('packs.about')),
    h('div.columns.top', all.map((offered) => packPanel(offered, calendar))),
    terms(['guarantee', 'pity']),
  ];
}
