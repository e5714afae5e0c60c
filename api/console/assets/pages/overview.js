import { chart } from '../chart.js';
import { fill, h } from '../dom.js';
import { amountOf, count, exactTime, number, sentence, stars, words } from '../format.js';
import { liveFeed } from '../live.js';
import { commitLink, currency, link, realm } from '../realm.js';
import { badge, facts, failure, heading, panel, stats, table, tabs } from '../ui.js';

const HEALTH_EVERY_MS = 5000;
const FIGURES_EVERY_MS = 3000;
const SPANS = [['7', '7 days'], ['30', '30 days'], ['90', '90 days'], ['365', 'Year']];

const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

function healthOf(status) {
  const state = (fault, store) => [badge(fault ? 'Unavailable' : 'Healthy', fault ? 'bad' : 'good'), fault && h('p.bad', sentence(fault)), h('small', store)];
  const { rebuild } = status;
  return facts(
    status.fault && !status.log_fault && !status.views_fault && ['Realm', state(status.fault, status.realm)],
    ['Log', state(status.log_fault, status.log)],
    ['Views', state(status.views_fault, status.views)],
    ['Views behind by', count(status.views_lag, 'commit')],
    rebuild && ['Rebuild', `${words(rebuild.state)}, at ${number(rebuild.position)} of ${number(rebuild.head)}`, rebuild.error && h('small', rebuild.error)],
    ['Last commit', commitLink(status.position)],
    ['Writer', status.writing ? `This node, with ${count(status.queued, 'command')} waiting` : status.writer],
    ['Rule set', link(`versions/${status.rules}`, `Version ${status.rules}`)],
    ['Clock', exactTime(status.now), status.test && [' ', badge('Test clock', 'warn')]]);
}

async function health(signal) {
  const { api } = realm;
  const place = h('div');
  const look = () => api.read('status').then(healthOf, failure).then((shown) => place.contains(document.activeElement) || fill(place, shown));
  await look();
  signal.throwIfAborted();
  const looking = setInterval(() => document.hidden || look(), HEALTH_EVERY_MS);
  signal.addEventListener('abort', () => clearInterval(looking));
  return panel('Stores and views', place);
}

/** Splits a flow of one currency into what each exchange did, and the rest. */
function partsOf(flow, id) {
  const parts = (flow.accounts ?? []).filter(({ asset }) => asset === id).map(({ account, created, destroyed }) => {
    const [, exchange] = account.split('@exchange:');
    return { kind: exchange ? `${words(flow.kind)}: ${exchange}` : words(flow.kind), created, destroyed };
  });
  if (id !== 'stars') return parts;
  return [...parts, { kind: words(flow.kind), created: flow.stars_created - sum(parts, 'created'), destroyed: flow.stars_destroyed - sum(parts, 'destroyed') }];
}

/** The figures of one currency in a day. */
function figuresOf(day, id) {
  if (id === 'stars') return { day: day.day, created: day.stars_created, destroyed: day.stars_destroyed, supply: day.supply };
  return { day: day.day, created: 0, destroyed: 0, supply: 0, ...day.currencies?.[id] };
}

