// The versions of the rule set.

import { isAdmin } from '../api.js';
import { fill, h } from '../dom.js';
import { count, exactTime, time } from '../format.js';
import { list } from '../parts/list.js';
import { commitLink, link, realm } from '../realm.js';
import { badge, button, facts, failure, field, filters, heading, linkButton, panel, save } from '../ui.js';
import { senders } from './manage.js';
import { changesTable, publish } from './publish.js';

const current = (version) => version === realm.version && [' ', badge('Current', 'good')];

function rollBack(version, trouble, kind) {
  const start = () => publish(`Roll back to version ${version}`, { version }).catch((error) => (fill(trouble, failure(error)).hidden = false));
  return isAdmin() && version !== realm.version && button('Roll back', start, kind);
}

export async function versions() {
  const [sender, trouble] = [await senders(), h('div', { hidden: true })];
  return [
    heading('Rule sets', 'Every version stays readable. A rollback publishes an older one again.',
      isAdmin() && [linkButton('upload', 'Upload'), linkButton('edit', 'Edit the numbers', {}, 'primary')]),
    trouble,
    panel(null, await list('rules/versions', {}, [
      ['Version', (v) => [link(`versions/${v.version}`, h('b', `Version ${v.version}`)), current(v.version)]],
      ['Published', (v) => time(v.published_at)],
      ['By', (v) => sender(v.published_by)],
      ['Changes', (v) => (v.version === 1 ? 'The first' : link(`versions/${v.version}`, count(v.change_count, 'change')))],
      ['Digest', (v) => h('code', { title: v.digest }, v.digest.slice(0, 12)), 'optional'],
      isAdmin() && ['', (v) => rollBack(v.version, trouble, 'small'), 'number'],
    ])),
  ];
}

function downloads(version) {
  const place = h('div.row');
  const offer = ({ files }) => files.map(({ name, content }) => button(name, () => save(name, Uint8Array.from(atob(content), (c) => c.charCodeAt(0))), 'small'));
  return fill(place, button('Get the files', async () => fill(place, await realm.api.read('rules/files', { version }).then(offer, failure)), 'small'));
}

export async function version({ id, query }) {
  const [v, sender, compared] = await Promise.all([
    realm.api.read('rules', { version: id }), senders(), query.from && realm.api.read('rules/diff', { from: query.from, to: id }),
  ]);
  const from = compared?.from ?? v.version - 1;
  const trouble = h('div', { hidden: true });
  return [
    heading([`Version ${v.version}`, current(v.version)], null, linkButton('versions', 'All versions'), rollBack(v.version, trouble)),
    trouble,
    panel(null, facts(
      ['Published', exactTime(v.published_at)], ['By', sender(v.published_by)], ['Commit', commitLink(v.position)], ['Digest', h('code', v.digest)],
      ['Files', downloads(v.version), h('small', 'They are written afresh, without the comments of the upload.')])),
    panel(from ? `Changes from version ${from}` : 'What the first version has',
      realm.version > 1 && filters('Compare', [field('Compare with version', 'from', { type: 'number', min: 1, max: realm.version, value: from || '' })]),
      changesTable(compared || v)),
  ];
}
