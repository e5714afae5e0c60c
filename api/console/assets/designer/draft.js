// @ts-check
// What a designer has typed and not yet published. The tab keeps it through reloads and sign-ins.

import { realm } from '../realm.js';
import { merge, same } from './tree.js';

/**
 * @typedef {import('./tree.js').Settings} Settings
 * @typedef {object} Draft
 * @property {number} version The version that it changes.
 * @property {Settings} base That version's settings.
 * @property {Settings} settings
 * @property {{from: number, clashes: string[]}} [carried] Set once it was carried over from an older version.
 * @property {{path: string, message: string}[]} [faults] What the last check found.
 */

const storageKey = () => `draft of ${realm.id}`;

/** @param {Draft} draft */
export function saveDraft(draft) {
  if (same(draft.base, draft.settings)) dropDraft();
  else sessionStorage.setItem(storageKey(), JSON.stringify(draft));
}

export const dropDraft = () => sessionStorage.removeItem(storageKey());

/**
 * Returns the draft, carried over to the current version if another has been published since.
 * @returns {Promise<Draft>}
 */
export async function openDraft() {
  /** @type {{version: number, settings: Settings}} */
  const { version, settings } = await realm.api.read('rules/settings');
  /** @type {Draft | null} */
  const kept = JSON.parse(sessionStorage.getItem(storageKey()) ?? 'null');
  if (!kept) return { version, base: settings, settings };
  if (kept.version === version && same(kept.base, settings)) return kept;

  const carried = kept.carried ?? { from: kept.version, clashes: [] };
  const draft = { version, base: settings, settings: merge(kept.base, kept.settings, settings, carried.clashes), carried };
  saveDraft(draft);
  return draft;
}
