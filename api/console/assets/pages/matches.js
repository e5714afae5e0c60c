// @ts-check
// Matches between players, and what became of their stakes.

import { may, path } from '../api.js';
import { cancelMatch, movesTable } from '../corrections.js';
import { h, joined } from '../dom.js';
import { duration, exactTime, goods, matchFormat, signed, stars, time, words } from '../format.js';
import { movesOf } from '../live.js';
import { list } from '../parts/list.js';
import { whoAndWhy } from '../parts/who.js';
import { card, commitLink, link, player, realm, reference } from '../realm.js';
import { button, facts, heading, panel, table, tag } from '../ui.js';
import { top, versionLink, voidButton, voidNote } from './plays.js';

/** @import {LogEntry, Match, MatchDetail, RoundSummary, SideResult} from 'starledger' */
/** @import {Column, Content, Page} from '../parts/types.js' */

/** @type {Record<string, string>} */
const CANCELLED = {
  admin: 'by staff', arena: 'as its arena closed', freeze: 'by a freeze', expiry: 'as it ran out of time', draws: 'after too many draws',
  shutdown: 'as its server ended', aborted: 'by its server', ban: 'by a ban', closed: 'as an account was closed',
  restore: 'as the log was restored',
};

/**
 * How a match ended, unless it was played out.
 * @param {Match} m
 */
export function endingOf({ summary }) {
  if (!summary || summary.ending === 'played') return undefined;
  return summary.cause ? CANCELLED[summary.cause] ?? `(${summary.cause})` : `by ${summary.ending}`;
}

/**
 * A game may report only who won.
 * @param {Match} m
 */
export const hasRounds = ({ summary }) => Boolean(summary?.sides.some(({ rounds }) => rounds > 0));

/**
 * @param {Match} m
 * @returns {Content}
 */
export function wagerOf({ stakes, status, winner }) {
  if (!stakes) return null;
  const staked = stakes.stars ? [stars(stakes.stars), ' each'] : goods({ cards: stakes.cards });
  return [staked, status !== 'playing' && !winner && h('small', 'The stakes went back')];
}

/** @type {Column<Match>[]} */
const MATCH_COLUMNS = [
  ['Started', (m) => time(m.started_at)],
  ['Status', (m) => voidNote(m.void) || [tag(m.status), endingOf(m) && h('small', endingOf(m), m.reason && [': ', h('bdi', m.reason)])]],
  ['Players', (m) => [joined(m.players.map((id) => player(id)), ' against '), h('small', matchFormat(m))], 'text'],
  ['Winner', (m) => m.winner && player(m.winner)],
  ['Wager', wagerOf],
  ['Match', (m) => reference(m.match)],
];

export const matches = async () => [
  heading('Matches', 'Between two players, the last to start first.'),
  panel(null, await list('matches', {}, MATCH_COLUMNS, { none: ['No matches yet', 'They start from a challenge, or from the game’s own queue.'] })),
];

/**
 * The commit that ended a match. The search looks only at the commits of that instant.
 * @param {Match} m
 * @returns {Promise<LogEntry | undefined>}
 */
async function endOf({ match, ended_at: from }) {
  if (!from) return undefined;
  const to = new Date(Date.parse(from) + 1).toISOString();
  return (await realm.api.read('commits', { id: match, type: 'MatchEnded', from, to })).items[0];
}

/**
 * @param {Match} m
 * @param {LogEntry | undefined} end
 */
function wagerPanel({ stakes, players, winner, status }, end) {
  if (!stakes) return null;
  /** @param {string} id */
  const fateOf = (id) => {
    if (status === 'playing') return 'In escrow';
    if (!winner) return 'Went back';
    return id === winner ? 'Won the wager' : 'Lost the wager';
  };
  /** @type {Column<string>[]} */
  const columns = [
    ['Player', (id) => player(id)],
    ['Staked', (id) => (stakes.cards ? card(stakes.cards[players.indexOf(id)]) : stars(stakes.stars))],
    ['Then', fateOf],
  ];
  return panel(['Wager', stakes.draw && h('span', 'Drawn in ', reference(stakes.draw))], table(columns, players, { compact: true }),
    end && [h('h3', 'What moved at its end'), movesTable(movesOf(end).filter(({ from }) => from.startsWith('@')))]);
}

/** @param {Match} m */
function sidesPanel(m) {
  if (!m.summary) return null;
  const { sides } = m.summary;
  /** @param {keyof SideResult} key */
  const has = (key) => sides.some((side) => side[key]);
  /** @type {Column<SideResult>[]} */
  const figures = [
    has('rounds') && ['Rounds', (side) => side.rounds, 'number'],
    has('pops') && ['Pops', (side) => side.pops, 'number'],
    has('best_ms') && ['Best ms', (side) => side.best_ms, 'number'],
    has('rating') && ['Rating', ({ rating = 0, rating_change: by = 0 }) => [Math.round(rating), ' ', signed(Math.round(by))], 'number'],
  ];
  /** @type {Column<SideResult>} */
  const name = ['Player', (side) => player(side.player)];
  return figures.some(Boolean) && panel('Sides', table([name, ...figures], sides, { compact: true }));
}

/** @type {Column<RoundSummary>[]} */
const ROUND_COLUMNS = [['Round', (a) => a.round], ['Winner', (a) => (a.winner ? player(a.winner) : 'A draw')], ['Reported', (a) => time(a.at), 'number']];

/** @param {Match} m */
function ladderOf({ counted, summary, not_counted_because: why }) {
  if (!counted) return why && `Not counted: ${words(why).toLowerCase()}`;
  const { ladder, season } = summary ?? {};
  return ['Counts for ', link('ladders', `${ladder}, season ${season}`, { ladder, season })];
}

/** @param {Page} page */
export async function match({ id }) {
  /** @type {MatchDetail} */
  const m = await realm.api.read(path`matches/${id}`);
  const end = await endOf(m);
  return [
    top('match', m.match, m.void, m.status === 'finished' && voidButton('match', m.match),
      m.status === 'playing' && may('cancel-match') && button('Cancel the match', () => cancelMatch(m.match))),
    h('div.columns.top',
      panel('Match', facts(
        ['Players', joined(m.players.map((one) => player(one)), ' against ')], ['Status', tag(m.status), ' ', endingOf(m)],
        ['Winner', m.winner && player(m.winner)],
        end && ['Ended in', [commitLink(end.position), ` (${words(end.command).toLowerCase()}) by `, whoAndWhy(end)]],
        ['Ladder', ladderOf(m)], ['Mode', matchFormat(m)], ['Server', m.server && link('log', h('bdi', m.server), { server: m.server })],
        ['Arena', m.arena], ['Started', exactTime(m.started_at)], ['Lasted', m.summary && duration(m.summary.seconds)],
        ['Replay', m.replay && h('code', m.replay)], versionLink(m.rules))),
      h('div.stack', wagerPanel(m, end), sidesPanel(m),
        panel('Rounds', table(ROUND_COLUMNS, m.attempts, { compact: true, none: ['No round was reported'] })))),
  ];
}
