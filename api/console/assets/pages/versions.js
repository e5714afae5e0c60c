// The versions of the rule set.

import { may } from '../api.js';
import { publish, whyNot } from '../designer/publishing.js';
import { differences, differencesBetween, settingsOf } from '../designer/review.js';
import { fill, h } from '../dom.js';
import { count, exactTime, time } from '../format.js';
import { list } from '../parts/list.js';
import { who } from '../parts/who.js';
import { commitLink, go, link, realm } from '../realm.js';
import { badge, button, facts, failure, field, filters, heading, linkButton, panel, save } from '../ui.js';
import { waitingRules } from '../waiting.js';

const current = (version) => version === realm.version && [' ', badge('Current', 'good')];
const rolledBack = (v) => v.same_as && [' ', v.change_count ? badge(`Rollback to version ${v.same_as}`, 'warn') : badge('Unchanged')];

function rollBack(version, trouble, kind) {
  const shown = realm.version;
  const start = () => publish({ title: `Roll back to version ${version}`, version: shown, change: { version } }).catch(async (error) => {
    const onward = error.code === 'rules_changed' && h('div.row', button('Show the newest versions', () => go()));
    fill(trouble, panel(null, await whyNot(error, shown), onward)).hidden = false;
    trouble.scrollIntoView({ block: 'nearest' });
  });
  return may('publish-rules') && version !== shown && button('Roll back', start, kind);
}

export async function versions() {
  const trouble = h('div', { hidden: true });
  return [
    heading('Rule sets', 'Every version stays readable. A rollback publishes an older one again.',
      may('publish-rules') && [linkButton('upload', 'Upload'), linkButton('edit', 'Edit the rules', {}, 'primary')]),
    await waitingRules(),
    trouble,
    panel(null, await list('rules/versions', {}, [
      ['Version', (v) => [link(`versions/${v.version}`, h('b', `Version ${v.version}`)), current(v.version), rolledBack(v)]],
      ['Published', (v) => time(v.published_at)],
      ['By', (v) => who(v.published_by)],
      ['Changes', (v) => (v.version === 1 ? 'The first' : link(`versions/${v.version}`, count(v.change_count, 'change')))],
      ['Digest', (v) => h('code', { title: v.digest }, v.digest.slice(0, 12)), 'optional'],
      may('publish-rules') && ['', (v) => rollBack(v.version, trouble, 'small'), 'number'],
    ])),
  ];
}

function downloads(version) {
  const place = h('div.row');
  const offer = ({ files }) => files.map(({ name, content }) => button(name, () => save(name, Uint8Array.from(atob(content), (c) => c.charCodeAt(0))), 'small'));
  return fill(place, button('Get the files', async () => fill(place, await realm.api.read('rules/files', { version }).then(offer, failure)), 'small'));
}

export async function version({ id, query }) {
  const v = await realm.api.read('rules', { version: id });
  const from = query.from ? Number(query.from) : v.version - 1;
  const changes = query.from || from ? await differencesBetween(query.from ?? from, v.version) : differences({}, await settingsOf(v.version));
  const trouble = h('div', { hidden: true });
  return [
    heading([`Version ${v.version}`, current(v.version), rolledBack(v)], null, linkButton('versions', 'All versions'), rollBack(v.version, trouble)),
    trouble,
    panel(null, facts(
      ['Published', exactTime(v.published_at)], ['By', who(v.published_by)], ['Commit', commitLink(v.position)], ['Digest', h('code', v.digest)],
      ['Files', downloads(v.version), h('small', 'They are written afresh, without the comments of the upload.')])),
    panel(from ? `Changes from version ${from}` : 'What the first version has',
      realm.version > 1 && filters('Compare', [field('Compare with version', 'from', { type: 'number', min: 1, max: realm.version, value: from || '' })]),
      changes),
  ];
}
