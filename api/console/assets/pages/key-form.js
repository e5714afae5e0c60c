// @ts-check
// The dialog that creates a key.

import { may } from '../api.js';
import { parseAmount } from '../decimals.js';
import { fill, h, joined } from '../dom.js';
import { count, endOfMinute, money, time } from '../format.js';
import { act } from '../parts/dialog.js';
import { realm } from '../realm.js';
import { button, facts, field, notice } from '../ui.js';

/** @import {Content, Values} from '../parts/types.js' */
/** @typedef {{permissions?: string[], expires_at?: string, daily_cap?: Record<string, number>, server?: string}} Scope */
/** @typedef {{role: string, permissions: string[], extras?: string[]}} Role */

/** @type {Record<string, string>} */
const ABOUT = {
  server: 'Server: play commands, reads and player tokens',
  support: 'Support: reads, and corrections up to a daily cap',
  moderator: 'Moderator: reads, freezes, bans and voids',
  designer: 'Designer: reads, and rule sets',
  auditor: 'Auditor: reads and the log, no commands',
  admin: 'Admin: everything in this realm',
};

/** The roles that the ledger gives a cap if the form has none. */
const ALWAYS_CAPPED = ['support', 'moderator'];

/** @type {(amounts: Record<string, number>) => Content} */
export function capOf(amounts) {
  const some = Object.entries(amounts).filter(([, amount]) => amount > 0);
  return some.length ? joined(some.map(([id, amount]) => (id === 'cards' ? count(amount, 'card') : money(id, amount)))) : 'nothing';
}

const cappable = () => [
  ...[...realm.currencies.values()].filter(({ retired }) => !retired),
  ...(realm.cards.size ? [{ id: 'cards', name: 'Cards', decimals: 0 }] : []),
];

/** @type {(values: Values) => Scope['daily_cap']} */
function capIn(values) {
  const typed = cappable().filter(({ id }) => values[`cap.${id}`]?.trim());
  return typed.length ? Object.fromEntries(typed.map((asset) => [asset.id, parseAmount(values[`cap.${asset.id}`] ?? '', asset)])) : undefined;
}

/**
 * What a role's form has a box for. The permissions that stand for others are worked out from those.
 * @param {Role} role
 */
const choicesOf = ({ permissions, extras = [] }) => [...permissions.filter((name) => name !== 'play'), ...extras];

/** @type {(role: Role, values: Values) => string[] | undefined} */
function permissionsIn(role, values) {
  const ticked = choicesOf(role).filter((name) => values[`may.${name}`]);
  if (!ticked.length) throw new Error('tick at least one permission');
  if (role.permissions.some((name) => name !== 'play' && !ticked.includes(name))) return ticked;
  const extras = ticked.filter((name) => role.extras?.includes(name));
  return extras.length ? ['read', 'play', 'create-token', ...extras] : undefined;
}

/** @type {(role: Role) => Content} */
const fieldsOf = (role) => [
  role.role === 'server' && field('Game server', 'server', { maxlength: 64, hint: 'Optional. The key can then name no other server.' }),
  h('details', h('summary', 'Permissions'), choicesOf(role).map((name) =>
    field(name, `may.${name}`, { type: 'checkbox', value: role.permissions.includes(name) && may(name), disabled: !may(name) }))),
  h('details', { open: ALWAYS_CAPPED.includes(role.role) }, h('summary', 'Daily cap'),
    h('div.stack', h('small', 'Once one is filled in, what is left empty cannot be moved at all.'),
      cappable().map(({ id, name }) => field(name, `cap.${id}`, { inputmode: 'decimal' })))),
];

/** @type {(role: string, scope: Scope) => Content[]} */
const scopeFacts = (role, { permissions, expires_at: expiry, daily_cap: cap, server }) => [
  ['Role', ABOUT[role] ?? role],
  ['Permissions', permissions?.join(', ') ?? 'All of the role’s'],
  ['Game server', server && h('bdi', server)],
  ['Daily cap', cap ? capOf(cap) : ALWAYS_CAPPED.includes(role) ? 'The default, which is shown next' : 'None'],
  ['Expires', expiry ? time(expiry) : 'Never'],
];

/** @param {Role[]} roles */
function open(roles) {
  /** @type {(id: string | undefined) => Role} */
  const roleOf = (id) => /** @type {Role} */ (roles.find(({ role }) => role === id));
  const ofRole = h('div.stack', fieldsOf(roleOf('server')));
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => fill(ofRole, fieldsOf(roleOf(target.value)));
  act({
    title: 'Create a key', command: 'create-key', confirm: 'Create the key',
    fields: [
      field('Name', 'name', { required: true, maxlength: 100, hint: 'Who or what it is for.' }),
      field('Role', 'role', { options: Object.entries(ABOUT), onchange }),
      field('Expires', 'expires_at', { type: 'datetime-local', hint: 'Optional, in the realm’s time.' }),
      ofRole,
    ],
    body: (values) => ({
      name: values.name, role: roleOf(values.role).role, permissions: permissionsIn(roleOf(values.role), values), daily_cap: capIn(values),
      expires_at: values.expires_at ? endOfMinute(values.expires_at) : undefined, server: values.server?.trim() || undefined,
    }),
    review: (body) => facts(['Name', h('bdi', body.name)], ...scopeFacts(body.role, body)),
    result: ({ result }) => [
      notice('warn', 'Copy the key now. The console does not show it again.'), h('pre', result.key),
      result.daily_cap && facts(['Daily cap', capOf(result.daily_cap)]),
    ],
  });
}

/** Returns the button that opens the dialog. */
export async function createKey() {
  const { items } = await realm.api.read('roles');
  return button('Create a key', () => open(items), 'primary');
}
