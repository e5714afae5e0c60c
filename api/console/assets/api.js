// The session, and calls to the API.

const TOKEN_HEADER = 'Starledger-Console';
const ANSWER_WITHIN_MS = 60_000;

/** Who is signed in: {sender, role, permissions, realm, token}, or empty. The root key has no realm. */
export let session = {};

export const isRoot = () => session.sender === 'root';
export const isAdmin = () => session.role === 'admin';
/** Whether the key has a permission, such as the name of a command. */
export const may = (permission) => Boolean(session.permissions?.includes(permission));
export const mayEnter = (realm) => isRoot() || session.realm === realm;

/** An answer other than success. The status is 0 if none came. */
export class Problem extends Error {
  constructor({ status = 0, code = 'unreachable', detail, faults }) {
    super(detail);
    Object.assign(this, { status, code, faults });
  }

  /** Whether a command that got this answer may have been carried out all the same. */
  get undecided() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

async function send(url, { method = 'GET', body, headers, signal = AbortSignal.timeout(ANSWER_WITHIN_MS) } = {}) {
  let response;
  try {
    response = await fetch(url, {
      method, signal, cache: 'no-store', body: body && JSON.stringify(body),
      headers: { [TOKEN_HEADER]: session.token ?? 'none', ...(body && { 'Content-Type': 'application/json' }), ...headers },
    });
  } catch {
    throw new Problem({ detail: 'the ledger did not answer; check the connection and try again' });
  }
  if (response.ok) return response;
  if (response.status === 401 && url.startsWith('/console/api/')) dispatchEvent(new Event('signedout'));
  const unexplained = { code: 'proxy', detail: `the answer was ${response.status}, and did not come from the ledger` };
  throw new Problem({ ...(await response.json().catch(() => unexplained)), status: response.status });
}

const call = async (url, options) => (await send(url, options)).json();

async function changeSession(method, body) {
  session = await call('/console/session', { method, body });
}

export const loadSession = () => changeSession('GET');
export const signIn = (key) => changeSession('POST', { key });
export const signOut = () => changeSession('DELETE');
export const listRealms = async () => (await call('/console/api/v1/realms')).items;

/** An idempotency key. randomUUID is missing on plain HTTP. */
export const newKey = () => `console-${[...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16).padStart(8, '0')).join('')}`;

/** A template tag that escapes each value as one segment of a path. */
export const path = (texts, ...values) => String.raw({ raw: texts }, ...values.map(encodeURIComponent));

export function queryOf(params = {}) {
  const text = new URLSearchParams(Object.entries(params).filter(([, value]) => value || value === 0)).toString();
  return text && `?${text}`;
}

/** The API of one realm: with the session's key if that is for the realm, and otherwise with none. */
export function apiOf(realm) {
  const url = (to, params) => `${mayEnter(realm) ? '/console/api' : ''}${path`/v1/realms/${realm}`}/${to}${queryOf(params)}`;
  return {
    read: (to, params) => call(url(to, params)),
    open: (to, params, signal) => send(url(to, params), { signal }),
    post: (to, body) => call(url(to), { method: 'POST', body }),
    command: (name, body, key) => call(url(`commands/${name}`), { method: 'POST', body, headers: { 'Idempotency-Key': key } }),
    downloadURL: (to, params) => url(to, { ...params, console_token: session.token }),
  };
}
