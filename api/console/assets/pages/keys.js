// @ts-check
// The realm's keys: what each may do, who made it, and when it was last used.

import { may, session } from '../api.js';
import { h } from '../dom.js';
import { count, time, words } from '../format.js';
import { act } from '../parts/dialog.js';
import { list } from '../parts/list.js';
import { who } from '../parts/who.js';
import { link } from '../realm.js';
import { badge, button, field, heading, notice, panel } from '../ui.js';
import { capOf, createKey } from './key-form.js';

/** @import {Content} from '../parts/types.js' */
/** @import {Scope} from './key-form.js' */
/**
 * @typedef {Scope & {id: string, name: string, role: string, created_at: string, created_by: string,
 *   revoked_at: string | null, last_used_at: string | null, used_today?: Record<string, number>}} Key
 */

/** @param {string} id */
const isOwn = (id) => id === /** @type {{sender?: string}} */ (session).sender;

/** @param {string[]} ids */
const alsoEnding = (ids) => (ids.length
  ? [h('p', `This ends ${count(ids.length, 'key')} made from it:`), h('ul', ids.map((id) => h('li', who(id))))]
  : h('p', 'No key in force was made from it.'));

/** @param {Key} key */
const revoke = (key) => act({
  title: `Revoke ${key.name}`, command: 'revoke-key', confirm: 'Revoke the key', danger: true, preview: true, done: 'The key is revoked.',
  fields: key.role === 'admin' && !key.revoked_at && field('Also revoke the keys that it made', 'descendants', {
    type: 'checkbox', hint: 'And those that they made. Choose this if the key has leaked.',
  }),
  body: ({ descendants }) => ({ id: key.id, descendants: Boolean(descendants || key.revoked_at) }),
  review: (_body, { descendants }) => [
    h('p', 'A revoked key stops working at once, on every node, with its sessions and player tokens. This cannot be undone.'),
    descendants && alsoEnding(descendants),
    [key.id, ...(descendants ?? [])].some(isOwn) && notice('warn', 'This ends the key that you are signed in with.'),
  ],
});

/** @type {(key: Key) => Content} */
const powersOf = (key) => [
  words(key.role),
  key.permissions && h('small', `Only ${key.permissions.join(', ')}`),
  key.server && h('small', 'On ', h('bdi', key.server)),
  key.daily_cap && h('small', 'Each day: ', capOf(key.daily_cap)),
  key.used_today && h('small', 'Used today: ', capOf(key.used_today)),
];

/** @type {(key: Key) => Content} */
function stateOf({ revoked_at: ended, expires_at: expiry }) {
  if (!ended) return [badge('Active', 'good'), expiry && h('small', 'until ', time(expiry))];
  const expired = expiry && Date.parse(ended) >= Date.parse(expiry);
  return [badge(expired ? 'Expired' : 'Revoked'), h('small', time(expired ? expiry : ended))];
}

/** @type {(key: Key) => Content} */
function revokeButton(key) {
  if (!key.revoked_at) return button('Revoke', () => revoke(key), 'small');
  return key.role === 'admin' && button('Revoke its keys', () => revoke(key), 'small');
}

export async function keys() {
  /** @type {import('../parts/types.js').Column<Key>[]} */
  const columns = [
    ['Name', (key) => [
      h('b', h('bdi', key.name)), ' ', isOwn(key.id) && badge('You', 'info'),
      h('small', link('log', h('code', key.id), { sender: key.id })),
    ]],
    ['May', powersOf, 'text'],
    ['Created', (key) => [time(key.created_at), h('small', 'by ', who(key.created_by))]],
    ['Last used', (key) => (key.last_used_at ? time(key.last_used_at) : h('span.muted', 'No use known'))],
    ['State', stateOf],
    may('revoke-key') && ['', revokeButton, 'number'],
  ];
  const none = ['No keys yet', 'Give each game server and each person a key of their own, so that the log says who did what.'];
  const about = 'The root key is not listed: it is a file on each node.';
  return [heading('Keys', about, may('create-key') && (await createKey())), panel(null, await list('keys', {}, columns, { none }))];
}
