// @ts-check
// Finds what differs between two rule sets' settings, in the words of the forms.

import { sentence } from '../format.js';
import { everything } from './sections.js';
import { entryName } from './setting.js';
import { byID, hasIDs, keysOf, reordered, same } from './tree.js';
import { json, mistyped } from './values.js';

/**
 * @typedef {import('./setting.js').Setting} Setting
 * @typedef {import('./tree.js').Value} Value
 * @typedef {import('./tree.js').Settings} Settings
 * @typedef {import('../parts/types.js').Content} Content
 * @typedef {{path: string, labels: string[]}} Place
 * @typedef {Place & {before?: () => Content, after?: () => Content, fault?: string}} Change
 * @typedef {{value: Value, all: Settings}} Side One version's value, and all of that version.
 */

/**
 * The members of a mapping. A key that the forms do not know is one too, so that nothing is hidden or stuck.
 * @param {Setting} setting
 * @param {Settings} all
 * @param {Value} value
 * @returns {Setting[]}
 */
export function membersOf(setting, all, value) {
  const known = setting.members?.(all, value) ?? [];
  return [...known, ...keysOf(value).filter((key) => !known.some((member) => member.key === key)).map((key) => json(key, key))];
}

/**
 * @param {Settings} before
 * @param {Settings} after
 * @returns {Change[]}
 */
export function changesOf(before, after) {
  return inMapping(everything, { value: before, all: before }, { value: after, all: after }, { path: '', labels: [] });
}

/**
 * @param {Setting} setting
 * @param {Side} before
 * @param {Side} after
 * @param {Place} place
 * @returns {Change[]}
 */
function inMapping(setting, before, after, place) {
  const [was, is] = [before, after].map(({ value, all }) => {
    const mapping = setting.spelling ? setting.spelling.read(value) : value;
    return { all, mapping, members: new Map(membersOf(setting, all, mapping).map((member) => [member.key, member])) };
  });
  return [...new Map([...is.members, ...was.members, ...is.members])].flatMap(([key, member]) => {
    const [old, now] = [was.mapping?.[key], is.mapping?.[key]];
    if (same(old, now)) return [];
    const within = { path: place.path ? `${place.path}.${key}` : key, labels: [...place.labels, member.label] };
    if (member.entry) return inList(member, { value: old, all: was.all }, { value: now, all: is.all }, within);
    if (member.members) {
      const switched = member.feature && !(old && now) ? [{ ...within, before: () => (old ? 'On' : 'Off'), after: () => (now ? 'On' : 'Off') }] : [];
      return [...switched, ...inMapping(member, { value: old, all: was.all }, { value: now, all: is.all }, within)];
    }
    const shown = (/** @type {Setting | undefined} */ own, /** @type {Value} */ value) => (value === undefined ? undefined : () => own?.show?.(value));
    const fault = (mistyped(now) ?? mistyped(now?.up_to))?.fault;
    return [{ ...within, before: shown(was.members.get(key), old), after: shown(member, now), fault }];
  });
}

/**
 * @param {Setting} setting
 * @param {Side} before
 * @param {Side} after
 * @param {Place} place
 * @returns {Change[]}
 */
function inList(setting, before, after, place) {
  const named = hasIDs(before.value) && hasIDs(after.value);
  const [was, is] = [before.value ?? [], after.value ?? []].map((entries) =>
    (named ? byID(entries) : new Map(entries.map((/** @type {Value} */ entry, /** @type {number} */ i) => [entryName(undefined, i), entry]))));
  const changes = [...new Set([...is.keys(), ...was.keys()])].flatMap((id) => {
    const within = { path: `${place.path}[${id}]`, labels: [...place.labels, id] };
    const inner = inMapping(setting, { value: was.get(id), all: before.all }, { value: is.get(id), all: after.all }, within);
    if (was.has(id) && is.has(id)) return inner;
    const whole = { ...within, [is.has(id) ? 'after' : 'before']: () => sentence(setting.entry ?? '') };
    return [whole, ...inner.filter((change) => change.path !== `${within.path}.id`)];
  });
  const [oldOrder, newOrder] = [[...was.keys()], [...is.keys()]];
  const newDefault = setting.firstIsDefault && was.size > 0 && is.size > 0 && oldOrder[0] !== newOrder[0];
  if (!newDefault && !reordered(was, is)) return changes;
  return [...changes, { ...place, labels: [...place.labels, 'Order'], before: () => oldOrder.join(', '), after: () => newOrder.join(', ') }];
}

/**
 * Says a path such as shop.packs[starter].price in the words of the forms.
 * @param {string} path
 * @param {Settings} all
 * @returns {string[]}
 */
export function labelsOf(path, all) {
  /** @type {Setting | undefined} */
  let setting = everything;
  return [...path.matchAll(/\[([^\]]+)\]|[^.[]+/g)].map(([key, id]) => {
    if (id) return id;
    setting = setting?.members?.(all).find((member) => member.key === key);
    return setting?.label ?? key;
  });
}
