// @ts-check
// The game servers, and which of them are alive.

import { h } from '../dom.js';
import { exactTime, words } from '../format.js';
import { list } from '../parts/list.js';
import { lengthOf } from '../parts/refusals.js';
import { link } from '../realm.js';
import { badge, heading, panel, tabs } from '../ui.js';

/** @import {GameServer} from 'starledger' */

/** @type {Record<string, string>} */
const TONES = { alive: 'good', unwatched: 'info', stopped: '', lost: 'bad' };

/** @type {import('../parts/types.js').Column<GameServer>[]} */
const COLUMNS = [
  ['Server', (s) => h('bdi', s.server), 'text'],
  ['Status', (s) => badge(words(s.status), TONES[s.status])],
  ['Players', (s) => s.players, 'number'],
  ['Heartbeat', (s) => s.heartbeat && `Every ${lengthOf(s.heartbeat)}`],
  ['Started', (s) => exactTime(s.started_at)],
  ['Ended', (s) => exactTime(s.ended_at)],
  ['', (s) => link('log', 'Log', { server: s.server }), 'number'],
];

/** @param {{query: {status?: string}}} page */
export async function servers({ query }) {
  const choices = [['', 'All'], ...Object.keys(TONES).map((status) => [status, words(status)])];
  /** @type {object} */
  const options = { none: query.status ? ['No server has this status'] : ['No game servers yet', 'One reports itself with server-started.'] };
  return [
    heading('Game servers', 'A server that misses three heartbeats is lost. One that promised none is unwatched.',
      tabs('Status', {}, 'status', query.status ?? '', choices)),
    panel(null, await list('servers', { status: query.status }, COLUMNS, options)),
  ];
}
