// @ts-check
// The kinds of setting that name currencies, cards and rarities.

import { parseAmount, showAmount } from '../decimals.js';
import { fill, h, joined } from '../dom.js';
import { words } from '../format.js';
import { cardIDs, cardList, cardPicker } from '../parts/pickers.js';
import { realm } from '../realm.js';
import { field } from '../ui.js';
import { memberSlot } from './setting.js';
import { isMapping, keysOf, same } from './tree.js';
import { choice, control, mistyped, text } from './values.js';

/**
 * @typedef {import('./setting.js').Setting} Setting
 * @typedef {import('./setting.js').Slot} Slot
 * @typedef {import('./tree.js').Value} Value
 * @typedef {import('./tree.js').Settings} Settings
 * @typedef {{id: string, name: string, decimals: number, transferable: boolean}} Currency
 */

/** @type {Currency} */
const STARS = { id: 'stars', name: 'Stars', decimals: 0, transferable: false };

/**
 * @param {Settings} all
 * @returns {Currency[]}
 */
export function ownCurrencies(all) {
  return (all.currencies ?? []).filter((/** @type {Value} */ one) => one.id).map((/** @type {Value} */ one) => currencyOf(one));
}

/**
 * @param {Settings} entry
 * @returns {Currency}
 */
export function currencyOf({ id, name, decimals, transferable }) {
  return { id, name: name ?? id ?? 'The amount', decimals: /^\d$/.test(decimals) ? Number(decimals) : 0, transferable };
}

/**
 * @param {Settings} all
 * @returns {Currency[]}
 */
export const currencies = (all) => [...(all.stars ? [{ ...STARS, transferable: all.stars.transferable }] : []), ...ownCurrencies(all)];

/**
 * @param {Settings} all
 * @returns {string[]}
 */
export const rarities = (all) => all.rarities ?? ['common', 'uncommon', 'rare', 'very_rare'];

/**
 * An amount, typed and shown with its currency's decimals.
 * @param {Currency} currency
 * @param {string} [key]
 * @param {string} [label]
 * @returns {Setting}
 */
export function amount(currency, key = currency.id, label = currency.name) {
  const show = (/** @type {Value} */ units) => showAmount(units, currency.decimals);
  const notation = {
    toText: (/** @type {Value} */ units) => show(units).replaceAll(',', ''),
    fromText: (/** @type {string} */ typed) => parseAmount(typed, currency),
  };
  return { key, label, edit: (slot) => control(slot, label, { inputmode: 'decimal' }, notation), show };
}

/**
 * A price or a fee. One in stars alone is spelled as a number.
 * @param {string} key
 * @param {string} label
 * @returns {Setting}
 */
export function cost(key, label) {
  return {
    key, label,
    members: (all) => currencies(all).map((currency) => amount(currency)),
    spelling: {
      read: (value) => (isMapping(value) ? value : value ? { stars: value } : undefined),
      write: (value) => (same(keysOf(value), ['stars']) && !mistyped(value.stars) ? value.stars : value ?? 0),
    },
  };
}

/**
 * Finds a card as rules.yaml names it: by its text id if it has one.
 * @param {Value} name
 * @returns {{id: number, name: string, text_id?: string} | undefined}
 */
const cardNamed = (name) => (typeof name === 'number' ? realm.cards.get(name) : name && realm.rules.cards?.find((card) => card.text_id === name));

/** @param {number} id */
const nameInFile = (id) => realm.cards.get(id)?.text_id ?? id;

/** @param {Value} name */
const showCard = (name) => h('bdi', cardNamed(name)?.name ?? 'Card', ' ', h('span.muted', `#${name}`));

/** @param {Value[]} names */
function showCards(names) {
  return joined([...Map.groupBy(names, (name) => name)].map(([name, copies]) => [showCard(name), copies.length > 1 && ` ×${copies.length}`]));
}

/**
 * Writes what a picker chooses into a slot.
 * @param {HTMLElement} picker
 * @param {Slot} slot
 * @param {(chosen: string) => Value} valueOf
 * @returns {HTMLElement}
 */
