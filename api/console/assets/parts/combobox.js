// @ts-check
// A text box that suggests as one types: the combobox of the ARIA Authoring Practices.

import { fill, h } from '../dom.js';
import { alike } from './search.js';

/** @typedef {{value: string, label: string, note?: string}} Option */
/** @typedef {{none: string, choose: string, found: (count: number) => string}} Texts */
/**
 * @typedef {object} Settings
 * @property {string | number} [value]
 * @property {boolean} [free] A text that names no suggestion is the value itself, rather than a mistake.
 * @property {boolean} [required]
 * @property {boolean} [autofocus]
 * @property {string} [hint]
 * @property {string} [placeholder]
 * @property {Texts} [texts]
 * @property {(option: Option) => void} [onpick]
 */
/**
 * @typedef {object} Source
 * @property {(typed: string) => Option[] | Promise<Option[]>} suggest
 * @property {(value: string) => string | Promise<string>} [shown] The text that stands for a value.
 * @property {boolean} [empties] A choice is handed to onpick and not kept.
 */

export const MAX_SUGGESTED = 20;
const MAX_TYPED = 100;
const LIST_HEIGHT = 280;

/** @type {Texts} */
const ENGLISH = { none: 'Nothing matches', choose: 'Choose one of the suggestions.', found: (count) => `${count} suggested` };

let made = 0;

/**
 * Puts the list under its box, or over it. It is fixed, so that a dialog does not clip it.
 * @param {HTMLElement} list
 * @param {HTMLElement} box
 */
function place(list, box) {
  const { left, top, bottom, width } = box.getBoundingClientRect();
  const below = innerHeight - bottom;
  const upwards = below < LIST_HEIGHT / 2 && top > below;
  Object.assign(list.style, {
    left: `${left}px`, width: `${width}px`, maxHeight: `${Math.min(LIST_HEIGHT, (upwards ? top : below) - 8)}px`,
    top: upwards ? '' : `${bottom + 2}px`, bottom: upwards ? `${innerHeight - top + 2}px` : '',
  });
}

/**
 * A labelled combobox. Its value is in a hidden input, which fires change, and shows a value that a script gives it with that event.
 * @param {string} label
 * @param {string} name
 * @param {Settings & Source} settings
 * @returns {HTMLElement}
 */
export function combobox(label, name, settings) {
  const { suggest, shown = String, free, empties, required, autofocus, hint, placeholder, texts = ENGLISH, onpick } = settings;
  const id = `combobox-${++made}`;
  /** @type {HTMLInputElement} */
  const kept = h('input', { type: 'hidden', name, value: settings.value ?? '' });
  /** @type {HTMLInputElement} */
  const box = h('input', {
    id, role: 'combobox', required, autofocus, placeholder, maxlength: MAX_TYPED, autocomplete: 'off', spellcheck: 'false',
    'aria-autocomplete': 'list', 'aria-expanded': 'false', 'aria-controls': `${id}-list`, 'aria-describedby': hint && `${id}-hint`,
  });
  /** @type {HTMLElement} */
  const list = h('ul.suggestions', { id: `${id}-list`, role: 'listbox', 'aria-label': label, tabindex: -1, hidden: true });
  const status = h('span.unseen', { role: 'status' });
  /** @type {Option[]} */
  let options = [];
  let active = -1;
  let asked = 0;
  let opened = new AbortController();

  /** @param {string} value */
  const keep = (value) => {
    box.setCustomValidity(box.value.trim() && !value ? texts.choose : '');
    if (kept.value === value) return;
    kept.value = value;
    kept.dispatchEvent(new CustomEvent('change', { bubbles: true }));
  };

  /** @param {number} index */
  const activate = (index) => {
    active = index;
    [...list.children].forEach((item, i) => item.setAttribute('aria-selected', String(i === index)));
    box.setAttribute('aria-activedescendant', list.children[index]?.id ?? '');
    list.children[index]?.scrollIntoView({ block: 'nearest' });
  };

  const close = () => {
    opened.abort();
    list.hidden = true;
    box.ariaExpanded = 'false';
    activate(-1);
  };

  /** @param {Option} option */
  const pick = (option) => {
    asked++;
    box.value = empties ? '' : option.label;
    keep(empties ? '' : option.value);
    close();
    onpick?.(option);
  };

  /** @param {string} otherwise What to say if there are no options. */
  const open = (otherwise) => {
    close();
    const items = options.map((option, i) => h('li', { id: `${id}-${i}`, role: 'option', onclick: () => pick(option) },
      h('bdi', option.label), ' ', option.note && h('small', option.note)));
    fill(list, items.length ? items : h('li.muted', { role: 'option', 'aria-disabled': 'true' }, otherwise));
    status.textContent = items.length ? texts.found(items.length) : otherwise;
    list.hidden = false;
    box.ariaExpanded = 'true';
    place(list, box);
    opened = new AbortController();
    for (const type of ['scroll', 'resize']) addEventListener(type, () => place(list, box), { capture: true, signal: opened.signal });
  };

  /** @param {boolean} typed Whether the text has changed, and may now spell one option out. */
  const ask = async (typed) => {
    const turn = ++asked;
    const text = box.value.trim();
    let otherwise = texts.none;
    /** @type {Option[]} */
    let found = [];
    list.ariaBusy = 'true';
    try {
      found = await suggest(text);
    } catch (error) {
      otherwise = /** @type {Error} */ (error).message;
    }
    if (turn !== asked) return;
    list.ariaBusy = 'false';
    options = found.slice(0, MAX_SUGGESTED);
    const spelled = options.filter((option) => option.value === text || alike(option.label, text));
    if (typed && text && !empties && spelled.length === 1) keep(spelled[0].value);
    if (document.activeElement === box && (text || options.length)) open(otherwise);
    else close();
  };

  const showKept = async () => {
    const turn = ++asked;
    box.value = kept.value;
    box.setCustomValidity('');
    const text = kept.value && (await shown(kept.value));
    if (turn === asked) box.value = text;
  };

  box.addEventListener('input', () => {
    activate(-1);
    keep(free ? box.value.trim() : '');
    ask(true);
  });
  box.addEventListener('click', () => list.hidden && ask(false));
  box.addEventListener('blur', close);
  box.addEventListener('keydown', (event) => {
    if (event.isComposing) return;
    if (list.hidden) {
      if (event.key === 'ArrowDown') ask(false);
      return;
    }
    // Enter sends the form if the text can stand as it is, and otherwise takes the first suggestion.
    const unfinished = !free && !kept.value && box.value.trim();
    const chosen = options[active] ?? (unfinished ? options[0] : undefined);
    if (event.key === 'ArrowDown') activate((active + 1) % options.length);
    else if (event.key === 'ArrowUp') activate(active > 0 ? active - 1 : options.length - 1);
    else if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && chosen) pick(chosen);
    else return;
    event.preventDefault();
  });
  // A press on the list must not take the focus, which would close it before the click.
  list.addEventListener('mousedown', (event) => event.preventDefault());
  kept.addEventListener('change', (event) => event instanceof CustomEvent || showKept());
  showKept();
  return h('div.field.combobox', h('label', { for: id }, label), box, hint && h('small', { id: `${id}-hint` }, hint), kept, list, status);
}