async function flowsByKind(from, id) {
  const flows = [];
  let cursor;
  do {
    const page = await realm.api.read('flows', { from, limit: 1000, cursor });
    flows.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return [...Map.groupBy(flows.flatMap((flow) => partsOf(flow, id)), (flow) => flow.kind)]
    .map(([kind, all]) => ({ kind, created: sum(all, 'created'), destroyed: sum(all, 'destroyed') }))
    .filter((flow) => flow.created || flow.destroyed)
    .sort((a, b) => b.created + b.destroyed - a.created - a.destroyed);
}

async function economy(span, query) {
  const { items: days, total } = await realm.api.read('days', { days: span });
  const ids = realm.currencies?.size ? [...realm.currencies.keys()] : ['stars'];
  const { id, name, decimals } = currency(ids.includes(query.currency) ? query.currency : ids[0]);
  const [figures, some] = [days.map((day) => figuresOf(day, id)), name.toLowerCase()];
  const lately = (key) => `${number(sum(days, key))} in ${count(days.length, 'day')}`;
  const inPlay = (one) => {
    const all = days.map((day) => figuresOf(day, one));
    const [{ supply }, net] = [all.at(-1), sum(all, 'created') - sum(all, 'destroyed')];
    return [`${currency(one).name} in play`, one === 'stars' ? stars(supply) : amountOf(one, supply), `${net < 0 ? '−' : '+'}${amountOf(one, Math.abs(net))} in ${count(days.length, 'day')}`];
  };
  const has = (feature) => !realm.rules || realm.rules[feature] || total[feature] > 0;
  const between = ['trades', 'matches'].filter(has);
  const moved = (key) => `${amountOf(id, sum(figures, key))} ${key}`;
  const totals = h('small', `${moved('created')}, ${moved('destroyed')} in ${count(days.length, 'day')}`);
  const flows = await flowsByKind(days[0].day, id);
  if (flows.length > 1) flows.push({ kind: 'In all', created: sum(flows, 'created'), destroyed: sum(flows, 'destroyed'), total: true });
  const byKind = panel(ids.length > 1 ? `Sources and sinks of ${some}` : 'Sources and sinks by kind', table([
    ['Kind', (flow) => flow.kind], ['Created', (flow) => flow.created > 0 && amountOf(id, flow.created), 'number'],
    ['Destroyed', (flow) => flow.destroyed > 0 && amountOf(id, flow.destroyed), 'number'],
  ], flows, { compact: true, marked: (flow) => flow.total, none: [`No ${some} moved in these days`] }));
  return [byKind, [
    stats(
      ...ids.map(inPlay), ['Players', number(total.players), lately('players')],
      ...['duels', 'trades', 'matches'].filter(has).map((feature) => [words(feature), number(total[feature]), lately(feature)])),
    ids.length > 1 && tabs('Currency', query, 'currency', id, ids.map((one) => [one, currency(one).name])),
    h('div.columns',
      panel(`${id === 'stars' ? 'Star' : name} supply`, chart('line', figures, [{ key: 'supply', label: 'Held by players', colour: 'gold', decimals }],
        [`No ${some} yet`, 'Rewards, prizes and grants bring a currency into play.'])),
      panel(['Sources against sinks', totals], chart('columns', figures,
        [{ key: 'created', label: 'Created', colour: 'teal', decimals }, { key: 'destroyed', label: 'Destroyed', colour: 'coral' }],
        [`No ${some} moved in these days`, 'Rewards create a currency; shops and fees destroy it.'])),
      has('duels') && panel('Duels', chart('columns', days, [{ key: 'duels', label: 'Started', colour: 'accent' }],
        ['No duels in these days', 'A game server starts one with start-duel.'])),
      between.length > 0 && panel(sentence(between.join(' and ')), chart('columns', days,
        between.map((key) => ({ key, label: words(key), colour: key === 'trades' ? 'teal' : 'accent' })),
        [`No ${between.join(' or ')} in these days`, 'A trade counts once it settles, and a match once it starts.']))),
  ]];
}

export async function overview({ query, signal }) {
  const span = query.days ?? '30';
  const [figures, byKind] = [h('div.stack.figures'), h('div')];
  const draw = async () => {
    const [kinds, all] = await economy(span, query).catch((error) => [null, failure(error)]);
    fill(figures, all);
    fill(byKind, kinds);
  };
  const [stores] = await Promise.all([health(signal), draw()]);

  // The figures follow the feed, but not while somebody is reading a chart.
  let [stale, drawing] = [false, false];
  const following = setInterval(async () => {
    if (!stale || drawing || figures.matches(':focus-within, :has(.plot:hover)')) return;
    [stale, drawing] = [false, true];
    await draw();
    drawing = false;
  }, FIGURES_EVERY_MS);
  if (signal.aborted) clearInterval(following);
  signal.addEventListener('abort', () => clearInterval(following));
  return [
    heading('Overview', realm.rules && `Days and times are in ${realm.rules.timezone}.`, tabs('Period', query, 'days', span, SPANS)),
    figures,
    h('div.columns.top', liveFeed(signal, () => (stale = true)), h('div.stack', stores, byKind)),
  ];
}
