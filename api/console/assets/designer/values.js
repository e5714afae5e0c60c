// @ts-check
// The kinds of setting that hold one plain value.

import { h, joined } from '../dom.js';
import { exactTime, instantOf, wallTime, words } from '../format.js';
import { realm } from '../realm.js';
import { field } from '../ui.js';
import { isMapping, keysOf, same } from './tree.js';

/**
 * @typedef {import('./setting.js').Setting} Setting
 * @typedef {import('./setting.js').Slot} Slot
 * @typedef {import('./tree.js').Value} Value
 * @typedef {import('./tree.js').Settings} Settings
 * @typedef {{toText: (value: Value) => string, fromText: (text: string) => Value}} Notation fromText may throw.
 */

/** The key under which the draft keeps a text that is no value yet, with the reason. */
const MISTYPED = 'mistyped in the console';

/**
 * @param {Value} value
 * @returns {{text: string, fault: string} | undefined}
 */
export const mistyped = (value) => (isMapping(value) ? value[MISTYPED] : undefined);

/** @type {Notation} */
const verbatim = { toText: String, fromText: (text) => text };

/**
 * A control whose text is the slot's value in some notation.
 * @param {Slot} slot
 * @param {string} label
 * @param {Record<string, unknown>} attributes
 * @param {Notation} [notation]
 * @returns {HTMLElement}
 */
export function control(slot, label, attributes, notation = verbatim) {
  const textOf = (/** @type {Value} */ value) => (value === undefined ? '' : mistyped(value)?.text ?? notation.toText(value));
  const valueOf = (/** @type {string} */ text) => {
    if (text === textOf(slot.was)) return slot.was;
    try {
      return text.trim() ? notation.fromText(text.trim()) : undefined;
    } catch (error) {
      return { [MISTYPED]: { text, fault: /** @type {Error} */ (error).message } };
    }
  };
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    slot.set(valueOf(target.value));
    target.classList.toggle('changed', !same(slot.get(), slot.was));
  };
  return field(label, slot.name, { ...attributes, value: textOf(slot.get()), class: !same(slot.get(), slot.was) && 'changed', oninput });
}

/**
 * A number, an id or any other short text.
 * @param {string} key
 * @param {string} label
 * @param {string} [hint]
 * @returns {Setting}
 */
export const text = (key, label, hint) => ({ key, label, edit: (slot) => control(slot, label, { hint }), show: (value) => h('bdi', String(value)) });

/**
 * Writes whole days as days, which the ledger stores as hours.
 * @param {Value} value
 * @returns {string}
 */
export function inDays(value) {
  const [, hours, rest] = /^(\d+)h(.*)$/.exec(value) ?? [];
  if (!(Number(hours) >= 24)) return String(value);
  return `${Math.floor(Number(hours) / 24)}d${Number(hours) % 24 ? `${Number(hours) % 24}h` : ''}${rest}`;
}

/**
 * @param {string} key
 * @param {string} label
 * @param {string} [hint]
 * @returns {Setting}
 */
export function span(key, label, hint = 'Such as 90s, 10m, 12h or 7d') {
  return { key, label, edit: (slot) => control(slot, label, { hint }, { ...verbatim, toText: inDays }), show: inDays };
}

/**
 * Whether a time is one. The ledger stores "always" as the first and the last that it knows.
 * @param {Value} value
 * @returns {boolean}
 */
export const isTime = (value) => Date.parse(value) > 0 && Date.parse(value) < Date.UTC(9000, 0);

/**
 * A date and time, typed in the realm's zone.
 * @param {string} key
 * @param {string} label
 * @param {string} [unset] What an empty one means.
 * @returns {Setting}
 */
