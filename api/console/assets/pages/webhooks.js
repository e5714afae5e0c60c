// @ts-check
// A realm's webhooks, and what each has delivered.

import { Problem, may, path } from '../api.js';
import { h, joined } from '../dom.js';
import { count, exactTime, number, time } from '../format.js';
import { list } from '../parts/list.js';
import { who } from '../parts/who.js';
import { link, realm } from '../realm.js';
import { badge, button, facts, heading, notice, panel, table } from '../ui.js';
import { FORMATS, create, pause, remove, resume, rotate, sendTest, view } from './webhook-actions.js';

/** @import {Column} from '../parts/types.js' */
/** @import {Topic, Webhook} from './webhook-actions.js' */
/** @typedef {{position: number, cause: string, status?: number}} Failure */
/** @typedef {{at: string, through: number, delivered: number, failure?: Failure}} Delivery */

/** @type {Record<string, string>} */
const PAUSES = {
  admin: 'An admin paused it.',
  gone: 'The receiver answered 410, which asks for no more.',
  failing: 'Every attempt failed for three days.',
  restore: 'The realm was restored. Resume it only if this is the real realm, and not a copy.',
};

/** @type {Record<string, string>} */
const CAUSES = {
  status: 'The receiver did not accept it',
  redirect: 'The receiver redirected it; make a webhook with the new URL',
  blocked: 'The address is not public; the operator can allow it with --webhook-allow',
  dns: 'The host’s name could not be looked up',
  tls: 'The certificate is not trusted, or the port does not speak TLS',
  timeout: 'There was no answer in 15 s',
  connection: 'The connection was refused or broken',
};

/** @returns {Promise<{items: Webhook[], topics: Topic[]}>} */
const readAll = () => realm.api.read('webhooks');

/** @param {Webhook} hook */
function state({ paused, failures }) {
  if (paused) return badge('Paused', 'warn');
  return failures ? badge('Failing', 'bad') : badge('Sending', 'good');
}

/** @param {number} position */
const commit = (position) => (position ? link(`log/${position}`, `commit ${number(position)}`) : 'the start');

/** @type {Column<Webhook>[]} */
const WEBHOOKS = [
  ['Name', (hook) => link(path`webhooks/${hook.webhook}`, h('bdi', hook.name))],
  ['Receiver', (hook) => [h('bdi', hook.origin), h('small', FORMATS[hook.format])]],
  ['Topics', (hook) => joined(hook.topics), 'text'],
  ['State', (hook) => [state(hook), hook.failures > 0 && h('small', count(hook.failures, 'failure'), ' in a row')]],
];

/** @type {Column<Delivery>[]} */
const DELIVERIES = [
  ['When', (report) => exactTime(report.at)],
  ['Delivered', (report) => report.delivered > 0 && [count(report.delivered, 'commit'), h('small', 'up to ', commit(report.through))]],
  ['Failed', ({ failure }) => failure && [
    h('span.bad', CAUSES[failure.cause], failure.status && ` (HTTP ${failure.status})`), h('small', 'at ', commit(failure.position)),
  ], 'text'],
];

export async function webhooks() {
  const { items, topics } = await readAll();
  const none = ['No webhooks', 'A webhook tells your own service, or a Discord or Slack channel, what happens in the realm.'];
  return [
    heading('Webhooks', 'Each is sent the commits of its topics, in order.',
      may('create-webhook') && button('Create a webhook', () => create(topics), 'primary')),
    panel(null, table(WEBHOOKS, items, { none })),
  ];
}

/** @param {Webhook} hook */
const actions = (hook) => [
  may('test-webhook') && button('Send a test', () => sendTest(hook)),
  may('resume-webhook') && button(hook.paused ? 'Resume' : 'Retry or skip', () => resume(hook)),
  may('pause-webhook') && !hook.paused && button('Pause', () => pause(hook)),
  may('rotate-webhook-secret') && hook.format === 'json' && button('New secret', () => rotate(hook)),
  may('delete-webhook') && button('Delete', () => remove(hook)),
];

/** @param {{id: string}} address */
export async function webhook({ id }) {
  const hook = (await readAll()).items.find((one) => one.webhook === id);
  if (!hook) throw new Problem({ status: 404, detail: `there is no webhook ${id}`, faults: undefined });
  const none = ['Nothing has been sent', 'Deliveries show here within a few seconds, when the page is loaded again.'];
  return [
    heading(h('bdi', hook.name), state(hook), actions(hook)),
    hook.paused && notice('warn', `${PAUSES[hook.paused]} Nothing is lost: it goes on from where it was.`),
    !hook.paused && hook.failures > 0 && notice('bad', `${count(hook.failures, 'attempt')} in a row failed. The ledger keeps trying.`),
    panel(null, facts(
      ['Receiver', h('bdi', hook.origin)], ['Format', FORMATS[hook.format]], ['Topics', joined(hook.topics)], ['Sees', view(hook)],
      ['Done up to', commit(hook.through)], ['Created', [time(hook.created_at), ' by ', who(hook.created_by)]], ['Id', h('code', id)])),
    panel('Deliveries and failures', await list(path`webhooks/${id}/deliveries`, {}, DELIVERIES, { none })),
  ];
}
