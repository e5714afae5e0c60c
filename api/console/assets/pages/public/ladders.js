// @ts-check
// One season of a ladder, and a player's place on it.

import { mayEnter, path } from '../../api.js';
import { h, joined } from '../../dom.js';
import { endOfMinute, explain, zonedTime } from '../../format.js';
import { combobox, MAX_SUGGESTED } from '../../parts/combobox.js';
import { list } from '../../parts/list.js';
import { link, player, realm } from '../../realm.js';
import { rich, t } from '../../texts.js';
import { empty, field, notice, panel, table, tabs } from '../../ui.js';
import { prizes, whatCounts } from './ladder-rules.js';
import { choices, notFound, pickerTexts, publicHeading } from './shared.js';
import { terms } from './terms.js';
import { readCalendar, stateOf } from './times.js';

/** @import {FoundStandings, LadderList, LadderPage, Neighbourhood, RealmCalendar, Standing} from 'starledger' */
/** @import {Column, Content, Failure, Page, Values} from '../../parts/types.js' */

const PAGE_SIZE = 50;

/** @param {string} id */
const settingsOf = (id) => realm.rules.ladders?.find((one) => one.id === id);

/**
 * @param {LadderPage} board
 * @param {(standing: Standing) => Content} name
 * @returns {Column<Standing>[]}
 */
const columnsFor = ({ rated, ladder }, name = (standing) => player(standing.player, standing.name)) => [
  [t('ladders.place'), ({ rank }) => h('b', rank)],
  [t('ladders.player'), name],
  rated && [t('term.rating'), ({ rating = 0, deviation = 0 }) =>
    [Math.round(rating), ' ', h('span.muted.optional', `± ${Math.round(deviation)}`)], 'number'],
  [t('ladders.wins'), ({ wins }) => wins, 'number'],
  [t('ladders.losses'), ({ losses }) => losses, 'number'],
  settingsOf(ladder)?.rate_draws && [t('ladders.draws'), ({ draws = 0 }) => draws, 'number'],
  [t('ladders.lastWin'), ({ last_win_at: at }) => zonedTime(at), 'number optional'],
];

/**
 * @param {LadderPage} board
 * @param {string} q
 * @returns {Promise<FoundStandings>}
 */
const search = ({ ladder, season }, q) => realm.api.read(path`ladders/${ladder}/search`, { season, q, limit: MAX_SUGGESTED });

/**
 * Returns the place of the player with an id, or nothing if they have no counted match.
 * @param {LadderPage} board
 * @param {string} id
 * @returns {Promise<Neighbourhood | undefined>}
 */
async function placeOf({ ladder, season }, id) {
  // In a path, dots alone would name a folder.
  if (/^\.+$/.test(id)) return undefined;
  try {
    /** @type {Neighbourhood} */
    const near = await realm.api.read(path`ladders/${ladder}/players/${id}`, { season });
    return near.rank || near.provisional ? near : undefined;
  } catch (error) {
    // A name need not have the form of an id.
    if (/** @type {Failure} */ (error).status === 400) return undefined;
    throw error;
  }
}

/**
 * Links to the other ladders on which a player is found in the same season.
 * @param {LadderPage} board
 * @param {Values} query
 * @param {string} wanted
 * @returns {Promise<Content>}
 */
async function otherLadders(board, query, wanted) {
  const others = (realm.rules.ladders ?? []).filter(({ id }) => id !== board.ladder).map(({ id }) => ({ ...board, ladder: id }));
  const found = await Promise.all(others.map(async (other) => (await placeOf(other, wanted)) ?? (await search(other, wanted)).items[0]));
  const links = others.filter((_, i) => found[i]).map(({ ladder }) => link('ladders', ladder, { ...query, ladder }));
  return links.length > 0 && notice('info', rich('ladders.elsewhere', { ladders: h('span', joined(links)) }));
}

/**
 * Finds a player by id, or else by name. Several players of the name are offered as a choice.
 * @param {LadderPage} board
 * @param {Values} query
 * @param {string} wanted
 * @returns {Promise<{name: string, content: Content}>}
 */
