// The log: its search, one commit, and its export.

import { fill, h, joined } from '../dom.js';
import { exactTime, instantOf, number, time, words } from '../format.js';
import { outcomeOf, playersOf } from '../live.js';
import { list } from '../parts/list.js';
import { commitLink, link, player, realm, reference } from '../realm.js';
import { button, facts, failure, field, filters, form, heading, linkButton, panel, save } from '../ui.js';
import { senders } from './manage.js';

const TEXT_FILTERS = [
  ['player', 'Player’s id'], ['command', 'Command', 'grant'], ['type', 'Event type', 'AssetsMoved'], ['id', 'Trade, draw or other id'],
  ['sender', 'Sender', 'A key’s id, or root'], ['refusal', 'Refusal', 'player_frozen'], ['key', 'Idempotency key'],
];

export const periodFields = (query) => [
  field('From', 'from', { type: 'datetime-local', value: query.from }), field('Before', 'to', { type: 'datetime-local', value: query.to }),
];

export async function log({ query }) {
  const params = { ...Object.fromEntries(TEXT_FILTERS.map(([name]) => [name, query[name]?.trim()])), order: query.order };
  const sender = await senders();
  const found = await list('commits', { ...params, from: instantOf(query.from), to: instantOf(query.to) }, [
    ['Commit', (c) => commitLink(c.position)],
    ['When', (c) => time(c.at)],
    ['Command', (c) => words(c.command)],
    ['Sender', (c) => sender(c.sender)],
    ['Players', playersOf],
    ['Outcome', outcomeOf],
  ], {
    none: ['No commit matches', 'A commit must meet every filter. Each takes a whole value, not a part of one.'],
    more: (page) => (page.items.length ? 'Show more' : `Nothing yet: search the other ${number(page.remaining)} commits`),
  }).catch((error) => {
    if (error.status !== 400) throw error;
    return failure(error);
  });
  return [
    heading('Log', 'Every command that the ledger decided, refusals included.'),
    panel(null, filters('Search', [
      TEXT_FILTERS.map(([name, label, placeholder]) => field(label, name, { value: query[name], placeholder })), periodFields(query),
      field('Order', 'order', { value: query.order ?? '', options: [['', 'Newest first'], ['oldest', 'Oldest first']] }),
    ])),
    panel(null, found),
  ];
}

const json = (value) => h('pre', { tabindex: 0 }, JSON.stringify(value, null, 2));

export async function commit({ id }) {
  const [c, sender, { position: head }] = await Promise.all([realm.api.read(`commits/${encodeURIComponent(id)}`), senders(), realm.api.read('status')]);
  const about = new Set(c.events.flatMap(({ data }) => [data.duel, data.trade, data.match, data.draw, data.receipt]).filter((value) => typeof value === 'string'));
  return [
    heading(`Commit ${c.position}`, words(c.command),
      c.position > 1 && linkButton(`log/${c.position - 1}`, '← Earlier'), c.position < head && linkButton(`log/${c.position + 1}`, 'Later →')),
    panel(null, facts(
      ['When', exactTime(c.at)], ['Sender', link('log', sender(c.sender), { sender: c.sender })],
      ['Players', c.players.length > 0 && joined(c.players.map((one) => player(one)))], ['About', about.size > 0 && joined([...about].map(reference))],
      c.refusal && ['Outcome', outcomeOf(c)], ['Rule set', link(`versions/${c.rules}`, `Version ${c.rules}`)],
      ['Idempotency key', c.key && h('code', c.key)], ['Hash', h('code', c.hash)], ['Hash before', h('code', c.previous)])),
    h('div.columns.top', c.events.map((event) => panel(event.type, json(event.data))), c.result && panel('The answer', json(c.result))),
  ];
}

export async function exportPage() {
  const { api, id } = realm;
  const { position: head } = await api.read('status');
  const [note, trouble] = [h('div.stack'), h('div.stack')];
  const sign = async () => {
    try {
      const text = await (await api.open('checkpoint')).text();
      save(`${id}.checkpoint`, text);
      fill(note, h('pre', text));
    } catch (error) {
      fill(note, failure(error));
    }
  };
  // A link streams to the disk, where a script would hold the whole log in memory.
  const download = ({ first, last }) => {
    if (last && Number(last) < Number(first)) return fill(trouble, failure(new Error('the last commit is before the first')));
    fill(trouble);
    return h('a', { href: api.downloadURL('export', { after: first > 1 && first - 1, until: last }), download: `${id}.jsonl` }).click();
  };
  const bounds = { type: 'number', min: 1, max: head };
  return [
    heading('Export', 'Take the history away, and check it without trusting this server.'),
    h('div.columns.top',
      panel('1. A checkpoint',
        h('p', 'A signed note of the realm, its position and its hash. Keep it elsewhere: it exposes a log that is later cut or rewritten.'),
        h('div.row', button('Download a checkpoint', sign, 'primary')), note),
      panel('2. The log',
        h('p', `JSON Lines, one commit a line. The log has ${number(head)} commits.`),
        form('stack', download,
          h('div.fields', field('First commit', 'first', { ...bounds, placeholder: 1 }), field('Last commit', 'last', { ...bounds, placeholder: 'The latest' })),
          h('div.row', h('button.primary', 'Download the log'))), trouble)),
    panel('3. Verify them offline', h('pre', `starledger verify ${id}.jsonl --checkpoint ${id}.checkpoint`),
      h('p.muted', 'This needs the log from its first commit. For a large one, ', h('code', 'starledger export'), ' resumes after a break.')),
  ];
}
