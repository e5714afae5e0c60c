// Arenas and keys.

import { act } from '../parts/dialog.js';
import { isAdmin, session } from '../api.js';
import { h } from '../dom.js';
import { time, words } from '../format.js';
import { list } from '../parts/list.js';
import { link, realm } from '../realm.js';
import { badge, button, facts, field, heading, notice, panel, table } from '../ui.js';

const spawn = (value) => (value === undefined || value === null ? h('span.muted', 'Not set') : h('code', JSON.stringify(value)));

const switchArena = ({ arena, enabled, load }) => act({
  title: `${enabled ? 'Disable' : 'Enable'} ${arena}`, command: 'set-arena', confirm: enabled ? 'Disable' : 'Enable', danger: enabled,
  done: `${arena} is ${enabled ? 'disabled' : 'enabled'}.`, body: () => ({ arena, enabled: !enabled }),
  review: () => h('p', enabled ? `This cancels the matches and training that it hosts: ${load} when this page was loaded.` : 'It takes matches once it has both spawns.'),
});

export async function arenas() {
  const { items } = await realm.api.read('arenas', { limit: 1000 });
  return [
    heading('Arenas', 'A match takes the least loaded arena that is enabled and has both spawns.'),
    panel(null, table([
      ['Arena', (a) => h('b', h('bdi', a.arena))],
      ['State', (a) => (a.ready ? badge('Ready', 'good') : a.enabled ? badge('Lacks a spawn', 'warn') : badge('Disabled'))],
      ['Matches', (a) => a.matches, 'number'], ['Training', (a) => a.training, 'number'],
      realm.rules.matches?.hold_arena && ['Held', (a) => a.held ?? 0, 'number'],
      ['Spawn A', (a) => spawn(a.spawn_a), 'text'], ['Spawn B', (a) => spawn(a.spawn_b), 'text'],
      isAdmin() && ['', (a) => button(a.enabled ? 'Disable' : 'Enable', () => switchArena(a), 'small'), 'number'],
    ], items, { none: ['No arenas', 'An admin adds one, with its two spawns, by the command set-arena.'] })),
  ];
}

const roles = {
  server: 'Server: play commands, reads and the feed',
  auditor: 'Auditor: reads and the log, no commands',
  admin: 'Admin: everything in this realm',
};

const createKey = () => act({
  title: 'Create a key', command: 'create-key', confirm: 'Create the key',
  fields: [field('Name', 'name', { required: true, maxlength: 100, hint: 'Who or what it is for.' }), field('Role', 'role', { options: Object.entries(roles) })],
  body: ({ name, role }) => ({ name, role }),
  review: ({ name, role }) => facts(['Name', h('bdi', name)], ['Role', roles[role]]),
  result: ({ result }) => [notice('warn', 'Copy the key now. The console does not show it again.'), h('pre', result.key)],
});

const revokeKey = (key) => act({
  title: `Revoke ${key.name}`, command: 'revoke-key', confirm: 'Revoke the key', danger: true, done: 'The key is revoked.',
  body: () => ({ id: key.id }),
  review: () => [
    h('p', 'It stops working at once, on every node, and whoever signed in with it is signed out. This cannot be undone.'),
    key.id === session.sender && notice('warn', 'This is the key that you are signed in with.'),
  ],
});

export const keys = async () => [
  heading('Keys', 'The root key is not listed: it is a file on each node.', isAdmin() && button('Create a key', createKey, 'primary')),
  panel(null, await list('keys', {}, [
    ['Name', (k) => [h('b', h('bdi', k.name)), ' ', k.id === session.sender && badge('You', 'info')]],
    ['Role', (k) => words(k.role)],
    ['Id', (k) => link('log', h('code', k.id), { sender: k.id })],
    ['Created', (k) => [time(k.created_at), h('small', `by ${k.created_by}`)]],
    ['State', (k) => (k.revoked_at ? [badge('Revoked'), h('small', time(k.revoked_at))] : badge('Active', 'good'))],
    isAdmin() && ['', (k) => !k.revoked_at && button('Revoke', () => revokeKey(k), 'small'), 'number'],
  ], { none: ['No keys yet', 'Give each game server, admin and auditor a key of their own, so that the log says who did what.'] })),
];

/** Returns a function that shows who a sender is. Beyond the newest 1,000 keys, it shows the id alone. */
export async function senders() {
  const { items } = await realm.api.read('keys', { limit: 1000 }).catch(() => ({ items: [] }));
  const names = new Map([['root', 'The root key'], ['ledger', 'The ledger'], ...items.map((key) => [key.id, key.name])]);
  return (id) => h('bdi', { title: id }, names.get(id) ?? id);
}
