// Shows the page that the address names.

import { loadSession, may, mayEnter, path, session } from './api.js';
import { fill, h } from './dom.js';
import { explain } from './format.js';
import { frame } from './frame.js';
import { chooseLanguage } from './language.js';
import { enterRealm, go, loadRules } from './realm.js';
import { locale, t } from './texts.js';
import { button, heading, panel } from './ui.js';

// A route is [path, module in pages/, its function, who may see it, the menu's entry].
export const routes = [
  ['', 'overview', 'overview', 'staff'],
  ['players', 'players', 'players', 'staff'],
  ['players/*', 'player', 'playerPage', 'staff'],
  ['duels/*', 'duels', 'duel', 'staff', 'players'],
  ['trades', 'plays', 'trades', 'staff'],
  ['trades/*', 'plays', 'trade', 'staff'],
  ['matches', 'matches', 'matches', 'staff'],
  ['matches/*', 'matches', 'match', 'staff'],
  ['receipts/*', 'plays', 'receipt', 'staff', 'players'],
  ['frozen', 'players', 'frozen', 'staff'],
  ['banned', 'bans', 'banned', 'staff'],
  ['flags', 'players', 'flags', 'staff'],
  ['servers', 'servers', 'servers', 'staff'],
  ['arenas', 'manage', 'arenas', 'staff'],
  ['keys', 'keys', 'keys', 'staff'],
  ['webhooks', 'webhooks', 'webhooks', 'staff'],
  ['webhooks/*', 'webhooks', 'webhook', 'staff'],
  ['versions', 'versions', 'versions', 'staff'],
  ['versions/*', 'versions', 'version', 'staff'],
  ['edit', 'settings', 'edit', 'publish-rules', 'versions'],
  ['upload', 'publish', 'upload', 'publish-rules', 'versions'],
  ['jobs', 'jobs', 'jobs', 'staff'],
  ['jobs/*', 'jobs', 'job', 'staff'],
  ['bulk', 'bulk', 'bulk', 'start-job', 'jobs'],
  ['corrections', 'corrections', 'corrections', 'staff'],
  ['log', 'log', 'log', 'staff'],
  ['log/*', 'log', 'commit', 'staff'],
  ['trace', 'trace', 'trace', 'staff'],
  ['export', 'export', 'exportPage', 'staff'],
  ['wiki', 'public/home', 'home', 'public'],
  ['rules', 'public/rules', 'rules', 'public'],
  ['odds', 'public/odds', 'odds', 'public'],
  ['packs', 'public/packs', 'packs', 'public'],
  ['cards', 'public/cards', 'cards', 'public'],
  ['cards/*', 'public/card', 'card', 'public'],
  ['starter', 'public/starter', 'starter', 'public'],
  ['ladders', 'public/ladders', 'ladders', 'public'],
  ['check', 'public/check', 'check', 'public'],
];

/** The pages that still help while the views, and so the rules, cannot be read. */
const NEED_NO_VIEWS = ['overview', 'log', 'commit', 'exportPage'];

const app = document.getElementById('app');
let leaving = new AbortController();
let sessionKnown = false;
let signedOut = false;
let shownPath;

const trouble = (title, help, action) => [heading(title), panel(null, h('div.empty', h('p', help.replace(/\.?$/, '.')), action && h('div', action)))];

function troubleFor(error) {
  const back = button(t('trouble.back'), () => history.back());
  if (error.status === 404 || error instanceof URIError) return trouble(t('trouble.notFound'), explain(error), back);
  if (error.status === 400) return trouble(t('trouble.invalid'), explain(error), back);
  return trouble(t('trouble.failed'), explain(error), button(t('trouble.again'), () => go()));
}

async function signInPage(why) {
  chooseLanguage(false);
  if (signedOut) why = 'You were signed out: the key was revoked, or the session has ended.';
  return { content: await (await import('./pages/signin.js')).signInPage(why) };
}

