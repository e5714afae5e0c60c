// The parts that pages are made of.

import { queryOf } from './api.js';
import { fill, h } from './dom.js';
import { explain, number, words } from './format.js';
import { go, pageURL } from './realm.js';

const TOAST_MS = 6000;

export const heading = (title, about, ...actions) =>
  h('header.heading', h('div', h('h1', { tabindex: -1 }, title), about && h('p', about)), actions.some(Boolean) && h('div.row', actions));

/** A titled box. The title may be [title, what stands opposite it]. */
export function panel(title, ...children) {
  const [name, aside] = Array.isArray(title) ? title : [title];
  return h('section.panel', name && h('header', h('h2', name), aside), children);
}

export const badge = (text, tone) => h('span.badge', { class: tone }, text);
export const notice = (tone, ...children) => h('div.notice', { class: tone, role: tone === 'bad' && 'alert' }, children);
export const empty = (title, help) => h('div.empty', h('strong', title), help && h('span', help));
export const button = (text, onclick, kind) => h('button', { type: 'button', class: kind, onclick }, text);
export const linkButton = (to, text, params, kind) => h('a.button', { href: pageURL(to, params), class: kind }, text);
export const failure = (error) => notice('bad', explain(error).replace(/\.?$/, '.'));

const tones = {
  win: 'good', settled: 'good', finished: 'good', open: 'info', playing: 'info', voided: 'bad',
  uncommon: 'good', rare: 'info', very_rare: 'warn', epic: 'good', legendary: 'warn',
};

/** An outcome, a status or a rarity. */
export const tag = (code, text = words(code)) => badge(text, Object.hasOwn(tones, code) && tones[code]);

/** Pairs of a label and a value. A pair without a value is left out. */
export const facts = (...pairs) =>
  h('dl.facts', pairs.filter((pair) => pair && (pair[1] || pair[1] === 0)).map(([label, ...value]) => [h('dt', label), h('dd', value)]));

/** Headline figures, each [label, value, remark]. */
export const stats = (...figures) =>
  h('dl.stats', figures.filter(Boolean).map(([label, value, remark]) => h('div.panel', h('dt', label), h('dd', h('b', value), remark && h('small', remark)))));

export function bar(share, tone) {
  const filled = h('i');
  filled.style.width = `${Math.min(1, share) * 100}%`;
  return h('span.bar', { class: tone, 'aria-hidden': 'true' }, filled);
}

export function toast(...children) {
  const shown = notice('good', children);
  fill(document.getElementById('toasts'), shown);
  setTimeout(() => shown.remove(), TOAST_MS);
}

// A column is [title, item => cell, classes]. The classes are number, text (may be
// long) and optional (left out on a phone).
const rowOf = (columns, item, marked) =>
  h('tr', { class: marked?.(item) && 'marked' }, columns.map(([title, cell, classes]) => {
    const value = cell(item);
    const shown = h('td', { class: classes, 'data-label': title }, typeof value === 'number' ? number(value) : value);
    // Colour alone does not set a link off from text beside it.
    if ([...shown.childNodes].some((node) => node instanceof Text && node.data.trim())) shown.classList.add('prose');
    return shown;
  }));

/** A table. Unless it is compact, a phone shows each row as a card. */
export function table(columns, items, { none, marked, compact } = {}) {
  if (!items.length && none) return empty(...none);
  columns = columns.filter(Boolean);
  return h('div.table', h('table', { class: !compact && 'cards' },
    h('thead', h('tr', columns.map(([title, , classes]) => h('th', { scope: 'col', class: classes }, title || h('span.unseen', 'More'))))),
    h('tbody', items.map((item) => rowOf(columns, item, marked)))));
}

/** A labelled control. options makes it a choice among [value, text] pairs, and rows a text area. */
export function field(label, name, { hint, options, value, ...attributes } = {}) {
  let control = h(attributes.rows ? 'textarea' : 'input', { name, autocomplete: 'off', ...attributes });
  if (options) control = h('select', { name, ...attributes }, options.map(([id, text]) => h('option', { value: id }, text)));
  if (attributes.type === 'checkbox') {
    control.checked = Boolean(value);
    return h('label.field.tick', control, h('span', label), hint && h('small', hint));
  }
  if (value !== undefined && value !== null) control.value = value;
  return h('label.field', h('span', label), control, hint && h('small', hint));
}

export function form(classes, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)), event.target);
  };
  return h('form', { class: classes, onsubmit }, children);
}

/** A form whose fields become the query of this page's address, with those in kept. */
export const filters = (action, fields, kept = {}) =>
  form('filters', (values) => go(location.pathname + queryOf({ ...kept, ...values })), fields, h('button', action));

/** Links that set one parameter of this page's query. */
export const tabs = (label, query, name, current, choices) =>
  h('nav.tabs', { 'aria-label': label }, choices.map(([value, text]) =>
    h('a', { href: location.pathname + queryOf({ ...query, [name]: value }), 'aria-current': value === current && 'page' }, text)));

/** Has the browser save some bytes as a file. */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), TOAST_MS);
}
