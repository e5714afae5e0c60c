// @ts-check
// Resetting what a player has used of a limit.

import { may } from './api.js';
import { h } from './dom.js';
import { limitTitle, number, words } from './format.js';
import { act, reasonField } from './parts/dialog.js';
import { realm } from './realm.js';
import { button, field } from './ui.js';

/** @import {Content} from './parts/types.js' */
/** @typedef {{player: string, name?: string | null}} Player */

/**
 * The rule set's counters. A choice's value is the field of reset-counter, and the id.
 * @returns {string[][]}
 */
function counters() {
  const { limits = [], exchanges = [], shop } = realm.rules;
  return [
    ...limits.map((limit) => [`limit ${limit.id}`, limitTitle(limit)]),
    ...exchanges.filter(({ limit }) => limit).map(({ id }) => [`exchange ${id}`, `The exchange ${words(id)}`]),
    ...(shop?.packs ?? []).filter(({ limit }) => limit).map(({ id }) => [`pack ${id}`, `The pack ${words(id)}`]),
  ];
}

/** @param {Player} who */
const reset = (who) => act({
  title: `Reset a counter of ${who.name ?? who.player}`, command: 'reset-counter', confirm: 'Reset', preview: true,
  done: 'The counter is reset.',
  fields: [field('Counter', 'counter', { options: counters() }), reasonField()],
  body: ({ counter, reason }) => {
    const [kind, id] = counter.split(' ');
    return { player: who.player, [kind]: id, reason };
  },
  review: (_, { was }) => h('p', `It goes from ${number(was)} to 0. What the player has won or bought stays, and so do their other counters.`),
});

/**
 * @param {Player} who
 * @returns {Content}
 */
export const resetButton = (who) => may('reset-counter') && counters().length > 0 && button('Reset a counter', () => reset(who), 'small');
