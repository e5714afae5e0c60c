// @ts-check
// What a setting is to the forms and the review, and where its value is kept.

import { keysOf } from './tree.js';

/**
 * @typedef {import('./tree.js').Value} Value
 * @typedef {import('./tree.js').Settings} Settings
 * @typedef {import('../parts/types.js').Content} Content
 */

/**
 * A key of rules.yaml. It has members, or else it can edit and show its value.
 * @typedef {object} Setting
 * @property {string} key
 * @property {string} label
 * @property {string} [hint]
 * @property {(slot: Slot, all: Settings) => Content} [edit]
 * @property {(value: Value) => Content} [show]
 * @property {(all: Settings, value?: Value) => Setting[]} [members] The keys of a mapping, or of each entry of a list.
 * @property {string} [entry] What an entry is called, if it is a list.
 * @property {boolean} [firstIsDefault] It is a list whose first entry is the default.
 * @property {boolean} [feature] It is a section that turns a feature on, even when it is empty.
 * @property {boolean} [needsTables] It is such a section, but only an upload can add it.
 * @property {{read: (value: Value) => Value, write: (value: Value) => Value}} [spelling] For a mapping that has a shorter form.
 * @property {(value: Value) => Content} [remark] Says what the values amount to.
 */

/**
 * The place of one value in the draft.
 * @typedef {object} Slot
 * @property {string} name Its path, as the ledger's faults spell it.
 * @property {Value} was The published value.
 * @property {() => Value} get
 * @property {(value: Value) => void} set undefined leaves the key out.
 */

/**
 * The slot of a mapping's key. A mapping whose last key goes is left out too, unless it is kept.
 * @param {Slot} parent
 * @param {string} key
 * @param {boolean} [kept]
 * @returns {Slot}
 */
export function memberSlot(parent, key, kept = false) {
  return {
    name: parent.name ? `${parent.name}.${key}` : key,
    was: parent.was?.[key],
    get: () => parent.get()?.[key],
    set(value) {
      const mapping = { ...parent.get(), [key]: value };
      if (value === undefined) delete mapping[key];
      parent.set(kept || keysOf(mapping).length ? mapping : undefined);
    },
  };
}

/**
 * @param {Slot} list
 * @param {number} index
 * @returns {Slot}
 */
export function entrySlot(list, index) {
  const { id } = list.get()[index];
  return {
    name: `${list.name}[${entryName(id, index)}]`,
    was: id ? list.was?.find((/** @type {Value} */ entry) => entry.id === id) : list.was?.[index],
    get: () => list.get()[index],
    set: (value) => list.set(list.get().with(index, value)),
  };
}

/**
 * Names an entry as the ledger's faults do.
 * @param {string | undefined} id
 * @param {number} index
 * @returns {string}
 */
export const entryName = (id, index) => (/^[A-Za-z0-9][\w.:-]{0,63}$/.test(id ?? '') ? String(id) : `#${index + 1}`);

/**
 * The slot of a mapping, whichever way it is spelled.
 * @param {Slot} slot
 * @param {Setting} setting
 * @returns {Slot}
 */
export function spelledOut(slot, { spelling }) {
  if (!spelling) return slot;
  return { name: slot.name, was: spelling.read(slot.was), get: () => spelling.read(slot.get()), set: (value) => slot.set(spelling.write(value)) };
}
