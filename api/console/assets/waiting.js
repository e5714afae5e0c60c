// @ts-check
// The rule set that is waiting for its time.

import { may } from './api.js';
import { labelsOf } from './designer/changes.js';
import { trail } from './designer/review.js';
import { h } from './dom.js';
import { count, exactTime, time } from './format.js';
import { act } from './parts/dialog.js';
import { who } from './parts/who.js';
import { realm } from './realm.js';
import { button, panel, table } from './ui.js';

/** @import {Column} from './parts/types.js' */
/** @typedef {{path: string, before: string, after: string}} Change */
/** @typedef {{digest: string, effective_at: string, based_on: number, at: string, sender: string, change_count: number, changes: Change[]}} Waiting */

const ROWS_SHOWN = 20;

/** @param {Change} change */
const isRow = ({ path }) => /^(cards|duels\.opponents|starter\.groups)\[/.test(path);

/** @type {Column<Change>[]} */
const changeColumns = [
  ['Setting', (c) => h('span', { title: c.path }, trail(labelsOf(c.path, realm.rules))), 'text'],
  ['Now', (c) => h('bdi', c.before || 'Not there')],
  ['Then', (c) => h('bdi', c.after || 'Removed')],
];

/** @param {Waiting} waiting */
const withdraw = (waiting) => act({
  title: 'Withdraw the waiting version', command: 'withdraw-rules', confirm: 'Withdraw it', danger: true,
  done: 'The waiting version is withdrawn.',
  body: () => ({ digest: waiting.digest }),
  review: () => h('p', 'It will not take effect at ', exactTime(waiting.effective_at), `, and version ${waiting.based_on} stays in force.`),
});

/**
 * A panel with the waiting rule set, or an empty fragment if none waits.
 * @returns {Promise<Node>}
 */
export async function waitingRules() {
  /** @type {{waiting: Waiting | null}} */
  const { waiting } = await realm.api.read('rules/waiting');
  if (!waiting) return new DocumentFragment();
  const shown = [...waiting.changes.filter((change) => !isRow(change)), ...waiting.changes.filter(isRow).slice(0, ROWS_SHOWN)];
  return panel([`Version ${waiting.based_on + 1} is waiting`, may('withdraw-rules') && button('Withdraw', () => withdraw(waiting))],
    h('p', 'It takes effect at ', exactTime(waiting.effective_at), `, with ${count(waiting.change_count, 'change')}. Scheduled by `,
      who(waiting.sender), ' on ', time(waiting.at), '. Nothing else can be published until then, unless it is withdrawn.'),
    waiting.change_count > 0 && table(changeColumns, shown),
    waiting.change_count > shown.length && h('small', `And ${count(waiting.change_count - shown.length, 'more change')}.`));
}
