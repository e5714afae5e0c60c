// @ts-check
// Draws a setting and all that is in it as controls that write into the draft.

import { fill, h } from '../dom.js';
import { sentence } from '../format.js';
import { button, empty, linkButton } from '../ui.js';
import { membersOf } from './changes.js';
import { entrySlot, memberSlot, spelledOut } from './setting.js';
import { same } from './tree.js';

/**
 * @typedef {import('./setting.js').Setting} Setting
 * @typedef {import('./setting.js').Slot} Slot
 * @typedef {import('./tree.js').Settings} Settings
 * @typedef {import('../parts/types.js').Content} Content
 */

/** A longer list starts with its unchanged entries folded. */
const MOST_UNFOLDED = 4;

/**
 * @param {Setting} setting
 * @param {Slot} slot
 * @param {Settings} all
 * @returns {Content}
 */
export function sectionForm(setting, slot, all) {
  if (setting.entry) return listForm(setting, slot, all);
  if (!setting.feature) return mappingForm(setting, slot, all);
  const place = h('div.stack');
  const turn = (/** @type {Settings | undefined} */ value) => {
    slot.set(value);
    draw().querySelector('input, button').focus();
  };
  const draw = () => {
    if (slot.get()) return fill(place, mappingForm(setting, slot, all, true), h('div.row', button('Turn off', () => turn(undefined))));
    if (setting.needsTables && !slot.was) {
      return fill(place, empty('This is off', 'It needs tables, which come with an upload.'), h('div.row', linkButton('upload', 'Upload')));
    }
    return fill(place, empty('This is off', 'The rule set has no such section.'), h('div.row', button('Turn on', () => turn(slot.was ?? {}), 'primary')));
  };
  return draw();
}

/**
 * @param {Setting} setting
 * @param {Slot} written
 * @param {Settings} all
 * @param {boolean} [kept] The mapping stays when it is empty.
 * @returns {Content}
 */
export function mappingForm(setting, written, all, kept = false) {
  const slot = spelledOut(written, setting);
  const controls = membersOf(setting, all, slot.get()).map((member) => memberForm(member, memberSlot(slot, member.key, kept), all));
  if (!controls.some(Boolean)) return null;
  const remark = setting.remark && h('p.across', { role: 'status' }, setting.remark(slot.get()));
  return h('div.fields', { oninput: () => remark && fill(remark, setting.remark?.(slot.get())) }, controls, remark);
}

/**
 * @param {Setting} setting
 * @param {Slot} slot
 * @param {Settings} all
 * @returns {Content}
 */
export function memberForm(setting, slot, all) {
  if (setting.edit) return setting.edit(slot, all);
  const inner = setting.entry ? listForm(setting, slot, all) : mappingForm(setting, slot, all);
  return inner && h('fieldset.across', { name: slot.name }, h('legend', setting.label), !setting.entry && setting.hint && h('small', setting.hint), inner);
}

/**
 * @param {Setting} setting
 * @param {Slot} slot
 * @param {Settings} all
 * @returns {HTMLElement}
 */
function listForm(setting, slot, all) {
  const place = h('div.stack');
  const entries = () => slot.get() ?? [];
  const change = (/** @type {Settings[]} */ list, /** @type {number} */ focused) => {
    slot.set(list.length ? list : undefined);
    const shown = draw().querySelectorAll(':scope > details')[focused];
    (shown?.querySelector('input') ?? shown?.querySelector('summary') ?? place.lastChild.firstChild).focus();
  };
  const actions = (/** @type {number} */ i) => h('div.row',
    i > 0 && button('Move up', () => change(entries().toSpliced(i - 1, 2, entries()[i], entries()[i - 1]), i - 1), 'small'),
    button(`Remove this ${setting.entry}`, () => change(entries().toSpliced(i, 1), i), 'small'));
  const entryForm = (/** @type {Settings} */ entry, /** @type {number} */ i) => {
    const own = entrySlot(slot, i);
    const shown = h('details.entry', { 'data-path': own.name }, h('summary', h('bdi', entry.id ?? `${sentence(setting.entry ?? '')} ${i + 1}`)));
    // A list may have a thousand entries, so a folded one has no controls yet.
    const unfold = () => shown.children.length === 1 && shown.append(h('div.stack', mappingForm(setting, own, all, true), actions(i)));
    shown.addEventListener('toggle', unfold);
    shown.open = entries().length <= MOST_UNFOLDED || !same(entry, own.was);
    if (shown.open) unfold();
    return shown;
  };
  const hint = setting.firstIsDefault ? 'The first is the default.' : setting.hint;
  const draw = () => fill(place, hint && h('small', hint), entries().map(entryForm),
    h('div.row', button(`Add ${/^[aeiou]/.test(setting.entry ?? '') ? 'an' : 'a'} ${setting.entry}`, () => change([...entries(), {}], entries().length))));
  return draw();
}