async function findPlace(board, query, wanted) {
  let near = await placeOf(board, wanted);
  if (!near) {
    const { items, more } = await search(board, wanted);
    if (items.length > 1) {
      const columns = columnsFor(board, ({ player: id, name }) => link('ladders', h('bdi', name ?? id), { ...query, player: id }));
      return { name: wanted, content: [h('p', t(more ? 'ladders.many' : 'ladders.several')), table(columns, items, { compact: true })] };
    }
    near = items[0] && (await placeOf(board, items[0].player));
  }
  if (!near) {
    const missing = empty(t('ladders.notOn'), t('ladders.nobodyCalled', { name: wanted }));
    return { name: wanted, content: [missing, await otherLadders(board, query, wanted)] };
  }
  const { provisional, rank, items, min_matches: needed } = near;
  if (provisional) {
    const played = provisional.wins + provisional.losses + (provisional.draws ?? 0);
    return { name: provisional.name ?? wanted, content: empty(t('ladders.unranked'), t('ladders.provisional', { played, needed })) };
  }
  /** @type {(standing: Standing) => boolean} */
  const marked = (standing) => standing.rank === rank;
  const own = items.find(marked);
  return { name: own?.name ?? own?.player ?? wanted, content: table(columnsFor(board), items, { compact: true, marked }) };
}

/**
 * @param {LadderPage} board
 * @param {string[]} seasons
 * @param {Values} query
 * @param {string} [name] That of the player who is shown.
 */
function controls(board, seasons, query, name) {
  /** @param {string} typed */
  const suggest = async (typed) => {
    const { items } = typed ? await search(board, typed).catch((error) => Promise.reject(new Error(explain(error)))) : { items: [] };
    return items.map(({ player: id, name: called, rank }) => ({ value: id, label: called ?? id, note: t('ladders.atPlace', { rank }) }));
  };
  const shown = choices('ladders', (values) => ({ ladder: board.ladder, ...values }),
    field(t('ladders.season'), 'season', { value: board.season, options: [...new Set([...seasons, board.season])].map((id) => [id, id]) }),
    combobox(t('ladders.yourName'), 'player', {
      value: query.player, shown: (id) => name ?? id, free: true, suggest, texts: pickerTexts(), onpick: () => shown.requestSubmit(),
    }),
    mayEnter(realm.id) && field(t('ladders.asOf'), 'as_of', { type: 'datetime-local', value: query.as_of }),
    h('button', t('ladders.show')));
  return shown;
}

/**
 * @param {LadderPage} board
 * @param {RealmCalendar} calendar
 */
function seasonRemark({ players, ends_at: until }, calendar) {
  const end = until && rich(stateOf({ until }, calendar) === 'ended' ? 'offer.endedAt' : 'offer.ends', { time: zonedTime(until) });
  return h('small', t('ladders.players', { n: players }), end && [' · ', end]);
}

/** @param {Page} page */
export async function ladders({ query }) {
  /** @type {[LadderList, RealmCalendar]} */
  const [{ items }, calendar] = await Promise.all([realm.api.read('ladders'), readCalendar()]);
  const chosen = query.ladder ? items.find(({ ladder }) => ladder === query.ladder) : items[0];
  if (!chosen && query.ladder) throw notFound(t('ladders.unknown', { ladder: query.ladder }));
  if (!chosen) return [publicHeading(t('menu.ladders')), panel(null, empty(t('ladders.none')))];

  const { ladder: id, seasons } = chosen;
  const params = { season: query.season || seasons[0], as_of: mayEnter(realm.id) && endOfMinute(query.as_of), limit: PAGE_SIZE };
  /** @type {LadderPage} */
  const board = await realm.api.read(path`ladders/${id}`, params);
  const wanted = query.player?.trim();
  const place = wanted ? await findPlace(board, { ...query, ladder: id }, wanted) : undefined;
  const needed = board.min_matches;
  const none = [t('ladders.empty'), needed ? t('counts.minMatches', { matches: needed }) : t('ladders.firstMatch')];
  const texts = { more: t('list.more'), end: t('list.end') };
  const settings = settingsOf(id);
  return [
    publicHeading(t('menu.ladders')),
    tabs(t('menu.ladders'), query, 'ladder', id, items.map(({ ladder, retired }) => [ladder, retired ? t('ladders.retired', { ladder }) : ladder])),
    controls(board, seasons, query, place?.name),
    params.as_of && notice('warn', rich('ladders.past', { time: zonedTime(params.as_of) }), ' ',
      link('ladders', t('ladders.toPresent'), { ...query, as_of: '' })),
    place && panel([rich(params.as_of ? 'ladders.aroundNow' : 'ladders.around', { name: h('bdi', place.name) })], place.content),
    panel([t('ladders.ofSeason', { season: board.season }), seasonRemark(board, calendar)],
      await list(path`ladders/${id}`, params, columnsFor(board), { first: board, compact: true, none, texts })),
    settings && h('div.columns.top', whatCounts(settings), prizes(settings)),
    board.rated && terms(['rating']),
  ];
}