export function moment(key, label, unset) {
  const notation = { toText: (/** @type {Value} */ at) => (isTime(at) ? wallTime(at).replace(/:00$/, '') : ''), fromText: instantOf };
  const hint = () => `${realm.rules.timezone} time.${unset ? ` Empty for ${unset}.` : ''}`;
  return {
    key, label,
    edit: (slot) => control(slot, label, { hint: hint(), type: 'datetime-local' }, notation),
    show: (at) => (isTime(at) ? exactTime(at) : words(unset ?? 'none')),
  };
}

/**
 * @param {string} key
 * @param {string} label
 * @param {boolean} [usual] What holds if the key is left out.
 * @returns {Setting}
 */
export function tick(key, label, usual = false) {
  return {
    key, label,
    edit(slot) {
      const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) =>
        slot.set(target.checked === (slot.was ?? usual) ? slot.was : target.checked);
      return field(label, slot.name, { type: 'checkbox', value: slot.get() ?? usual, onchange });
    },
    show: (on) => (on ? 'Yes' : 'No'),
  };
}

/**
 * One of some words. The choices may depend on other sections.
 * @param {string} key
 * @param {string} label
 * @param {string[] | ((all: Settings) => string[])} choices
 * @param {string} [unset] What no choice means.
 * @returns {Setting}
 */
export function choice(key, label, choices, unset = 'Choose…') {
  const nameOf = Array.isArray(choices) ? words : String;
  return {
    key, label,
    edit(slot, all) {
      const offered = new Set([...(Array.isArray(choices) ? choices : choices(all)), slot.get()].filter(Boolean));
      return control(slot, label, { options: [['', unset], ...[...offered].map((id) => [id, nameOf(id)])] });
    },
    show: (id) => h('bdi', nameOf(id)),
  };
}

/**
 * Any of some words, each with a tick.
 * @param {string} key
 * @param {string} label
 * @param {(all: Settings) => [string, string][]} choices Each is an id and its label.
 * @returns {Setting}
 */
export function ticks(key, label, choices) {
  return {
    key, label,
    edit(slot, all) {
      const names = { ...Object.fromEntries((slot.get() ?? []).map((/** @type {string} */ id) => [id, id])), ...Object.fromEntries(choices(all)) };
      const onchange = () => {
        const ticked = [...group.querySelectorAll('input:checked')].map((box) => box.dataset.id);
        slot.set(ticked.length ? ticked : undefined);
      };
      const boxes = keysOf(names).map((id) => field(names[id], `${slot.name}.${id}`, { type: 'checkbox', 'data-id': id, value: slot.get()?.includes(id) }));
      const group = h('fieldset.ticks', { onchange }, h('legend', label), boxes.length ? boxes : h('small', 'There is nothing to choose yet.'));
      return group;
    },
    show: (ids) => ids.map(words).join(', '),
  };
}

/**
 * A list of texts or numbers, typed one a line.
 * @param {string} key
 * @param {string} label
 * @param {string} [hint]
 * @returns {Setting}
 */
export function lines(key, label, hint = 'One a line') {
  /** @type {Notation} */
  const notation = { toText: (items) => items.join('\n'), fromText: (typed) => typed.split('\n').map((line) => line.trim()).filter(Boolean) };
  return {
    key, label,
    edit: (slot) => control(slot, label, { hint, rows: 4 }, notation),
    show: (items) => joined(items.map((/** @type {Value} */ item) => h('code', String(item)))),
  };
}

/**
 * A value of any shape.
 * @param {string} key
 * @param {string} label
 * @param {string} [hint]
 * @returns {Setting}
 */
export function json(key, label, hint = 'As JSON') {
  /** @type {Notation} */
  const notation = { toText: (value) => JSON.stringify(value, null, 2), fromText: JSON.parse };
  return { key, label, edit: (slot) => control(slot, label, { hint, rows: 4 }, notation), show: (value) => h('code', JSON.stringify(value)) };
}

/**
 * The name of a table, which only an upload changes.
 * @param {string} key
 * @param {string} label
 * @returns {Setting}
 */
export const tableFile = (key, label) => ({ key, label, edit: () => null, show: () => 'A table' });
