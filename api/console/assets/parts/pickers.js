// @ts-check
// The controls that choose a card, a list of cards, a player, or one of a list.

import { fill, h } from '../dom.js';
import { realm } from '../realm.js';
import { combobox, MAX_SUGGESTED } from './combobox.js';
import { search, searchCards } from './search.js';

/** @import {Found, Listing, Names} from 'starledger' */
/** @import {Option, Settings} from './combobox.js' */
/** @typedef {{id: number, name: string, text_id?: string}} Card */

const MAX_COPIES = 1000;

/**
 * @param {string} label
 * @param {string} name
 * @param {Option[]} options
 * @param {Settings} [settings]
 */
export const choicePicker = (label, name, options, settings) => combobox(label, name, {
  ...settings,
  suggest: (typed) => search(typed, options, (option) => [option.label, option.value]),
  shown: (value) => options.find((option) => option.value === value)?.label ?? value,
});

/** @param {Card[]} cards */
const cardSource = (cards) => ({
  /** @param {string} typed */
  suggest: (typed) => searchCards(typed, cards).map(({ id, name, text_id: textID = '' }) =>
    ({ value: `${id}`, label: name, note: `#${id} ${textID}`.trim() })),
  /** @param {string} value */
  shown: (value) => cards.find(({ id }) => id === Number(value))?.name ?? `Card ${value}`,
});

/**
 * Chooses one card. The form's value is its number.
 * @param {string} label
 * @param {string} name
 * @param {Settings & {cards?: Card[]}} [settings]
 */
export const cardPicker = (label, name, { cards = [...realm.cards.values()], ...settings } = {}) =>
  combobox(label, name, { ...settings, ...cardSource(cards) });

/**
 * Reads the form's value of a cardList: a number for each copy.
 * @param {string} [value]
 */
export const cardIDs = (value = '') => value.split(',').filter(Boolean).map(Number);

/**
 * Chooses cards, each with a number of copies.
 * @param {string} label
 * @param {string} name
 * @param {object} [settings]
 * @param {number[]} [settings.value]
 * @param {Card[]} [settings.cards]
 * @param {string} [settings.hint]
 * @param {number} [settings.most] The most copies of one card.
 * @param {boolean} [settings.unlisted] Whether a number that none of the cards has can be chosen, as a retired card's.
 * @returns {HTMLElement}
 */
export function cardList(label, name, { value = [], cards = [...realm.cards.values()], hint, most = MAX_COPIES, unlisted } = {}) {
  const source = cardSource(cards);
  /** @param {string} typed */
  const suggest = (typed) => {
    const found = source.suggest(typed);
    const [, id] = /^#([1-9]\d{0,8})$/.exec(typed) ?? [];
    return unlisted && id && !found.length ? [{ value: id, label: `#${id}`, note: 'not in the current rules' }] : found;
  };
  /** @type {HTMLInputElement} */
  const kept = h('input', { type: 'hidden', name, value: value.join() });
  /** @type {HTMLElement} */
  const rows = h('ul.chosen', { 'aria-label': label });

  const keep = () => {
    const counts = [...rows.querySelectorAll('input')].filter((copies) => copies.validity.valid);
    kept.value = counts.flatMap((copies) => Array(copies.valueAsNumber).fill(copies.dataset.card)).join();
    kept.dispatchEvent(new CustomEvent('change', { bubbles: true }));
  };

  /**
   * @param {number} id
   * @param {number} copies
   */
  const rowOf = (id, copies) => {
    const title = source.shown(`${id}`);
    const drop = () => {
      row.remove();
      keep();
      adder.querySelector('input')?.focus();
    };
    /** @type {HTMLElement} */
    const row = h('li', h('span', h('bdi', title), ' ', h('span.muted', `#${id}`)),
      h('input', {
        type: 'number', min: 1, max: most, required: true, value: copies, 'data-card': id, 'aria-label': `Copies of ${title}`, oninput: keep,
      }),
      h('button.small', { type: 'button', 'aria-label': `Take ${title} off the list`, onclick: drop }, '×'));
    return row;
  };

  /** @param {Option} option */
  const add = ({ value: id }) => {
    const listed = [...rows.querySelectorAll('input')].find((copies) => copies.dataset.card === id);
    if (listed) listed.stepUp();
    else rows.append(rowOf(Number(id), 1));
    keep();
  };

  const showKept = () => fill(rows, [...Map.groupBy(cardIDs(kept.value), (id) => id)].map(([id, all]) => rowOf(id, all.length)));
  const adder = combobox(label, '', { suggest, hint, placeholder: 'Add a card by name or number', empties: true, onpick: add });
  kept.addEventListener('change', (event) => event instanceof CustomEvent || showKept());
  showKept();
  return h('div.card-list', adder, rows, kept);
}

/**
 * @param {Listing} listing
 * @returns {Option}
 */
export const playerOption = ({ player, name }) => ({ value: player, label: name ?? player, note: name ? player : undefined });

/**
 * Chooses a player by id or name. The form's value is the id, or the typed text if it names no suggestion.
 * @param {string} label
 * @param {string} name
 * @param {Settings} [settings]
 */
export function playerPicker(label, name, settings) {
  const { api } = realm;
  return combobox(label, name, {
    placeholder: 'Name or id', free: true, ...settings,
    suggest: async (typed) => {
      if (!typed) return [];
      /** @type {Found} */
      const { items } = await api.read('player-search', { q: typed, limit: MAX_SUGGESTED });
      return items.map(playerOption);
    },
    shown: async (id) => {
      /** @type {Names} */
      const { names } = await api.read('player-names', { players: id }).catch(() => ({ names: {} })); // The id serves as well.
      return Object.hasOwn(names, id) ? names[id] : id;
    },
  });
}
