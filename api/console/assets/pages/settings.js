// @ts-check
// The forms for a rule set's settings, a section at a time.

import { changesOf, labelsOf } from '../designer/changes.js';
import { dropDraft, openDraft, saveDraft } from '../designer/draft.js';
import { sectionForm } from '../designer/form.js';
import { publish, whenField, whyNot } from '../designer/publishing.js';
import { differences, publishedSince, trail } from '../designer/review.js';
import { general, sections } from '../designer/sections.js';
import { memberSlot } from '../designer/setting.js';
import { same } from '../designer/tree.js';
import { fill, h, joined } from '../dom.js';
import { count, zonedTime } from '../format.js';
import { go, link } from '../realm.js';
import { button, form, heading, linkButton, notice, panel, tabs } from '../ui.js';
import { waitingRules } from '../waiting.js';

/**
 * @typedef {import('../designer/draft.js').Draft} Draft
 * @typedef {import('../designer/setting.js').Slot} Slot
 * @typedef {import('../parts/types.js').Content} Content
 * @typedef {{path: string, message: string}} Fault
 */

/** @param {string} path */
const sectionOf = (path) => sections.find(({ key }) => key === path.split(/[.[]/)[0]);

/**
 * Parts a fault's path from its words. Its line is that of a file which the designer has never seen.
 * @param {{file: string, message: string}} fault
 * @returns {Fault}
 */
function faultOf({ file, message }) {
  const [, path, rest] = (file === 'rules.yaml' && /^([a-z_]+(?:\[[^\]]+\]|\.[^.[: ]+)*)(?::| (?=is missing)) ?(.*)$/s.exec(message)) || [];
  return path ? { path, message: rest } : { path: '', message: `${file}: ${message}` };
}

/**
 * Shows a text's times as the forms have them.
 * @param {string} text
 */
const inZone = (text) => text.split(/(\d{4}-\d\d-\d\dT[\d:.]+Z)/).map((part, i) => (i % 2 ? zonedTime(part) : part));

/**
 * @param {Draft} draft
 * @returns {Content}
 */
function faultList({ faults, settings }) {
  if (!faults?.length) return null;
  const line = (/** @type {Fault} */ { path, message }) =>
    h('p', path && [link('edit', trail(labelsOf(path, settings)), { section: sectionOf(path)?.key }), ': '], inZone(message));
  return notice('bad', h('strong', `${count(faults.length, 'fault')} at the last check. `), 'Nothing was published.', faults.map(line));
}

/**
 * @param {HTMLElement} controls
 * @param {Fault[]} [faults]
 */
function markFaults(controls, faults = []) {
  for (const control of controls.querySelectorAll('input, select, textarea')) {
    const name = control.getAttribute('name');
    control.ariaInvalid = faults.some(({ path }) => path === name) ? 'true' : null;
  }
}

/**
 * @param {Draft} draft
 * @returns {Promise<Content>}
 */
async function carriedOver({ carried, settings }) {
  if (!carried) return null;
  const clashes = [...new Set(carried.clashes)].map((path) => trail(labelsOf(path, settings)));
  return panel('The rules changed while you were editing',
    await publishedSince(carried.from),
    h('p', 'Your changes are kept, on top of those.'),
    clashes.length > 0 && notice('warn', h('strong', 'You both changed: '), joined(clashes, '; '), '. The forms have your values.'));
}

/**
 * @param {Draft} draft
 * @param {string | undefined} when
 * @returns {Promise<Content>} What went wrong besides faults, if anything.
 */
async function review(draft, when) {
  draft.faults = changesOf(draft.base, draft.settings).flatMap(({ path, fault }) => (fault ? [{ path, message: fault }] : []));
  try {
    if (!draft.faults.length) {
      await publish({ title: 'Publish these changes', version: draft.version, change: { settings: draft.settings }, when, accepted: dropDraft });
    }
  } catch (/** @type {any} */ error) {
    // The page is drawn afresh, which carries the draft over to the new version.
    if (error.code === 'rules_changed') go();
    else if (!error.faults) return whyNot(error, draft.version);
    draft.faults = error.faults?.map(faultOf);
  }
  return null;
}

/**
 * @param {Draft} draft
 * @returns {HTMLElement}
 */
function discarding(draft) {
  const discard = () => {
    dropDraft();
    go();
  };
  const place = h('div.stack');
  const ontoggle = () => fill(place, differences(draft.base, draft.settings), h('div.row', button('Discard these changes', discard, 'danger')));
  return h('details.panel', { ontoggle }, h('summary', 'Your changes so far'), place);
}

/**
 * Tabs for the sections that the game has, and a folded list of the others.
 * @param {Draft} draft
 * @param {string} shown
 * @param {Set<string>} touched
 */
function sectionMenu({ settings }, shown, touched) {
  const used = sections.filter(({ key }) => key === shown || key in settings || touched.has(key));
  const unused = sections.filter((section) => !used.includes(section));
  const choices = [{ key: '', label: 'General' }, ...used].map(({ key, label }) =>
    [key, [label, touched.has(key) && h('span.dot', { role: 'img', 'aria-label': 'changed' })]]);
  return [
    tabs('Sections', {}, 'section', shown, choices),
    unused.length > 0 && h('details', h('summary', 'Add a section'),
      h('div.row', unused.map(({ key, label }) => linkButton('edit', label, { section: key }, 'small')))),
  ];
}

/**
 * @param {{query: Record<string, string>}} address
 * @returns {Promise<Content>}
 */
export async function edit({ query }) {
  const draft = await openDraft();
  const section = sections.find(({ key }) => key === query.section);
  const tally = h('span.muted', { role: 'status' });
  const trouble = h('div.stack.wide', faultList(draft));
  const submit = h('button.primary', 'Review the changes');
  const menu = h('div.stack.sections');
  const discard = h('div');
  const recount = () => {
    const changes = changesOf(draft.base, draft.settings);
    const touched = new Set(changes.map(({ path }) => sectionOf(path)?.key ?? ''));
    fill(menu, sectionMenu(draft, section?.key ?? '', touched));
    fill(discard, changes.length > 0 && discarding(draft));
    tally.textContent = changes.length ? count(changes.length, 'change') : 'Nothing is changed yet';
    submit.disabled = same(draft.base, draft.settings);
  };

  /** @type {Slot} */
  const root = {
    name: '', was: draft.base, get: () => draft.settings,
    set(settings) {
      draft.settings = settings;
      saveDraft(draft);
      recount();
    },
  };
  const controls = panel(section?.label ?? 'General', section
    ? sectionForm(section, memberSlot(root, section.key, true), draft.settings)
    : h('div.fields', general.map((setting) => setting.edit?.(memberSlot(root, setting.key, true), draft.settings))));
  const check = async (/** @type {Record<string, string>} */ values) => {
    const other = await review(draft, values.effective_at);
    saveDraft(draft);
    fill(trouble, other, faultList(draft));
    markFaults(controls, draft.faults);
  };
  recount();
  markFaults(controls, draft.faults);
  return [
    heading('Edit the rules', `These are the settings of version ${draft.version}. The tables of cards, opponents, drops and the starter deck change by an upload.`),
    await waitingRules(),
    await carriedOver(draft),
    menu,
    form('stack', check, controls, discard, panel(null, h('div.fields', whenField())), h('div.panel.submit-bar', trouble, tally, submit)),
  ];
}
