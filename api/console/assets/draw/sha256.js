// SHA-256 (FIPS 180-4) and HMAC (RFC 2104). A browser's own crypto.subtle is
// missing on plain HTTP, where a draw must be checkable too.

const BLOCK = 64;

const primes = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((p) => n % p)) primes.push(n);

/** The first 32 bits of the fraction of a prime's root, found bit by bit in whole numbers. */
function fractionOfRoot(prime, degree) {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= scaled) root |= bit;
  return Number(root & 0xffffffffn);
}

const INITIAL = primes.slice(0, 8).map((prime) => fractionOfRoot(prime, 2n));
const ROUNDS = primes.map((prime) => fractionOfRoot(prime, 3n));

const rotate = (x, by) => (x >>> by) | (x << (32 - by));

export function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK) * BLOCK);
  const input = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  input.setBigUint64(padded.length - 8, BigInt(bytes.length) * 8n);

  const state = Uint32Array.from(INITIAL);
  const w = new Uint32Array(64);
  for (let start = 0; start < padded.length; start += BLOCK) {
    for (let t = 0; t < 16; t++) w[t] = input.getUint32(start + 4 * t);
    for (let t = 16; t < 64; t++) {
      const [x, y] = [w[t - 15], w[t - 2]];
      w[t] = w[t - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3)) + w[t - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10));
    }
    let [a, b, c, d, e, f, g, h] = state;
    for (let t = 0; t < 64; t++) {
      const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[t] + w[t];
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
  }
  const digest = new DataView(new ArrayBuffer(32));
  state.forEach((word, i) => digest.setUint32(4 * i, word));
  return new Uint8Array(digest.buffer);
}

/** HMAC-SHA256, for a key of at most 64 bytes. */
export function hmac(key, message) {
  const padded = (byte) => Array.from({ length: BLOCK }, (_, i) => (key[i] ?? 0) ^ byte);
  return sha256([...padded(0x5c), ...sha256([...padded(0x36), ...message])]);
}

export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
export const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
