// @ts-check
// The page that a realm's address opens on for a player.

import { path } from '../../api.js';
import { h } from '../../dom.js';
import { words, zonedTime } from '../../format.js';
import { publicPages } from '../../frame.js';
import { cardPicker } from '../../parts/pickers.js';
import { go, link, pageURL, realm } from '../../realm.js';
import { t } from '../../texts.js';
import { facts, form, panel } from '../../ui.js';
import { pickerTexts, publicHeading } from './shared.js';
import { currentFirst, datesOf, isDated, readCalendar, stateBadge, stateOf, welcomeOffer } from './times.js';

/** @import {RealmCalendar} from 'starledger' */

const MAX_OFFERS = 12;

function cardSearch() {
  /** @param {string} id */
  const open = (id) => go(pageURL(path`cards/${id}`));
  return form('filters', (/** @type {{card: string}} */ { card }) => open(card),
    cardPicker(t('home.findCard'), 'card', {
      required: true, placeholder: t('cards.search'), texts: pickerTexts(), onpick: ({ value }) => open(value),
    }),
    h('button.primary', t('home.openCard')));
}

/** @param {RealmCalendar} calendar */
function offers(calendar) {
  const { events = [], shop, exchanges = [], welcome_pack: welcome } = realm.rules;
  const all = [
    ...events.map((event) => ({ ...event, title: t('events.named', { name: words(event.id) }), page: 'rules' })),
    ...(welcome ? [{ ...welcomeOffer(welcome), title: t('packs.welcome'), page: 'packs' }] : []),
    ...(shop?.packs ?? []).map((pack) => ({ ...pack, title: words(pack.id), page: 'packs' })),
    ...exchanges.map((exchange) => ({ ...exchange, title: words(exchange.id), page: 'rules' })),
  ];
  const shown = currentFirst(all.filter((offer) => isDated(offer) && stateOf(offer, calendar) !== 'ended'), calendar).slice(0, MAX_OFFERS);
  return shown.length > 0 && panel(t('home.offers'),
    facts(...shown.map((offer) => [[link(offer.page, offer.title), ' ', stateBadge(offer, calendar)], datesOf(offer, calendar)])));
}

/** @param {RealmCalendar} calendar */
const clock = ({ now, timezone, resets, season }) => panel(t('home.clock'), facts(
  [t('home.now'), [zonedTime(now), h('small', timezone)]],
  [t('home.nextDay'), zonedTime(resets.day)],
  [t('home.nextWeek'), zonedTime(resets.week)],
  [t('home.seasonEnds', { season }), zonedTime(resets.season)]));

export async function home() {
  const calendar = await readCalendar();
  const guides = publicPages().filter((page) => page !== 'wiki');
  return [
    publicHeading(t('menu.wiki'), t('home.about')),
    realm.cards.size > 0 && panel(null, cardSearch()),
    h('div.columns.thirds', guides.map((page) => panel(link(page, t(`menu.${page}`)), h('p.muted', t(`about.${page}`))))),
    h('div.columns.top', offers(calendar), clock(calendar)),
  ];
}
