// @ts-check
// The deck that a new player is dealt.

import { h } from '../../dom.js';
import { percent, words } from '../../format.js';
import { realm } from '../../realm.js';
import { t } from '../../texts.js';
import { badge, empty, panel, table } from '../../ui.js';
import { cardWithIDs, linkedGoods, publicHeading } from './shared.js';
import { terms } from './terms.js';

/** @import {RuleStarterGroup, RuleStyle, RuleWeightedCard} from 'starledger' */
/** @import {Column} from '../../parts/types.js' */

/** @param {RuleWeightedCard[]} cards */
export const totalOf = (cards) => cards.reduce((sum, { weight }) => sum + weight, 0);

/** @param {RuleStarterGroup} group */
function groupDetails({ group, draws, cards }) {
  const total = totalOf(cards);
  /** @type {Column<RuleWeightedCard>[]} */
  const columns = [[t('word.card'), ({ card }) => cardWithIDs(card)], [t('starter.chance'), ({ weight }) => percent(weight, total), 'number']];
  // A group may have thousands of cards, so its table is drawn once it is opened.
  const open = () => details.append(table(columns, cards.toSorted((a, b) => b.weight - a.weight), { compact: true }));
  /** @type {HTMLElement} */
  const details = h('details', h('summary', t('starter.group', { group, n: draws, cards: t('word.cards', { n: cards.length }) })));
  details.addEventListener('toggle', open, { once: true });
  return details;
}

export function starter() {
  const settings = realm.rules.starter;
  if (!settings) return [publicHeading(t('menu.starter')), panel(null, empty(t('starter.none')))];
  const { size, max_copies: copies, styles, groups } = settings;
  /** @type {Column<RuleStyle>[]} */
  const columns = [
    [t('starter.style'), (style) => [h('b', words(style.id)), ' ', style === styles[0] && badge(t('starter.default'), 'info')]],
    [t('starter.guaranteed'), ({ guaranteed: cards }) => (cards ? linkedGoods({ cards }) : h('span.muted', t('starter.allDrawn'))), 'text'],
  ];
  return [
    publicHeading(t('menu.starter'), t('starter.about', { n: size, copies })),
    panel(t('starter.styles'), table(columns, styles), h('small', t('starter.replaces'))),
    panel(t('starter.groups'), groups.filter(({ draws }) => draws > 0).map(groupDetails)),
    terms(['bound']),
  ];
}
