// Uploading a rule set.

import { publish, whenField, whyNot } from '../designer/publishing.js';
import { fill, h } from '../dom.js';
import { count } from '../format.js';
import { loadRules, realm } from '../realm.js';
import { button, field, form, heading, notice, panel, table } from '../ui.js';
import { waitingRules } from '../waiting.js';

const MAX_FILES = 16;
const MAX_BYTES = 8 << 20;
const MAX_EXCERPT = 200;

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

/** Leaves out the files of a folder that its rules.yaml does not mention. */
async function mentioned(inFolder) {
  const main = inFolder.find((file) => /^[^/]*\/rules\.yaml$/.test(file.webkitRelativePath));
  if (!main && inFolder.length) throw new Error('that folder has no rules.yaml');
  if (!main) return [];
  const [{ bytes }] = await readFiles([main]);
  // A name outside ASCII is compared without those letters, since the file's encoding is not known here.
  const plain = (text) => text.replace(/[^ -~]/g, '');
  const text = plain(linesOf(bytes).join(' '));
  return inFolder.filter((file) => file === main || (text.includes(plain(file.name)) && !file.webkitRelativePath.includes('/.')));
}

export async function upload() {
  const outcome = h('div.stack');
  let { version } = realm;
  const submit = async (values, { elements }) => {
    let files = [];
    fill(outcome);
    const again = async () => {
      await loadRules();
      ({ version } = realm);
      submit(values, { elements });
    };
    try {
      files = await readFiles([...elements.files.files, ...(await mentioned([...elements.folder.files]))]);
      const change = { files: files.map(({ name, bytes }) => ({ name, content: base64(bytes) })) };
      await publish({ title: 'Publish the uploaded rule set', version, change, when: values.effective_at });
    } catch (error) {
      const onward = error.code === 'rules_changed' && h('div.row', button('Review against the newest version', again));
      fill(outcome, error.faults ? panel('Faults', faultsTable(error.faults, files)) : panel(null, await whyNot(error, version), onward));
    }
  };
  const clearing = (other) => ({ target }) => {
    target.form.elements[other].value = '';
  };
  return [
    heading('Upload a rule set', `It replaces version ${realm.version} whole, including what was edited in the console. You see the changes before anything is published.`),
    await waitingRules(),
    form('panel', submit,
      h('div.columns',
        field('rules.yaml and its tables', 'files', { type: 'file', multiple: true, onchange: clearing('folder'), hint: `Up to ${MAX_FILES} files and ${MAX_BYTES >> 20} MiB.` }),
        field('Or their folder', 'folder', { type: 'file', webkitdirectory: true, onchange: clearing('files'), hint: 'For tables that are in subfolders.' })),
      h('div.fields', whenField()),
      h('div.row', h('button.primary', 'Check and review'))),
    outcome,
  ];
}
