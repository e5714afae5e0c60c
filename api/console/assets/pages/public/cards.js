// @ts-check
// Every card, with a search.

import { fill, h, joined } from '../../dom.js';
import { cost, rarityName, USUAL_RARITIES } from '../../format.js';
import { searchCards } from '../../parts/search.js';
import { realm } from '../../realm.js';
import { t } from '../../texts.js';
import { button, field, panel, table } from '../../ui.js';
import { cardWithIDs, keepInAddress, notFound, publicHeading, rarityTag } from './shared.js';

/** @import {RuleCard} from 'starledger' */
/** @import {Column, Content, Page} from '../../parts/types.js' */

const CARDS_AT_ONCE = 200;
const MAX_TYPED = 100;

/**
 * A card's price in the password shop, or nothing if it is not sold.
 * @param {RuleCard} card
 * @returns {Content}
 */
export const priceOf = ({ obtainable, star_cost: stars, cost_amounts: amounts }) =>
  realm.rules.shop?.passwords && obtainable && (stars !== undefined || amounts) && cost(stars, amounts);

/**
 * @param {RuleCard[]} cards
 * @returns {Column<RuleCard>[]}
 */
function columnsFor(cards) {
  const fights = cards.some(({ attack, defence }) => attack || defence);
  /** @type {(card: RuleCard) => Content} */
  const onPhone = ({ rarity, type, attack, defence }) => h('small.phone-only', rarityTag(rarity), ' ',
    joined([type && h('bdi', type), fights && h('span.whole', t('cards.figures', { attack, defence }))], ' · '));
  /** @type {(card: RuleCard) => Content} */
  const price = (card) => priceOf(card) || h('span.muted', t(card.obtainable ? 'cards.notSold' : 'cards.unobtainable'));
  return [
    [t('word.card'), (card) => [cardWithIDs(card.id), onPhone(card)]],
    cards.some(({ type }) => type) && [t('cards.type'), ({ type }) => type && h('bdi', type), 'optional'],
    [t('word.rarity'), ({ rarity }) => rarityTag(rarity), 'optional'],
    fights && [t('cards.attack'), ({ attack }) => attack, 'number optional'],
    fights && [t('cards.defence'), ({ defence }) => defence, 'number optional'],
    cards.some((card) => priceOf(card) || !card.obtainable) && [t('word.price'), price, 'number'],
  ];
}

/** @param {Page} page */
export function cards({ query }) {
  const all = [...realm.cards.values()];
  const rarities = realm.rules.rarities ?? USUAL_RARITIES;
  if (query.rarity && !rarities.includes(query.rarity)) throw notFound(t('cards.unknownRarity', { rarity: query.rarity }));
  const columns = columnsFor(all);
  const typed = field(t('cards.search'), 'q', { type: 'search', value: query.q, maxlength: MAX_TYPED });
  const options = [['', t('cards.anyRarity')], ...rarities.map((code) => [code, rarityName(code)])];
  const rarity = field(t('word.rarity'), 'rarity', { value: query.rarity, options });
  const [status, shown] = [h('small', { role: 'status' }), panel(null)];

  /** @param {number} most */
  const draw = (most) => {
    const found = searchCards(typed.control.value, all).filter((card) => [card.rarity, ''].includes(rarity.control.value));
    const more = () => {
      history.replaceState({ ...history.state, cards: most + CARDS_AT_ONCE }, '');
      draw(most + CARDS_AT_ONCE);
      shown.querySelectorAll('tbody a')[most]?.focus();
    };
    fill(status, t('word.cards', { n: found.length }));
    fill(shown,
      table(columns, found.slice(0, most), { compact: true, none: [t(all.length ? 'cards.noMatch' : 'cards.none')] }),
      found.length > most && h('div.row', button(t('list.more'), more)));
  };
  const oninput = () => {
    keepInAddress({ q: typed.control.value, rarity: rarity.control.value });
    draw(CARDS_AT_ONCE);
  };
  draw(history.state?.cards ?? CARDS_AT_ONCE);
  return [
    publicHeading(t('menu.cards'), realm.rules.shop?.passwords && t('cards.shop')),
    h('div.filters', { role: 'search', oninput }, typed, rarity, status),
    shown,
  ];
}
