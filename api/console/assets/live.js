// The live feed of the overview.

import { fill, h, joined } from './dom.js';
import { goods, time, words } from './format.js';
import { who } from './parts/who.js';
import { commitLink, player, realm } from './realm.js';
import { badge, button, empty, panel } from './ui.js';

const SHOWN = 18;
/** How far before the head the feed starts, so that it is not empty at first. */
const BACKLOG = 60;
const DRAW_EVERY_MS = 400;
const RETRY_MS = 3000;
/** The server sends a keep-alive after 10 s of silence. */
const DEAD_AFTER_MS = 30_000;

const dataOf = ({ events }, ...types) => events.filter((event) => types.includes(event.type.split('.')[0])).map((event) => event.data);

/** @returns {(import('starledger').Moved | import('starledger').CurrencyMoved)[]} */
export const movesOf = (commit) => dataOf(commit, 'AssetsMoved', 'CurrencyMoved');

/** What a commit moved, in a few words. */
export function outcomeOf(commit) {
  const [refusal] = dataOf(commit, 'CommandRefused');
  if (refusal) return badge(`Refused: ${words(refusal.code).toLowerCase()}`, 'warn');
  const moves = movesOf(commit);
  return joined(moves.slice(0, 3).map((moved) => h('span', goods(moved, 2))).concat(moves.length > 3 ? ['…'] : []), ' · ');
}

export const playersOf = ({ players }) => joined(players.slice(0, 3).map((id) => player(id)).concat(players.length > 3 ? ['…'] : []));

function reasonOf({ events, sender }) {
  const reason = events.find(({ data }) => data.reason)?.data.reason;
  return reason && h('small', who(sender), ': ', h('bdi', reason));
}

const entryOf = (commit) => h('li', { 'data-position': commit.position }, time(commit.at),
  h('span', h('b', words(commit.command)), ' ', playersOf(commit), ' ', h('span.muted', outcomeOf(commit)), reasonOf(commit)),
  commitLink(commit.position));

/** Reads server-sent events until the stream ends, and returns the server's cause, if it gave one. */
async function readStream(response, each) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ''; ; ) {
    const dead = setTimeout(() => reader.cancel(), DEAD_AFTER_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(dead));
    if (done) return undefined;
    const lines = (rest + value).split('\n');
    rest = lines.pop();
    for (const line of lines) {
      if (line.startsWith('data: ')) each(line.slice('data: '.length));
      if (line.startsWith(': end ')) return line.slice(': end '.length);
    }
  }
}

/** A panel with the latest commits, which follows the realm until signal aborts. It calls changed after each new one. */
export function liveFeed(signal, changed) {
  const { api } = realm;
  const entries = h('ol.feed');
  const none = empty('Nothing has happened yet', 'Commands from game servers appear here as they are committed.');
  const state = h('span');
  let waiting = [];
  let connection;
  let paused = false;

  // A busy realm commits far more than anyone can read, so only the last few are ever parsed.
  const draw = () => {
    const last = Number(entries.firstChild?.dataset.position ?? 0);
    const fresh = waiting.map((text) => JSON.parse(text)).filter((commit) => commit.position > last && !commit.events[0]?.type.startsWith('ClockMoved'));
    waiting = [];
    if (fresh.length) changed();
    entries.prepend(...fresh.slice(-SHOWN).reverse().map(entryOf));
    while (entries.children.length > SHOWN) entries.lastChild.remove();
    none.hidden = entries.children.length > 0;
  };
  const take = (text) => {
    if (waiting.push(text) > 2 * BACKLOG) waiting = waiting.slice(-BACKLOG);
  };

  const follow = async (ended) => {
    while (!ended.aborted) {
      let cause;
      try {
        const { position } = await api.read('status');
        const response = await api.open('feed', { after: Math.max(0, position - BACKLOG) }, ended);
        fill(state, badge('Live', 'good'));
        cause = await readStream(response, take);
      } catch {
        // The badge says so, and the panel on health says why.
      }
      if (ended.aborted) return;
      if (cause === 'diverged') fill(entries);
      fill(state, badge('Reconnecting', 'warn'));
      // After a revocation the next request signs the browser out.
      if (cause !== 'revoked') await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  };
  // A hidden tab gives its connection back: over HTTP/1.1 a browser has only six.
  const restart = () => {
    connection?.abort();
    connection = new AbortController();
    if (paused || document.hidden) fill(state, badge('Paused'));
    else follow(AbortSignal.any([signal, connection.signal]));
  };

  const drawing = setInterval(draw, DRAW_EVERY_MS);
  signal.addEventListener('abort', () => clearInterval(drawing));
  document.addEventListener('visibilitychange', restart, { signal });
  restart();
  const pause = button('Pause', () => {
    paused = !paused;
    pause.textContent = paused ? 'Resume' : 'Pause';
    restart();
  }, 'small');
  return panel(['Live feed', h('div.row', state, pause)], none, entries);
}
