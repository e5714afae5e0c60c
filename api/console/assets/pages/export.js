// @ts-check
// Downloads of a checkpoint and of the log.

import { fill, h } from '../dom.js';
import { number } from '../format.js';
import { realm } from '../realm.js';
import { button, failure, field, form, heading, notice, panel, save } from '../ui.js';

/** @import {Values} from '../parts/types.js' */

function checkpointPanel() {
  const { api, id } = realm;
  const outcome = h('div.stack');
  const sign = async () => {
    try {
      const text = await (await api.open('checkpoint')).text();
      save(`${id}.checkpoint`, text);
      fill(outcome, h('pre', text));
    } catch (error) {
      fill(outcome, failure(error));
    }
  };
  return panel('1. A checkpoint',
    h('p', 'A signed note of the realm, its position and its hash. Keep it elsewhere: it exposes a log that is later cut or rewritten.'),
    h('div.row', button('Download a checkpoint', sign, 'primary')), outcome);
}

/**
 * A link streams to the disk, where a script would hold the whole log in memory. But a link shows
 * no error, so the same request is tried first, and dropped once it is answered.
 * @param {Values} range
 */
async function downloadLog({ first, last }) {
  const { api, id } = realm;
  if (last && Number(last) < Number(first)) throw new Error('the last commit is before the first');
  const params = { after: Number(first) > 1 && Number(first) - 1, until: last };
  const trial = await api.open('export', params);
  await trial.body?.cancel();
  h('a', { href: api.downloadURL('export', params), download: `${id}.jsonl` }).click();
}

/** @param {number} head */
function logPanel(head) {
  const outcome = h('div.stack');
  const begun = () => notice('info', 'The download has begun. Your browser shows whether it ends well.');
  /** @param {Values} range */
  const submit = async (range) => fill(outcome, await downloadLog(range).then(begun, failure));
  const bounds = { type: 'number', min: 1 };
  return panel('2. The log',
    h('p', `JSON Lines, one commit a line. The log had ${number(head)} commits when this page was loaded.`),
    form('stack', submit,
      h('div.fields',
        field('First commit', 'first', { ...bounds, placeholder: 1 }), field('Last commit', 'last', { ...bounds, placeholder: 'The latest' })),
      h('div.row', h('button.primary', 'Download the log'))),
    outcome);
}

export async function exportPage() {
  const { api, id } = realm;
  const { position: head } = await api.read('status');
  return [
    heading('Export', 'Take the history away, and check it without trusting this server.'),
    h('div.columns.top', checkpointPanel(), logPanel(head)),
    panel('3. Verify them offline', h('pre', `starledger verify ${id}.jsonl --checkpoint ${id}.checkpoint`),
      h('p.muted', 'This needs the log from its first commit. For a large one, ', h('code', 'starledger export'), ' resumes after a break.')),
  ];
}
