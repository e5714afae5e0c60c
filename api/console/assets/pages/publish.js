// Publishing a rule set. Every way of doing it is checked first, shows its changes,
// and is refused if someone else has published since.

import { act } from '../parts/dialog.js';
import { fill, h } from '../dom.js';
import { count, number } from '../format.js';
import { pageURL, realm } from '../realm.js';
import { failure, field, form, heading, notice, panel, table } from '../ui.js';

const MAX_FILES = 16;
const MAX_BYTES = 8 << 20;
const MAX_EXCERPT = 200;

export const changesTable = ({ changes, change_count: total }) => [
  table([
    ['Setting', (c) => h('code', c.path), 'text'],
    ['Before', (c) => (c.before ? h('bdi.bad', c.before) : h('span.muted', 'Not there'))],
    ['After', (c) => (c.after ? h('bdi.good', c.after) : h('span.muted', 'Removed'))],
  ], changes, { none: ['No differences', 'The two rule sets are the same.'] }),
  total > changes.length && h('small', `These are the first ${number(changes.length)} of ${number(total)} changes.`),
];

/** Checks a body of publish-rules, and asks for a confirmation. It throws if the check fails. */
export async function publish(title, body) {
  const difference = await realm.api.post('rules/check', body);
  act({
    title, command: 'publish-rules', confirm: `Publish version ${difference.from + 1}`, done: `Version ${difference.from + 1} is published.`,
    then: pageURL('versions'), body: () => ({ ...body, based_on: difference.from }),
    review: () => [
      h('p', `It passes every check, and makes ${count(difference.change_count, 'change')} to version ${difference.from}. What is under way finishes under the version that it began with.`),
      changesTable(difference),
    ],
  });
}

function linesOf(bytes) {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.slice(0, 2).join()] ?? 'utf-8';
  return new TextDecoder(encoding).decode(bytes).split(/\r\n|\r|\n/);
}

function faultsTable(faults, files) {
  const lines = new Map(files.map(({ name, bytes }) => [name, linesOf(bytes)]));
  return [
    notice('bad', h('strong', `${count(faults.length, 'fault')}. `), 'Nothing was published. Mend the files, and choose them again.'),
    table([
      ['File', (f) => h('code', f.file)], ['Line', (f) => f.line, 'number'],
      ['Fault', (f) => {
        const line = lines.get(f.file)?.[f.line - 1]?.trim().slice(0, MAX_EXCERPT);
        return [f.message, line && h('pre', line)];
      }, 'text'],
    ], faults),
  ];
}

function base64(bytes) {
  const CHUNK = 8192;
  let text = '';
  for (let i = 0; i < bytes.length; i += CHUNK) text += String.fromCharCode(...bytes.subarray(i, i + CHUNK));
  return btoa(text);
}

async function readFiles(chosen) {
  if (!chosen.length) throw new Error('choose rules.yaml and its tables, or their folder');
  if (chosen.length > MAX_FILES) throw new Error(`that is ${chosen.length} files, and the most is ${MAX_FILES}`);
  if (chosen.reduce((total, file) => total + file.size, 0) > MAX_BYTES) throw new Error(`the files have more than ${MAX_BYTES >> 20} MiB together`);
  return Promise.all(chosen.map(async (file) => ({
    name: file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name,
    bytes: new Uint8Array(await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} has changed since it was chosen; choose it again`);
    })),
  })));
}

export function upload() {
  const outcome = h('div.stack');
  const submit = async (_, { elements }) => {
    let files = [];
    fill(outcome);
    try {
      const inFolder = [...elements.folder.files].filter((file) => /\.(ya?ml|[ct]sv|txt)$/i.test(file.name) && !file.webkitRelativePath.includes('/.'));
      files = await readFiles([...elements.files.files, ...inFolder]);
      await publish('Publish the uploaded rule set', { files: files.map(({ name, bytes }) => ({ name, content: base64(bytes) })) });
    } catch (error) {
      fill(outcome, error.faults ? panel('Faults', faultsTable(error.faults, files)) : failure(error));
    }
  };
  const clearing = (other) => ({ target }) => {
    target.form.elements[other].value = '';
  };
  return [
    heading('Upload a rule set', `It replaces version ${realm.version} whole, including what was edited in the console. You see the changes before anything is published.`),
    form('panel', submit,
      h('div.columns',
        field('rules.yaml and its tables', 'files', { type: 'file', multiple: true, onchange: clearing('folder'), hint: `Up to ${MAX_FILES} files and ${MAX_BYTES >> 20} MiB.` }),
        field('Or their folder', 'folder', { type: 'file', webkitdirectory: true, onchange: clearing('files'), hint: 'For tables that are in subfolders.' })),
      h('div.row', h('button.primary', 'Check and review'))),
    outcome,
  ];
}
