// One player, now or as of a past minute.

import { may, path } from '../api.js';
import { chart } from '../chart.js';
import { freeze, grant, release, remove } from '../corrections.js';
import { resetButton } from '../counters.js';
import { h, joined } from '../dom.js';
import { eraseButton } from '../erasure.js';
import { amountOf, endOfMinute, goods, number, stars, time, words } from '../format.js';
import { dataDownload } from '../player_data.js';
import { currency, link, realm, reference } from '../realm.js';
import { standingActions, standingNotices } from '../standing.js';
import { button, empty, field, filters, heading, linkButton, notice, panel, stats, table, tabs } from '../ui.js';
import { limitsOf } from './duels.js';
import { histories } from './histories.js';
import { exchangeMeters, ladderPlaces, limitMeter, packMeters } from './player-meters.js';
import { orderedBy } from './players.js';

const CHART_DAYS = 90;

function balanceOf(who, id) {
  if (id === 'stars') return ['Stars', stars(who.stars), who.staked ? `and ${number(who.staked)} staked` : 'None staked'];
  return [currency(id).name, amountOf(id, who.balances[id]), currency(id).retired && 'No longer in the rules'];
}

/** A tab is left out if the game lacks its feature, unless the address names it. */
const inGame = (tab) => !['exchanges', 'duels', 'matches'].includes(tab) || realm.rules[tab];

function standing(who, lastFreeze) {
  const { freeze: frozen, activity } = who;
  return [
    frozen && notice('info', h('strong', 'Frozen'), ' since ', time(frozen.since), ' by ', orderedBy(lastFreeze),
      frozen.until && [', until ', time(frozen.until)], frozen.reason ? [': ', h('bdi', frozen.reason)] : '.'),
    who.debts && notice('warn', h('strong', 'Owes '), goods({ amounts: who.debts }), ' after a correction. Their income repays it.'),
    activity && notice('', h('strong', `Busy: ${activity.kind}`), ' ', reference(activity.id), ', until ', time(activity.expires_at), ' at the latest. ', activity.reason),
  ];
}

const actions = (who, cards) => [
  realm.rules.freeze && !who.freeze && may('freeze') && button('Freeze', () => freeze(who)),
  who.freeze && may('unfreeze') && button('Release', () => release(who)),
  may('grant') && button('Grant', () => grant(who)),
  may('remove') && button('Remove', () => remove(who, cards)),
];

const modeColumns = [
  ['Mode', (p) => h('bdi', p.mode)], ['Wins', (p) => number(p.wins), 'number'], ['Losses', (p) => number(p.losses), 'number'],
  ['Streak', (p) => p.streak, 'number'], ['Best streak', (p) => p.best_streak, 'number'],
];

export async function playerPage({ id, query }) {
  const asOf = endOfMinute(query.as_of);
  const base = path`players/${id}`;
  const read = (part, params) => realm.api.read(base + part, { as_of: asOf, ...params });
  const timeForm = filters('Show', [field(`As of (${realm.rules.timezone})`, 'as_of', { type: 'datetime-local', value: query.as_of })], { tab: query.tab });
  const backToNow = link(base, 'Back to the present', { tab: query.tab });

  let who;
  try {
    who = await read('');
  } catch (error) {
    if (!asOf || error.status !== 404) throw error;
    return [heading(id), timeForm, panel(null, empty('There was no such player then', [error.message, '. ', backToNow]))];
  }
  const tab = Object.hasOwn(histories, query.tab) ? query.tab : 'movements';
  const held = [...new Set(['stars', ...realm.currencies.keys()])].filter((one) => Object.hasOwn(who.balances, one));
  const charted = currency(held.includes(query.currency) ? query.currency : held[0] ?? 'stars');
  const [cards, limits, profile, balances, presence, offered, modes, packs, freezes, ladders] = await Promise.all([
    read('/cards'), read('/limits'), read('/profile'), read(path`/balances/${charted.id}`, { days: CHART_DAYS }), !asOf && read('/presence'),
    !asOf && realm.rules.exchanges && read('/exchanges'), tab === 'matches' && read('/profiles'),
    !asOf && realm.rules.shop && read('/packs'), who.freeze && realm.api.read(`${base}/freezes`, { until: asOf, limit: 1 }),
    !asOf && ladderPlaces(who.player),
  ]);
  const rules = await limitsOf(limits.rules);
  const copies = (key) => cards.items.reduce((total, owned) => total + owned[key], 0);
  const meters = [
    ...limits.items.map((counter) => limitMeter(counter, rules)),
    ...(offered?.items ?? []).flatMap(exchangeMeters), ...(packs?.items ?? []).flatMap(packMeters),
  ];
  const online = presence && presence.status !== 'unknown' && (presence.status === 'online' ? `Online on ${presence.server}` : words(presence.status));

  return [
    heading(h('bdi', who.name ?? who.player), joined([h('code', who.player), h('span', 'Account since ', time(who.created_at)), online, who.awaiting_style && 'Has yet to choose a starter style'], ' · '),
      !asOf && !who.closed && actions(who, cards.items), !asOf && standingActions(who), !asOf && eraseButton(who),
      linkButton('log', 'Log', { player: who.player }), linkButton('trace', 'Trace', { player: who.player })),
    timeForm,
    asOf && notice('warn', h('strong', 'The past. '), 'This page is as of the end of ', time(asOf), '. ', backToNow),
    await standingNotices(who, asOf),
    standing(who, freezes?.items[0]),
    stats(
      ...held.map((one) => balanceOf(who, one)),
      (realm.rules.duels || realm.rules.level || who.level > 0) && ['Level', number(who.level)],
      ['Cards', number(copies('copies')), `${number(cards.items.length)} different, ${number(copies('vault'))} in the vault`],
      (realm.rules.matches || profile.matches > 0) && ['Matches', `${number(profile.wins)}–${number(profile.losses)}`, `Streak ${profile.streak}, best ${profile.best_streak}`]),
    h('div.columns',
      held.length > 0 && panel(`${charted.name} over time`,
        held.length > 1 && tabs('Currency', query, 'currency', charted.id, held.map((one) => [one, currency(one).name])),
        chart('line', balances.items, [{ key: 'amount', label: 'At the day’s end', colour: 'gold', decimals: charted.decimals }],
          [`No ${charted.name.toLowerCase()} in these days`])),
      panel(['Limits', !asOf && !who.closed && resetButton(who)], meters.length ? h('div.meters', meters) : empty(asOf && realm.rules.exchanges ? 'No limits to show for the past' : 'The rule set has no limits'))),
    ladders,
    modes && modes.items.length > 1 && panel('By mode', table(modeColumns, modes.items, { compact: true })),
    panel(null,
      tabs('History', query, 'tab', tab, Object.keys(histories).filter((name) => name === tab || inGame(name)).map((name) => [name, words(name)])),
      await histories[tab]({ base, id: who.player, asOf, cards: cards.items, offered: offered?.items ?? [] })),
    !asOf && dataDownload(who.player),
  ];
}