/** Returns {content, section}. Without a section, the page stands alone. */
async function resolve(signal) {
  if (!sessionKnown) {
    chooseLanguage(true);
    await loadSession();
  }
  sessionKnown = true;
  if (location.pathname === '/') {
    if (!session.role) return signInPage();
    history.replaceState(null, '', path`/realms/${session.realm ?? 'main'}/`);
  }
  const [realm, named = '', id, ...rest] = location.pathname.split('/').slice(2).filter(Boolean).map(decodeURIComponent);
  // The realm's own address is the overview to its staff, and the wiki to everyone else.
  const first = named || (mayEnter(realm) || signedOut ? '' : 'wiki');
  const route = !rest.length && routes.find(([pattern]) => pattern === (id ? `${first}/*` : first));
  chooseLanguage(route ? route[3] === 'public' : !session.role);
  if (!realm || !route) {
    const start = h('a.button', { href: realm ? path`/realms/${realm}/` : '/' }, t('trouble.start'));
    return { content: trouble(t('trouble.notFound'), t('trouble.noPage'), start) };
  }

  const [, module, name, audience, section = first] = route;
  const otherRealm = session.role && `Your key is for the realm ${session.realm}. Sign in with a key for ${realm}.`;
  enterRealm(realm);
  if (audience !== 'public' && !mayEnter(realm)) return signInPage(otherRealm);
  if (audience !== 'public' && audience !== 'staff' && !may(audience)) {
    return { section, content: trouble('Not for this key', `This page needs the permission ${audience}.`) };
  }
  try {
    const rules = loadRules().catch((error) => {
      if (error.status !== 503 || !NEED_NO_VIEWS.includes(name)) throw error;
    });
    const [pages] = await Promise.all([import(`./pages/${module}.js`), rules]);
    signal.throwIfAborted();
    return { section, content: await pages[name]({ id, query: Object.fromEntries(new URLSearchParams(location.search)), signal }) };
  } catch (error) {
    if (error.status === 401 && !mayEnter(realm)) return signInPage(otherRealm || `The realm ${realm} is not public, or does not exist.`);
    if (error.status === undefined && !signal.aborted) console.error(error);
    return { section, content: troubleFor(error) };
  }
}

/** Finds, in a page that was drawn again, the control that had the focus. */
function twinOf(element, main) {
  return [...main.querySelectorAll(element.localName)].find((other) => other.name === element.name && other.textContent === element.textContent);
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  document.querySelector('dialog')?.remove();
  app.querySelector('main')?.setAttribute('aria-busy', 'true');
  const { content, section } = await resolve(signal).catch((error) => ({ content: troubleFor(error) }));
  if (signal.aborted) return;

  const [focused, scrolled, samePage] = [document.activeElement, scrollY, shownPath === location.pathname];
  const outer = section === undefined ? h('main.lone') : frame(section);
  if (!outer.isConnected) fill(app, outer);
  const main = fill(app.querySelector('main'), content);
  main.setAttribute('aria-busy', 'false');
  document.documentElement.lang = locale;
  document.title = `${main.querySelector('h1').firstChild.textContent} · starledger`;
  const kept = samePage && !focused.isConnected && twinOf(focused, main);
  (kept || main.querySelector('[autofocus]') || (shownPath && main.querySelector('h1')) || null)?.focus({ preventScroll: true });
  scrollTo(0, samePage ? scrolled : history.state?.scrolled ?? 0);
  shownPath = location.pathname;
}

addEventListener('navigate', () => {
  signedOut = false;
  show();
});
addEventListener('popstate', show);
// Another tab may have signed in afresh, and this one then goes on with that session.
addEventListener('signedout', async () => {
  const { token } = session;
  await loadSession().catch(() => {}); // The request that was refused shows its own failure.
  if (session.token === token) return;
  signedOut = !session.role;
  show();
});
addEventListener('click', (event) => {
  const to = event.target.closest('a[href]:not([download])');
  if (!to || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (to.origin !== location.origin || !(to.pathname === '/' || to.pathname.startsWith('/realms/'))) return;
  event.preventDefault();
  go(to.pathname + to.search);
});
show();
