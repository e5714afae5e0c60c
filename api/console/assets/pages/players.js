// @ts-check
// Lists of players: all of them, the frozen, and the flagged.

import { may, queryOf } from '../api.js';
import { release } from '../corrections.js';
import { fill, h, joined } from '../dom.js';
import { amountOf, count, duration, stars, time } from '../format.js';
import { list } from '../parts/list.js';
import { who, whoDid } from '../parts/who.js';
import { link, player, realm, reference } from '../realm.js';
import { badge, button, failure, field, filters, heading, panel, table } from '../ui.js';

/** @import {Flag, Found, FreezeRecord, Listing} from 'starledger' */
/** @import {Column, Content, Page} from '../parts/types.js' */

const FOUND = 50;
const SHOWN_CURRENCIES = 4;
const TYPING_MS = 120;

function playerColumns() {
  const currencies = [...realm.currencies.values()].filter(({ retired }) => !retired).slice(0, SHOWN_CURRENCIES);
  /** @type {Column<Listing>[]} */
  const columns = [
    ['Player', (p) => [player(p.player, p.name), ' ', p.frozen && badge('Frozen', 'info'), p.banned && badge('Banned', 'bad'), p.name && h('small', h('code', p.player))], 'text'],
    ['Registered', (p) => time(p.registered_at), 'optional'],
  ];
  for (const [i, { id, name }] of currencies.entries()) {
    /** @param {Listing} p */
    const held = (p) => (id === 'stars' ? stars(p.stars) : amountOf(id, Object.hasOwn(p.balances, id) ? p.balances[id] : 0));
    columns.push([name, held, i ? 'number optional' : 'number']);
  }
  return columns;
}

/**
 * @param {string} q
 * @returns {Promise<Content>}
 */
async function results(q) {
  if (!q) {
    const none = ['No players yet', 'A game server adds them with register-player or player-joined.'];
    return list('players', {}, playerColumns(), { compact: true, none });
  }
  /** @type {Found} */
  const { items, more } = await realm.api.read('player-search', { q, limit: FOUND });
  const none = ['Nobody found', `No id starts with “${q}”, and no name has those words.`];
  return [
    table(playerColumns(), items, { compact: true, none }),
    more ? h('small', 'There may be more. Type more letters to find them.') : h('span.unseen', count(items.length, 'player')),
  ];
}

/** @param {Page} page */
export async function players({ query, signal }) {
  const shown = panel(null, await results(query.q?.trim()));
  const status = h('span.unseen', { role: 'status' });
  const finder = field('Name or id', 'q', { type: 'search', value: query.q, maxlength: 100, autofocus: true, placeholder: 'Any word of a name' });
  const typed = () => finder.control.value.trim();
  const follow = async () => {
    const q = typed();
    const found = await results(q).catch(failure);
    if (signal.aborted || q !== typed()) return;
    history.replaceState(history.state, '', location.pathname + queryOf({ q }));
    fill(shown, found);
    status.textContent = shown.lastChild.textContent.slice(0, 100);
  };
  let waiting = 0;
  finder.addEventListener('input', () => {
    clearTimeout(waiting);
    waiting = setTimeout(follow, TYPING_MS);
  });
  return [heading('Players'), filters('Find', [finder]), status, shown];
}

/**
 * Who ordered a freeze or a release: a member of staff in the game, or else whoever holds the key.
 * @param {{staff: string | null, server: string, position: number}} order
 * @returns {Content}
 */
export function orderedBy({ staff, server, position }) {
  const place = server !== 'console' && [' on ', h('bdi', server)];
  return [staff ? player(staff) : whoDid(position, ({ sender }) => who(sender)), place];
}

export async function frozen() {
  /** @type {Column<FreezeRecord>[]} */
  const columns = [
    ['Player', (f) => player(f.player, f.name)],
    ['Since', (f) => [time(f.since), h('small', `${duration(f.seconds)} ago`)]],
    ['Until', (f) => time(f.until) ?? 'No end'],
    ['By', orderedBy],
    ['Reason', (f) => f.reason && h('bdi', f.reason), 'text'],
    ['Quits', (f) => f.quits, 'number'],
    may('unfreeze') && ['', (f) => button('Release', () => release(f), 'small'), 'number'],
  ];
  const none = ['Nobody is frozen', 'Staff freeze a player in the game, or from the player’s page.'];
  return [
    heading('Frozen players', `They cannot ${realm.rules.duels ? 'duel, play matches' : 'play'}, trade or buy on any server until they are released.`),
    panel(null, await list('freezes', {}, columns, { none })),
  ];
}

/** @type {Column<Flag>[]} */
const FLAG_COLUMNS = [
  ['When', (f) => time(f.at)],
  ['Ladder', (f) => link('ladders', f.ladder, { ladder: f.ladder })],
  ['Players', (f) => joined(f.players.map((id) => player(id)), ' and '), 'text'],
  ['In a row', (f) => f.streak, 'number'],
  ['Address hash', (f) => f.address && h('code', { title: f.address }, f.address.slice(0, 12))],
  ['Match', (f) => reference(f.match)],
];

export const flags = async () => [
  heading('Flags', 'Pairs who played each other several times in a row from one address. A flag blocks nothing.'),
  panel(null, await list('flags', {}, FLAG_COLUMNS, { none: ['No flags', 'A ladder raises one after as many matches as its same_ip_streak says.'] })),
];
