// @ts-check
// The action that erases a player.

import { may } from './api.js';
import { h } from './dom.js';
import { count } from './format.js';
import { act } from './parts/dialog.js';
import { button, facts, field, notice } from './ui.js';

/** @typedef {{player: string, name: string | null, standing: string}} Account */
/** @typedef {{player: string, merged: string[], commits_in_clear: number, notice: string}} Erased */

/** @param {Erased} erased */
const whatIsLeft = ({ player, merged, commits_in_clear: inClear, notice: todo }) => [
  h('p', h('code', player), ' is erased', merged.length > 0 && `, with ${count(merged.length, 'merged id')}`, '.'),
  inClear > 0 && notice('warn', h('strong', `Still in clear: ${count(inClear, 'commit')}. `),
    'They date from before the realm had format 2. Reads hide their data, but exports and backups have it.'),
  h('p', todo),
];

/** @param {Account} who */
const erase = (who) => act({
  // The title has no name, since the dialog stays open after the name is gone.
  title: 'Erase a player', command: 'erase-player', confirm: 'Erase for good', danger: true,
  fields: [
    field('Reason', 'reason', { rows: 2, required: true, maxlength: 1000, hint: 'It stays in the log for ever, so do not name the person.' }),
    field(`Type the id ${who.player}`, 'player', { required: true, autocomplete: 'off' }),
  ],
  body: ({ player, reason }) => {
    if (player.trim() !== who.player) throw new Error(`That is not the id of this player, which is ${who.player}.`);
    return { player: who.player, reason };
  },
  review: ({ reason }) => [
    notice('warn', h('strong', 'This cannot be undone. '),
      'It closes the account, and destroys its display names, stored inventories and address hashes, also those of ids merged into it.'),
    h('p', 'The id and what it did stay in the history, and its goods in the books.'),
    facts(['Player', [who.name && [h('bdi', who.name), ' '], h('code', who.player)]], ['Reason', h('bdi', reason)]),
  ],
  result: ({ result }) => whatIsLeft(result),
});

/** @param {Account} who */
export const eraseButton = (who) =>
  may('erase-player') && ['open', 'banned'].includes(who.standing) && button('Erase', () => erase(who));
