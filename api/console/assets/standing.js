// @ts-check
// A player's standing: what their page says of it, and the actions that change it.

import { may, path } from './api.js';
import { h, joined } from './dom.js';
import { count, money, number, time } from './format.js';
import { act, reasonField } from './parts/dialog.js';
import { playerPicker } from './parts/pickers.js';
import { who as keyName } from './parts/who.js';
import { commitLink, player, realm } from './realm.js';
import { button, facts, field, notice } from './ui.js';
import { voidMatches } from './void-matches.js';

/** @import {Content} from './parts/types.js' */
/** @typedef {{reason: string, since: string, until: string | null}} Sanction */
/** @typedef {{player: string, name: string | null}} Named */
/**
 * @typedef {object} Standing
 * @property {'open' | 'banned' | 'merged' | 'erased'} standing
 * @property {Sanction} [ban]
 * @property {{at: string, position: number, sender: string, reason: string}} [closed]
 * @property {string} [merged_into]
 */
/**
 * @typedef {object} Merged
 * @property {Record<string, number>} amounts
 * @property {number} copies
 * @property {number} bound
 * @property {number} held
 * @property {number[]} starter_deck_returned
 * @property {number[]} welcome_pack_returned
 * @property {string} created_at
 * @property {number} level
 * @property {number} snapshots_moved
 * @property {Sanction} [ban]
 * @property {Sanction} [freeze]
 */

const LENGTHS = [['', 'For good'], ['1h', '1 hour'], ['24h', '1 day'], ['168h', '7 days'], ['720h', '30 days'], ['8760h', '365 days']];

/** @param {Named} who */
const nameOf = (who) => who.name ?? who.player;

/** @param {Named} who */
const identified = (who) => [h('bdi', nameOf(who)), ' ', who.name && h('code', who.player)];

/** @param {Sanction} sanction */
const term = ({ until, reason }) => [until ? ['until ', time(until)] : 'for good', reason && [': ', h('bdi', reason)]];

/** @param {Named} who */
const ban = (who) => act({
  title: `Ban ${nameOf(who)}`, command: 'ban-player', confirm: 'Ban', danger: true, done: `${nameOf(who)} is banned.`,
  fields: [
    field('Length', 'duration', { options: LENGTHS }),
    field('Reason', 'reason', { rows: 2, required: true, maxlength: 1000, hint: 'It stays in the log, and the game may show it to the player.' }),
  ],
  body: ({ duration, reason }) => ({ player: who.player, reason, duration: duration || undefined }),
  review: ({ duration = '', reason }) => [
    h('p', 'This cancels what they have under way, refuses their play on every server, and takes them off the ladders. They keep their goods.'),
    facts(['Player', identified(who)], ['Length', LENGTHS.find(([value]) => value === duration)?.[1]], ['Reason', h('bdi', reason)]),
  ],
});

/** @param {Named} who */
export const unban = (who) => act({
  title: `Unban ${nameOf(who)}`, command: 'unban-player', confirm: 'Unban', done: `${nameOf(who)} is no longer banned.`,
  fields: [reasonField()],
  body: ({ reason }) => ({ player: who.player, reason }),
  review: ({ reason }) => [
    h('p', 'They can play again, and get their places on the ladders back.'),
    facts(['Player', identified(who)], ['Reason', h('bdi', reason)]),
  ],
});

/** @param {Merged} merged */
function whatMoves({ amounts, copies, bound, held }) {
  const cards = copies > 0 && h('span', count(copies, 'card'), ` (${number(bound)} bound, ${number(held)} held)`);
  const all = [...Object.entries(amounts).sort().map(([id, amount]) => money(id, amount)), cards].filter(Boolean);
  return all.length ? joined(all) : 'Nothing';
}

/** @param {Merged} merged */
function whatIsReturned({ starter_deck_returned: starter, welcome_pack_returned: welcome }) {
  return [
    starter.length > 0 && `A second starter deck (${count(starter.length, 'card')})`,
    welcome.length > 0 && `A second welcome pack (${count(welcome.length, 'card')})`,
  ].filter(Boolean).join('. ');
}

/** @param {Named} who */
const merge = (who) => act({
  title: `Merge ${nameOf(who)} into another id`, command: 'merge-player', confirm: 'Merge', danger: true, done: 'The two ids are merged.',
  fields: [playerPicker('New id', 'into', { required: true, hint: 'The id that the player goes on with.' }), reasonField()],
  body: ({ into, reason }) => ({ from: who.player, into, reason }),
  preview: true,
  review: ({ into, reason }, /** @type {Merged} */ merged) => [
    notice('warn', 'The old id is closed for good, and leaves the ladders. A merge cannot be undone.'),
    facts(
      ['Old id', identified(who)],
      ['New id', [player(into), ' ', h('code', into)]],
      ['Moves', whatMoves(merged)],
      ['Does not move', whatIsReturned(merged)],
      ['Snapshots', merged.snapshots_moved > 0 && number(merged.snapshots_moved)],
      ['Level afterwards', number(merged.level)],
      ['Account since', time(merged.created_at)],
      ['Banned', merged.ban && term(merged.ban)],
      ['Frozen', merged.freeze && term(merged.freeze)],
      ['Reason', h('bdi', reason)]),
  ],
});

/**
 * The buttons of a player's page. A closed account's matches can still be voided.
 * @param {Named & Standing} who
 * @returns {Content}
 */
export const standingActions = (who) => [
  who.standing === 'open' && may('ban-player') && button('Ban', () => ban(who)),
  who.standing === 'banned' && may('unban-player') && button('Unban', () => unban(who)),
  realm.rules.matches && may('void-match') && may('start-job') && button('Void matches', () => voidMatches(who)),
  !who.closed && may('merge-player') && button('Merge', () => merge(who)),
];

/**
 * What a player's page says of a ban, of the account's closing, and of the ids that were merged into it.
 * @param {Named & Standing} who
 * @param {string} [asOf]
 * @returns {Promise<Content>}
 */
export async function standingNotices(who, asOf) {
  const { ban: banned, closed, merged_into: heir } = who;
  /** @type {{items: {from: string, into: string, at: string}[], next_cursor: string | null}} */
  const merges = await realm.api.read(path`players/${who.player}/merges`, { limit: 10 });
  const gained = merges.items.filter(({ into, at }) => into === who.player && (!asOf || Date.parse(at) <= Date.parse(asOf)));
  return [
    banned && notice('warn', h('strong', 'Banned'), ' since ', time(banned.since), ', ', term(banned)),
    closed && notice('warn', h('strong', heir ? 'Merged' : 'Erased'), heir && [' into ', player(heir)], ' on ', time(closed.at),
      ' by ', keyName(closed.sender), ' (', commitLink(closed.position), '): ', h('bdi', closed.reason)),
    gained.length > 0 && notice('', h('strong', 'Earlier ids: '),
      joined(gained.map(({ from, at }) => h('span', player(from, null), ', merged on ', time(at))), '; '), merges.next_cursor && ', and more'),
  ];
}
