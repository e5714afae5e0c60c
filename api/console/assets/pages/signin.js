import { apiOf, loadSession, path, session, signIn } from '../api.js';
import { fill, h } from '../dom.js';
import { brand } from '../frame.js';
import { go } from '../realm.js';
import { failure, field, form, notice } from '../ui.js';

export async function signInPage(why) {
  const realm = decodeURIComponent(location.pathname.split('/')[2] || 'main');
  const isPublic = await apiOf(realm).read('rules/versions', { limit: 1 }).then(() => true, () => false);
  const trouble = h('div', { hidden: !why }, why && notice('warn', why));
  const submit = async ({ key }) => {
    try {
      await signIn(key);
      await loadSession();
      if (!session.role) throw new Error('the key is right, but this browser did not keep the cookie; allow cookies for this site');
      go(session.realm && session.realm !== realm ? '/' : undefined);
    } catch (error) {
      fill(trouble, failure(error)).hidden = false;
    }
  };
  return [
    brand('/'),
    form('panel', submit,
      h('h1', { tabindex: -1 }, 'Sign in'), trouble,
      field('API key', 'key', { type: 'password', required: true, autofocus: true, maxlength: 1000, autocomplete: 'current-password' }),
      h('button.primary', 'Sign in'),
      h('p', h('small', 'Use your own staff key. On a new ledger, use the root key: it is in the file ', h('code', 'root.key'), ' of the data folder.'))),
    isPublic && h('p.muted', 'A player? See the ', h('a', { href: path`/realms/${realm}/wiki` }, 'rules, odds and ladders'),
      ', or ', h('a', { href: path`/realms/${realm}/check` }, 'check a draw'), '.'),
  ];
}
