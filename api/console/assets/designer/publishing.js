// @ts-check
// Publishing a rule set. Every way of doing it is checked first, shows what it would change,
// and is refused if someone else has published since the page was opened.

import { impactOf } from '../corrections/impact.js';
import { fill, h } from '../dom.js';
import { exactTime, instantOf } from '../format.js';
import { act } from '../parts/dialog.js';
import { refusal } from '../parts/refusals.js';
import { pageURL, realm } from '../realm.js';
import { field, notice } from '../ui.js';
import { labelsOf } from './changes.js';
import { differences, publishedSince, settingsOf, trail } from './review.js';

/**
 * @typedef {import('../parts/types.js').Content} Content
 * @typedef {import('./tree.js').Settings} Settings
 * @typedef {{path?: string, message: string}} Warning
 */

export const whenField = () => field('Takes effect', 'effective_at', { type: 'datetime-local', hint: `${realm.rules.timezone} time. Empty for at once.` });

/**
 * Says why a publication was refused. After a conflict, that is who changed what.
 * @param {any} error
 * @param {number} version The one that the change was based on.
 * @returns {Promise<Content>}
 */
export async function whyNot(error, version) {
  if (error.code !== 'rules_changed') return refusal(error);
  return [
    notice('bad', h('strong', 'Nothing was published. '), `The rules have changed since version ${version}, which you started from.`),
    await publishedSince(version).catch(refusal),
  ];
}

/**
 * @param {Warning} warning
 * @param {Settings} settings
 */
const warned = ({ path, message }, settings) => notice('warn', path && h('strong', trail(labelsOf(path, settings)), ': '), message);

/**
 * Checks a change to a version and asks for a confirmation. It throws if the check fails.
 * @param {object} publication
 * @param {string} publication.title
 * @param {number} publication.version The version that the page showed.
 * @param {Record<string, unknown>} publication.change The files, settings or older version.
 * @param {string} [publication.when] What was typed into whenField.
 * @param {() => void} [publication.accepted]
 * @returns {Promise<void>}
 */
export async function publish({ title, version, change, when, accepted }) {
  const at = instantOf(when);
  const body = { ...change, based_on: version, effective_at: at };
  const [checked, before] = await Promise.all([realm.api.post('rules/check', body), settingsOf(version)]);
  if (checked.change_count === 0) throw new Error(`that is the same as version ${version}, so there is nothing to publish`);
  // The impact is at the end of a review that may be long.
  const alarm = h('div.stack');
  const onresult = (/** @type {{large: boolean}} */ { large }) =>
    fill(alarm, large && notice('warn', 'This changes what players earn by a lot. See what it would have paid, below.'));
  act({
    title, wide: true, command: 'publish-rules', body: () => body, accepted, then: pageURL('versions'),
    confirm: at ? 'Schedule it' : `Publish version ${version + 1}`,
    done: at ? 'The new version is waiting for its time.' : `Version ${version + 1} is published.`,
    refused: (error) => whyNot(error, version),
    review: () => [
      h('p', `It passes every check, and takes the place of version ${version} `, at ? ['at ', exactTime(at)] : 'at once',
        '. What is under way finishes under the version that it began with.'),
      alarm,
      checked.notices?.map((/** @type {string} */ text) => notice('info', text)),
      checked.warnings?.map((/** @type {Warning} */ warning) => warned(warning, checked.settings)),
      differences(before, checked.settings, checked.tables ?? []),
      impactOf(body, { onresult }),
    ],
  });
}
