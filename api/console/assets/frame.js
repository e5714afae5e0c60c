// What stands around a page: the menu, the realm and the account.

import { isRoot, listRealms, mayEnter, path, session, signOut } from './api.js';
import { fill, h } from './dom.js';
import { words } from './format.js';
import { go, pageURL, realm } from './realm.js';
import { locale, t } from './texts.js';
import { badge, button, failure, field } from './ui.js';

const staffMenu = [
  ['Play', [['', 'Overview'], ['players', 'Players'], ['trades', 'Trades'], ['matches', 'Matches'], ['frozen', 'Frozen players'], ['banned', 'Banned players'], ['flags', 'Flags'], ['servers', 'Game servers']]],
  ['Manage', [['versions', 'Rule sets'], ['jobs', 'Jobs'], ['corrections', 'Corrections'], ['arenas', 'Arenas'], ['keys', 'Keys'], ['webhooks', 'Webhooks']]],
  ['Audit', [['log', 'Log'], ['trace', 'Trace'], ['export', 'Export']]],
];

const PUBLIC_PAGES = /** @type {const} */ (['wiki', 'cards', 'odds', 'packs', 'starter', 'rules', 'ladders', 'check']);
const publicMenu = () => [t('frame.forPlayers'), PUBLIC_PAGES.map((page) => [page, t(`menu.${page}`)]), locale];

/** The section of the rules without which an entry of the menu is left out. */
const NEEDS = { odds: 'duels', matches: 'matches', arenas: 'matches', flags: 'ladders', ladders: 'ladders', starter: 'starter' };

/** The public pages of what the game has. */
export const publicPages = () => PUBLIC_PAGES.filter((page) => !NEEDS[page] || realm.rules[NEEDS[page]]);

export const brand = (href) => h('a.brand', { href }, h('img', { src: '/console/assets/icon.svg', alt: '', width: 28, height: 28 }), 'starledger');

const THEMES = ['auto', 'light', 'dark'];

function setTheme(theme) {
  try {
    if (theme) localStorage.setItem('theme', theme);
    theme = localStorage.getItem('theme');
  } catch {
    // A browser that keeps nothing gets the theme until it reloads.
  }
  document.documentElement.dataset.theme = THEMES.includes(theme) ? theme : 'auto';
}

setTheme();

function themeButton() {
  const label = () => t(`theme.${document.documentElement.dataset.theme}`);
  return button(label(), ({ target }) => {
    setTheme(THEMES[(THEMES.indexOf(document.documentElement.dataset.theme) + 1) % THEMES.length]);
    target.textContent = label();
  }, 'small');
}

function realmChoice() {
  if (!isRoot()) return h('p.realm-name', h('span.muted', t('frame.realm'), ' '), h('b', realm.id));
  const choice = (ids) => field(t('frame.realm'), 'realm', {
    options: ids.map((id) => [id, id]), value: realm.id, onchange: ({ target }) => go(path`/realms/${target.value}/`),
  });
  const place = h('div', choice([realm.id]));
  // If the list cannot be had, the page says why, and the realm on show stays the only choice.
  listRealms().then((realms) => fill(place, choice(realms.map((one) => one.realm))), () => {});
  return place;
}

function accountBox() {
  if (!session.role) return h('div.account', h('div.row', h('a.button.small', { href: '/' }, t('frame.signIn')), themeButton()));
  const leave = () => signOut().then(() => go('/'), (error) => box.append(failure(error)));
  const box = h('div.account',
    h('p', badge(words(session.role), 'info'), ' ', h('small', isRoot() ? 'Root key' : session.sender)),
    h('div.row', button('Sign out', leave, 'small'), themeButton()),
    h('small', h('a', { href: '/reference' }, 'API reference')));
  return box;
}

function build() {
  const groups = mayEnter(realm.id) ? [...staffMenu, publicMenu()] : [publicMenu()];
  const toggle = h('button.small', {
    'aria-expanded': 'false', 'aria-controls': 'menu', onclick: () => toggle.setAttribute('aria-expanded', side.classList.toggle('open')),
  }, t('frame.menu'));
  const side = h('aside.side', h('div.side-inner',
    h('div.side-top', brand(pageURL()), toggle),
    h('div.menu', { id: 'menu' }, realmChoice(),
      h('nav', { 'aria-label': t('frame.pages') }, groups.map(([title, pages, lang = 'en']) =>
        h('div', { lang }, h('h2', title), pages.map(([to, text]) => h('a', { href: pageURL(to), 'data-page': to }, text))))),
      accountBox())));
  const skip = button(t('frame.skip'), () => document.querySelector('h1')?.focus(), 'skip');
  return h('div.frame', skip, side, h('main'));
}

let built = {};

/** Returns the frame with one entry of its menu marked. It is kept while the realm, the session and the language are. */
export function frame(section) {
  const key = `${realm.id} ${session.token} ${locale}`;
  if (built.key !== key) built = { key, element: build() };
  const { element } = built;
  element.querySelector('.side').classList.remove('open');
  element.querySelector('[aria-controls]').setAttribute('aria-expanded', 'false');
  for (const [page, feature] of Object.entries(NEEDS)) {
    element.querySelector(`[data-page=${page}]`)?.toggleAttribute('hidden', Boolean(realm.rules) && !realm.rules[feature]);
  }
  for (const entry of element.querySelectorAll('[data-page]')) entry.ariaCurrent = entry.dataset.page === section ? 'page' : null;
  return element;
}
