import { mayEnter, path } from '../api.js';
import { h } from '../dom.js';
import { count, endOfMinute, time } from '../format.js';
import { list } from '../parts/list.js';
import { link, player, realm } from '../realm.js';
import { empty, facts, failure, field, filters, notice, panel, table, tabs } from '../ui.js';
import { publicHeading } from './rules.js';

const PAGE_SIZE = 50;

const settingsOf = (id) => realm.rules.ladders?.find((one) => one.id === id);

const columnsFor = ({ rated, ladder }) => [
  ['Rank', (s) => h('b', s.rank)], ['Player', (s) => player(s.player, s.name)],
  rated && ['Rating', (s) => [Math.round(s.rating), ' ', h('span.muted.optional', `± ${Math.round(s.deviation)}`)], 'number'],
  ['Wins', (s) => s.wins, 'number'], ['Losses', (s) => s.losses, 'number'],
  settingsOf(ladder)?.rate_draws && ['Draws', (s) => s.draws ?? 0, 'number'], ['Last win', (s) => time(s.last_win_at), 'number optional'],
];

function whatCounts(id) {
  const ladder = settingsOf(id);
  return ladder && panel('What counts now', facts(
    ['Order', ladder.rating === 'glicko2' ? 'By Glicko-2 rating. A forfeit always counts.' : 'Most wins, then fewest losses, then the earlier last win'],
    ['A match needs', [count(ladder.min_turns, 'turn'), count(ladder.min_seconds, 'second'), ladder.require_replay && 'a replay'].filter((need) => need && !need.startsWith('0 ')).join(', ')],
    ['To be ranked', ladder.min_matches > 1 && `${count(ladder.min_matches, 'counted match', 'counted matches')} in the season`],
    ['Draws', ladder.rate_draws && 'Count as half a win'],
    ['Idle players', ladder.idle_period && `Their deviation grows for each ${ladder.idle_period} without a match`],
    ['Between one pair', ladder.pair_wins_per_day !== undefined && `At most ${count(ladder.pair_wins_per_day, 'win')} a day`],
    ['Challenges', ladder.queue_only && 'Do not count; only matches from the queue do']));
}

async function place(id, season, who) {
  const near = await realm.api.read(path`ladders/${id}/players/${who}`, { season });
  if (near.provisional) {
    const { wins, losses, draws = 0 } = near.provisional;
    return empty('Not ranked yet', `This player has ${wins + losses + draws} of the ${near.min_matches} counted matches that a rank needs.`);
  }
  return table(columnsFor(near), near.items, {
    compact: true, marked: (s) => s.rank === near.rank, none: ['Not on this ladder', `No player with the id “${who}” has a counted match in this season.`],
  });
}

export async function ladders({ query }) {
  const top = publicHeading('Ladders');
  const { items } = await realm.api.read('ladders');
  if (!items.length) return [top, panel(null, empty('This game has no ladders'))];
  const { ladder: id, seasons } = items.find(({ ladder }) => ladder === query.ladder) ?? items[0];
  const params = { season: query.season ?? seasons[0], as_of: mayEnter(realm.id) && endOfMinute(query.as_of), limit: PAGE_SIZE };
  const first = await realm.api.read(path`ladders/${id}`, params);
  const who = query.player?.trim();
  return [
    top,
    tabs('Ladders', {}, 'ladder', id, items.map(({ ladder, retired }) => [ladder, retired ? `${ladder} (retired)` : ladder])),
    filters('Show', [
      field('Season', 'season', { value: first.season, options: [...new Set([...seasons, first.season])].map((season) => [season, season]) }),
      field('Around a player’s id', 'player', { value: who, maxlength: 64 }),
      mayEnter(realm.id) && field('As of', 'as_of', { type: 'datetime-local', value: query.as_of }),
    ], { ladder: id }),
    params.as_of && notice('warn', h('strong', 'The past. '), 'The season’s table is as of the end of ', time(params.as_of), '. ', link('ladders', 'Back to the present', { ladder: id })),
    who && panel(`Around ${who}${params.as_of ? ', now' : ''}`, await place(id, first.season, who).catch(failure)),
    panel([`Season ${first.season}`, h('small', count(first.players, 'player'), first.ends_at && [' · until ', time(first.ends_at)])],
      await list(path`ladders/${id}`, params, columnsFor(first), { first, compact: true, none: ['Nobody is ranked yet', first.min_matches > 1 ? `A rank needs ${first.min_matches} counted matches.` : 'The first counted match of the season starts the ladder.'] })),
    whatCounts(id),
  ];
}