function bound(picker, slot, valueOf) {
  picker.addEventListener('change', (event) => {
    const { name, value } = /** @type {HTMLInputElement} */ (event.target);
    if (name === slot.name) slot.set(value ? valueOf(value) : undefined);
  });
  return picker;
}

/**
 * @param {string} key
 * @param {string} label
 * @param {string} [hint]
 * @returns {Setting}
 */
export function oneCard(key, label, hint) {
  const edit = (/** @type {Slot} */ slot) =>
    bound(cardPicker(label, slot.name, { value: cardNamed(slot.get())?.id, hint }), slot, (id) => nameInFile(Number(id)));
  return { key, label, edit, show: showCard };
}

/**
 * A list of cards, with a card once for each copy.
 * @param {string} key
 * @param {string} label
 * @param {string} [hint]
 * @returns {Setting}
 */
export function cards(key, label, hint) {
  const edit = (/** @type {Slot} */ slot) => {
    const value = (slot.get() ?? []).map((/** @type {Value} */ name) => cardNamed(name)?.id ?? name);
    return h('div.across', bound(cardList(label, slot.name, { value, hint, most: 10_000 }), slot, (ids) => cardIDs(ids).map(nameInFile)));
  };
  return { key, label, edit, show: showCards };
}

/** @type {Setting} */
export const weights = {
  key: 'rarities', label: 'Weights', hint: 'Such as 70, 12.5% or 1/8.',
  members: (all) => rarities(all).filter((rarity) => all.rarities || rarity !== 'very_rare').map((rarity) => text(rarity, words(rarity))),
};

/**
 * An exchange's amount, which may be the most that a request can name.
 * @param {Currency} currency
 * @returns {Setting}
 */
function openAmount(currency) {
  const plain = amount(currency);
  const isOpen = (/** @type {Value} */ value) => isMapping(value) && !mistyped(value);
  const unitsOf = (/** @type {Value} */ value) => (isOpen(value) ? value.up_to : value);
  return {
    ...plain,
    edit(slot, all) {
      let open = isOpen(slot.get());
      const set = (/** @type {Value} */ units) => slot.set(open && units !== undefined ? { up_to: units } : units);
      const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
        open = target.checked;
        set(unitsOf(slot.get()));
      };
      return h('div.stacked',
        plain.edit?.({ name: slot.name, was: unitsOf(slot.was), get: () => unitsOf(slot.get()), set }, all),
        field(`Any ${currency.name} up to this`, `${slot.name}.up_to`, { type: 'checkbox', value: open, onchange }));
    },
    show: (value) => [isOpen(value) && 'up to ', plain.show?.(unitsOf(value))],
  };
}

/** @type {Setting} */
const listedOrByRarity = {
  key: 'cards', label: 'Cards',
  edit(slot, all) {
    const place = h('div.fields.across');
    const draw = (/** @type {boolean} */ byRarity) => {
      const settings = [choice('rarity', 'Rarity', rarities), text('count', 'Copies', '1 if empty')];
      const inner = { ...slot, was: isMapping(slot.was) === byRarity ? slot.was : undefined };
      return fill(place, byRarity ? settings.map((one) => one.edit?.(memberSlot(inner, one.key), all)) : cards('cards', 'Cards').edit?.(inner, all));
    };
    const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      slot.set(undefined);
      draw(target.checked);
    };
    const byRarity = isMapping(slot.get());
    return all.cards && h('div.across.stacked',
      field('The player chooses cards of a rarity', `${slot.name}.chosen`, { type: 'checkbox', value: byRarity, onchange }), draw(byRarity));
  },
  show: (value) => (isMapping(value) ? `${value.count ?? 1} of the rarity ${value.rarity}` : showCards(value)),
};

/**
 * What an exchange takes or gives.
 * @param {string} key
 * @param {string} label
 * @returns {Setting}
 */
export const side = (key, label) => ({ key, label, members: (all) => [...currencies(all).map(openAmount), listedOrByRarity] });
