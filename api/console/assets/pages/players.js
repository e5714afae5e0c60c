// Lists of players: all of them, the frozen, and the flagged.

import { isAdmin } from '../api.js';
import { release } from '../corrections.js';
import { h, joined } from '../dom.js';
import { amountOf, duration, stars, time } from '../format.js';
import { list } from '../parts/list.js';
import { link, player, realm, reference } from '../realm.js';
import { badge, button, field, filters, heading, panel, table } from '../ui.js';

const FOUND = 50;
const SHOWN_CURRENCIES = 4;

export async function players({ query }) {
  const q = query.q?.trim();
  const columns = [
    ['Player', (p) => [player(p.player, p.name), ' ', p.frozen && badge('Frozen', 'info')]],
    ['Id', (p) => h('code', p.player)],
    ['Registered', (p) => time(p.registered_at), 'optional'],
    ...[...realm.currencies.values()].filter(({ retired }) => !retired).slice(0, SHOWN_CURRENCIES).map(({ id, name }, i) =>
      [name, (p) => (id === 'stars' ? stars(p.stars) : amountOf(id, Object.hasOwn(p.balances, id) ? p.balances[id] : 0)), i ? 'number optional' : 'number']),
  ];
  const found = q && (await realm.api.read('player-search', { q, limit: FOUND }));
  return [
    heading('Players'),
    filters('Find', [field('Id or name', 'q', { type: 'search', value: q, maxlength: 100, autofocus: true, placeholder: 'The first letters are enough' })]),
    panel(null, found
      ? [table(columns, found.items, { compact: true, none: ['Nobody found', `No id or name starts with “${q}”. Capitals count in an id, and not in a name.`] }),
        found.more && h('small', `These are the first ${FOUND}. Type more letters to find the others.`)]
      : await list('players', {}, columns, { compact: true, none: ['No players yet', 'A game server adds them with register-player or player-joined.'] })),
  ];
}

export const frozenBy = ({ staff, server }) => (staff ? [player(staff), h('small', `on ${server}`)] : 'The console');

export const frozen = async () => [
  heading('Frozen players', `They cannot ${realm.rules.duels ? 'duel, play matches' : 'play'}, trade or buy on any server until they are released.`),
  panel(null, await list('freezes', {}, [
    ['Player', (f) => player(f.player, f.name)],
    ['Since', (f) => [time(f.since), h('small', `${duration(f.seconds)} ago`)]],
    ['Until', (f) => time(f.until) ?? 'No end'],
    ['By', frozenBy],
    ['Reason', (f) => f.reason && h('bdi', f.reason), 'text'],
    ['Quits', (f) => f.quits, 'number'],
    isAdmin() && ['', (f) => button('Release', () => release(f), 'small'), 'number'],
  ], { none: ['Nobody is frozen', 'Staff freeze a player in the game, and admins from the player’s page.'] })),
];

export const flags = async () => [
  heading('Flags', 'Pairs who played each other several times in a row from one address. A flag blocks nothing.'),
  panel(null, await list('flags', {}, [
    ['When', (f) => time(f.at)],
    ['Ladder', (f) => link('ladders', f.ladder, { ladder: f.ladder })],
    ['Players', (f) => joined(f.players.map((id) => player(id)), ' and '), 'text'],
    ['In a row', (f) => f.streak, 'number'],
    ['Address hash', (f) => h('code', { title: f.address }, f.address.slice(0, 12))],
    ['Match', (f) => reference(f.match)],
  ], { none: ['No flags', 'A ladder raises one after as many matches as its same_ip_streak says.'] })),
];
