// @ts-check
// The bans in force, and those of one player.

import { may } from '../api.js';
import { h } from '../dom.js';
import { time } from '../format.js';
import { list } from '../parts/list.js';
import { who, whoAndWhy } from '../parts/who.js';
import { commitLink, player } from '../realm.js';
import { unban } from '../standing.js';
import { badge, button, heading, panel } from '../ui.js';

/** @import {Column, Content} from '../parts/types.js' */
/**
 * @typedef {object} Ban
 * @property {string} player
 * @property {string | null} name
 * @property {string} reason
 * @property {string} sender
 * @property {number} position
 * @property {string} since
 * @property {string | null} until
 * @property {{at: string, cause: 'lifted' | 'expired' | 'closed' | 'replaced', sender: string, reason?: string} | null} end
 */

/** @type {Column<Ban>[]} */
const TERMS = [
  ['Since', (b) => time(b.since)],
  ['Until', (b) => time(b.until) ?? 'No end'],
  ['By', whoAndWhy, 'text'],
];

const ENDINGS = { expired: 'Ran out', closed: 'The account was closed', replaced: 'A merge brought a longer ban' };

/**
 * @param {Ban} ban
 * @param {string} [asOf]
 */
function endOf({ end }, asOf) {
  if (!end || (asOf && Date.parse(end.at) > Date.parse(asOf))) return badge('In force', 'bad');
  const how = end.cause === 'lifted' ? ['Lifted by ', who(end.sender), end.reason && [': ', h('bdi', end.reason)]] : ENDINGS[end.cause];
  return [time(end.at), h('small', how)];
}

/**
 * A tab of a player's page.
 * @param {{base: string, asOf?: string}} subject
 * @returns {Promise<Content>}
 */
export function bans({ base, asOf }) {
  /** @type {Column<Ban>[]} */
  const columns = [...TERMS, ['Ended', (b) => endOf(b, asOf), 'text'], ['Commit', (b) => commitLink(b.position), 'number']];
  return list(`${base}/bans`, { until: asOf }, columns, { none: ['Never banned'] });
}

export async function banned() {
  /** @type {Column<Ban>[]} */
  const columns = [
    ['Player', (b) => player(b.player, b.name)],
    ...TERMS,
    may('unban-player') && ['', (b) => button('Unban', () => unban(b), 'small'), 'number'],
  ];
  return [
    heading('Banned players', 'They cannot play, trade or buy on any server, and are on no ladder.'),
    panel(null, await list('bans', {}, columns, { none: ['Nobody is banned', 'Ban a player from their page.'] })),
  ];
}
