// Arenas.

import { act } from '../parts/dialog.js';
import { may } from '../api.js';
import { h } from '../dom.js';
import { realm } from '../realm.js';
import { badge, button, heading, panel, table } from '../ui.js';

const spawn = (value) => (value === undefined || value === null ? h('span.muted', 'Not set') : h('code', JSON.stringify(value)));

const switchArena = ({ arena, enabled, load }) => act({
  title: `${enabled ? 'Disable' : 'Enable'} ${arena}`, command: 'set-arena', confirm: enabled ? 'Disable' : 'Enable', danger: enabled,
  done: `${arena} is ${enabled ? 'disabled' : 'enabled'}.`, body: () => ({ arena, enabled: !enabled }),
  review: () => h('p', enabled ? `This cancels the matches and training that it hosts: ${load} when this page was loaded.` : 'It takes matches once it has both spawns.'),
});

export async function arenas() {
  const { items } = await realm.api.read('arenas', { limit: 1000 });
  return [
    heading('Arenas', 'A match takes the least loaded arena that is enabled and has both spawns.'),
    panel(null, table([
      ['Arena', (a) => h('b', h('bdi', a.arena))],
      ['State', (a) => (a.ready ? badge('Ready', 'good') : a.enabled ? badge('Lacks a spawn', 'warn') : badge('Disabled'))],
      ['Matches', (a) => a.matches, 'number'], ['Training', (a) => a.training, 'number'],
      realm.rules.matches?.hold_arena && ['Held', (a) => a.held ?? 0, 'number'],
      ['Spawn A', (a) => spawn(a.spawn_a), 'text'], ['Spawn B', (a) => spawn(a.spawn_b), 'text'],
      may('set-arena') && ['', (a) => button(a.enabled ? 'Disable' : 'Enable', () => switchArena(a), 'small'), 'number'],
    ], items, { none: ['No arenas', 'An admin adds one, with its two spawns, by the command set-arena.'] })),
  ];
}
