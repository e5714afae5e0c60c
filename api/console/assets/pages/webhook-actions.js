// @ts-check
// The dialogs that create and change webhooks.

import { path } from '../api.js';
import { h, joined } from '../dom.js';
import { number } from '../format.js';
import { act } from '../parts/dialog.js';
import { pageURL } from '../realm.js';
import { facts, field, notice } from '../ui.js';

/**
 * @typedef {object} Webhook
 * @property {string} webhook
 * @property {string} name
 * @property {string} origin
 * @property {string} format
 * @property {string[]} topics
 * @property {boolean} [staff]
 * @property {string} created_at
 * @property {string} created_by
 * @property {number} through
 * @property {number} failures
 * @property {string} [paused]
 */
/** @typedef {{topic: string, staff: boolean}} Topic */

/** @type {Record<string, string>} */
export const FORMATS = { json: 'Signed JSON', discord: 'Discord', slack: 'Slack' };

/** @param {{staff?: boolean}} hook */
export const view = ({ staff }) => (staff ? 'What an auditor sees' : 'What a game server sees');

/** @param {{result: {secret: string}}} answer */
const showSecret = ({ result }) => [
  notice('warn', 'Copy the signing secret now. The console does not show it again.'),
  h('pre', result.secret),
];

/** @param {Topic} topic */
const topicBox = ({ topic, staff }) => field(staff ? `${topic} (staff)` : topic, `topic-${topic}`, { type: 'checkbox' });

/** @param {Topic[]} all */
export function create(all) {
  let signed = true;
  act({
    title: 'Create a webhook', command: 'create-webhook', confirm: 'Create the webhook', wide: true,
    fields: [
      field('Name', 'name', { required: true, maxlength: 100, hint: 'Who or what it is for.' }),
      field('URL', 'url', { type: 'url', required: true, maxlength: 2000, hint: 'It is stored encrypted, and only its host is shown.' }),
      field('Format', 'format', { options: Object.entries(FORMATS) }),
      h('div.stack', { role: 'group', 'aria-label': 'Topics' }, h('b', 'Topics'), h('div.ticked', all.map(topicBox))),
      field('Show the receiver what an auditor sees', 'staff', { type: 'checkbox', hint: 'A topic for staff implies it.' }),
    ],
    body(values) {
      const chosen = all.filter(({ topic }) => values[`topic-${topic}`]);
      if (!chosen.length) throw new Error('choose at least one topic');
      signed = values.format === 'json';
      const staff = Boolean(values.staff) || chosen.some((topic) => topic.staff);
      return { name: values.name, url: values.url, format: values.format, topics: chosen.map(({ topic }) => topic), staff };
    },
    review: (body) => facts(
      ['Name', h('bdi', body.name)], ['Receiver', h('bdi', new URL(body.url).origin)], ['Format', FORMATS[body.format]],
      ['Topics', joined(body.topics)], ['Sees', view(body)]),
    result: (answer) => signed && showSecret(answer),
    done: 'The webhook is created.',
    then: ({ webhook }) => pageURL(path`webhooks/${webhook}`),
  });
}

/** @param {Webhook} hook */
export const sendTest = ({ webhook, name }) => act({
  title: `Test ${name}`, command: 'test-webhook', confirm: 'Send', done: 'The test is on its way.',
  body: () => ({ webhook }),
  review: () => h('p', 'The receiver is sent this command’s own commit, after any that wait.'),
});

/** @param {Webhook} hook */
export const pause = ({ webhook, name }) => act({
  title: `Pause ${name}`, command: 'pause-webhook', confirm: 'Pause', done: 'The webhook is paused.',
  body: () => ({ webhook }),
  review: () => h('p', 'Nothing is sent until it is resumed, and nothing is lost.'),
});

/** @param {Webhook} hook */
export const resume = ({ webhook, name, through }) => act({
  title: `Go on with ${name}`, command: 'resume-webhook', confirm: 'Send now', done: 'The webhook is sending.',
  fields: field('Send the commits after', 'after', {
    type: 'number', min: 0, step: 1,
    hint: `Leave it empty to go on after commit ${number(through)}. A later commit skips some, and an earlier one repeats some.`,
  }),
  body: ({ after }) => ({ webhook, after: after ? Number(after) : undefined }),
  review: ({ after }) => h('p', after === undefined ? 'It goes on from where it was.' : `It goes on after commit ${number(after)}.`),
});

/** @param {Webhook} hook */
export const rotate = ({ webhook, name }) => act({
  title: `A new secret for ${name}`, command: 'rotate-webhook-secret', confirm: 'Make a new secret',
  body: () => ({ webhook }),
  review: () => h('p', 'For 24 hours, messages are signed with both the old secret and the new one.'),
  result: showSecret,
});

/** @param {Webhook} hook */
export const remove = ({ webhook, name }) => act({
  title: `Delete ${name}`, command: 'delete-webhook', confirm: 'Delete the webhook', danger: true, done: 'The webhook is deleted.',
  body: () => ({ webhook }),
  review: () => h('p', 'What it has not delivered is never sent. This cannot be undone.'),
  then: pageURL('webhooks'),
});
