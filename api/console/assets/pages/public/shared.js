// @ts-check
// What the public pages are made of.

import { mayEnter, path, queryOf } from '../../api.js';
import { h } from '../../dom.js';
import { goods, rarityName, zonedTime } from '../../format.js';
import { cardName, go, link, pageURL, realm } from '../../realm.js';
import { rich, t } from '../../texts.js';
import { form, heading, notice, tag } from '../../ui.js';

/** @import {Content, Values} from '../../parts/types.js' */

/**
 * The heading of a public page. It names the version, so that nobody takes it for a promise about another.
 * @param {Content} title
 * @param {Content} [about]
 * @returns {Content}
 */
export const publicHeading = (title, about) => [
  heading(title, [
    about, about && h('br'), h('small', rich('page.version', { version: String(realm.version), time: zonedTime(realm.publishedAt) })),
  ]),
  !realm.rules.public && mayEnter(realm.id) && notice('warn', rich('page.private', { setting: h('code', 'public: true') })),
];

/**
 * The error that a page throws for an address that names nothing.
 * @param {string} message
 */
export const notFound = (message) => Object.assign(new Error(message), { status: 404 });

/**
 * A link to a card's page, by its name.
 * @param {number} id
 */
export const cardLink = (id) => (realm.cards.has(id) ? link(path`cards/${id}`, h('bdi', cardName(id))) : h('bdi', cardName(id)));

/**
 * A link to a card's page, with its ids.
 * @param {number} id
 */
export function cardWithIDs(id) {
  const textID = realm.cards.get(id)?.text_id;
  return h('span.card', cardLink(id), ' ', h('span.muted.whole', `#${id}`), textID && [' ', h('span.muted.text-id', textID)]);
}

/**
 * Currencies and cards, with a link to each card.
 * @param {{stars?: number, amounts?: Record<string, number>, cards?: number[]}} given
 * @returns {Content}
 */
export const linkedGoods = (given) => goods(given, Infinity, cardLink);

/** @param {string} rarity */
export const rarityTag = (rarity) => tag(rarity, rarityName(rarity));

/** @param {boolean | undefined} holds */
export const yesOrNo = (holds) => t(holds ? 'word.yes' : 'word.no');

/**
 * A value with a sentence under it. It is nothing without the value.
 * @param {Content} value
 * @param {Content} sentence
 * @returns {Content}
 */
export const explained = (value, sentence) => value && [value, sentence && h('small', sentence)];

/**
 * A form whose values become the address's query as soon as one of its lists changes, so that what is shown follows it.
 * @param {string} page
 * @param {(values: Values) => Record<string, unknown>} queryFor
 * @param {...Content} fields
 * @returns {HTMLFormElement}
 */
export function choices(page, queryFor, ...fields) {
  /** @type {HTMLFormElement} */
  const shown = form('filters', (/** @type {Values} */ values) => go(pageURL(page, queryFor(values))), fields);
  shown.addEventListener('change', ({ target }) => target instanceof HTMLSelectElement && shown.requestSubmit());
  return shown;
}

/**
 * Gives the address another query, for a page that has drawn the change by itself.
 * @param {Record<string, unknown>} query
 */
export const keepInAddress = (query) => history.replaceState(history.state, '', location.pathname + queryOf(query));

/** The words of a combobox. */
export const pickerTexts = () => ({
  none: t('picker.none'), choose: t('picker.choose'), found: (/** @type {number} */ n) => t('picker.found', { n }),
});
