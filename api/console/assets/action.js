// The dialog behind every command: a form, a review, and one confirmation.

import { fill, h } from './dom.js';
import { go, realm } from './realm.js';
import { button, failure, field, form, notice, toast } from './ui.js';

/**
 * The idempotency key of each command that has no sure answer yet. Sending it
 * again, even from a new dialog, therefore never does it twice.
 */
const undecided = new Map();

async function sendOnce(name, body) {
  const request = JSON.stringify([realm.id, name, body]);
  if (!undecided.has(request)) {
    // randomUUID is missing on plain HTTP.
    const random = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16).padStart(8, '0'));
    undecided.set(request, `console-${random.join('')}`);
  }
  try {
    const answer = await realm.api.command(name, body, undecided.get(request));
    undecided.delete(request);
    return answer;
  } catch (error) {
    if (error.undecided === false) undecided.delete(request);
    throw error;
  }
}

export const reasonField = () => field('Reason', 'reason', { rows: 2, required: true, maxlength: 1000, hint: 'It stays in the log for ever.' });

/**
 * Opens a command's dialog.
 *
 *   fields   the form's controls; without any, the dialog starts at the review
 *   body     makes the command's body from the form's values, or throws
 *   review   says what that body will do, or throws if it cannot be done
 *   done     the words for a success; or else result, which shows the answer in the dialog
 *   then     the address to show afterwards, if it is not this page
 */
export function act({ title, command, confirm, danger, fields, body, review, done, result, then }) {
  if (document.querySelector('dialog')) return;
  let busy = false;
  let sent = false;
  const dialog = h('dialog', {
    'aria-labelledby': 'dialog-title',
    onclose: () => {
      dialog.remove();
      if (sent) go(sent === 'accepted' && then);
    },
    oncancel: (event) => busy && event.preventDefault(),
  });
  // The second half of a double click must not press the button that has just appeared under it.
  dialog.addEventListener('click', (event) => {
    if (event.detail < 2 || !event.target.closest('button')) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  const trouble = h('div', { hidden: true });
  const leave = (text) => button(text, () => busy || dialog.close());
  const show = (content) => {
    trouble.hidden = true;
    fill(dialog, h('div.stack', h('h2', { id: 'dialog-title', tabindex: -1 }, title), content));
    (dialog.querySelector('input, textarea, select') ?? dialog.querySelector('h2')).focus();
  };
  const attempt = async (work) => {
    if (busy) return;
    const mark = (on) => dialog.querySelectorAll('button').forEach((one) => one.setAttribute('aria-disabled', String(on)));
    mark((busy = true));
    try {
      await work();
    } catch (error) {
      const unsure = sent && error.undecided && notice('warn', 'It may have been done all the same. Confirming again is safe: it is never done twice.');
      fill(trouble, h('div.stack', failure(error), unsure)).hidden = false;
    }
    mark((busy = false));
  };

  const send = async (decided) => {
    sent = true;
    const answer = await sendOnce(command, decided);
    sent = 'accepted';
    if (result) return show([result(answer), h('footer', leave('Close'))]);
    toast(done, ` Commit ${answer.position}.`);
    dialog.close();
  };
  const showReview = async (values) => {
    const decided = body(values);
    show([await review(decided), trouble, h('footer', fields ? button('Back', () => busy || showForm()) : leave('Cancel'),
      h('button', { class: danger ? 'danger' : 'primary', name: 'confirm', onclick: () => attempt(() => send(decided)) }, confirm))]);
  };
  const entry = fields && form('stack', (values) => attempt(() => showReview(values)), fields, h('footer', leave('Cancel'), h('button.primary', 'Review')));
  const showForm = () => {
    entry.lastChild.before(trouble);
    show(entry);
  };

  document.body.append(dialog);
  dialog.showModal();
  if (fields) return showForm();
  show([trouble, h('footer', leave('Cancel'))]);
  attempt(() => showReview({}));
}
