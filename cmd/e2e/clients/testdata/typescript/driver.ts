// The suite's driver for the TypeScript client.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Ledger, type Mark, Problem } from 'starledger';

const MARK_FILE = 'mark.json';
const ledger = new Ledger({ url: process.env.STARLEDGER_URL, key: process.env.STARLEDGER_KEY });

const codeOf = (error: unknown): string => (error instanceof Problem ? error.code : String(error));

async function grant(stars: number, key?: string): Promise<void> {
  try {
    await ledger.send('grant', { player: 'ann', stars, reason: 'suite' }, { key });
    console.log(`granted ${stars}`);
  } catch (error) {
    console.log(`failed ${stars} ${codeOf(error)}`);
  }
}

function savedMark(): Mark {
  return existsSync(MARK_FILE) ? (JSON.parse(readFileSync(MARK_FILE, 'utf8')) as Mark) : { position: 0 };
}

async function follow(after?: Mark): Promise<void> {
  try {
    const feed = await ledger.openFeed({ after, topics: ['books'] });
    if (!after) console.log('following');
    for await (const commit of feed) {
      writeFileSync(MARK_FILE, JSON.stringify(feed.mark));
      for (const event of commit.events) {
        if (event.type === 'AssetsMoved.v1') console.log(`moved ${event.data.stars}`);
      }
    }
  } catch (error) {
    console.log(`ended ${codeOf(error)}`);
  }
}

let grants = Promise.resolve();
for await (const line of createInterface({ input: process.stdin })) {
  const [order, first, second] = line.split(' ');
  if (order === 'grant') {
    grants = grants.then(() => grant(Number(first), second));
    console.log(`queued ${first}`);
  } else if (order === 'stars') {
    console.log(`stars ${(await ledger.read('players/{player}', { player: 'ann' })).stars}`);
  } else {
    void follow(first === 'afresh' ? undefined : savedMark());
  }
}

/** It is never called. The package's types must refuse each of these. */
export async function mistakes(): Promise<void> {
  // @ts-expect-error There is no such command.
  await ledger.send('grand', { player: 'ann', reason: 'r' });
  // @ts-expect-error There is no rank E.
  await ledger.send('finish-duel', { duel: 'd', outcome: 'win', rank: 'E' });
  // @ts-expect-error The path needs its player.
  await ledger.read('players/{player}');
  // @ts-expect-error A ban has no preview.
  await ledger.preview('ban-player', { player: 'ann', reason: 'r' });
  // @ts-expect-error The answer has no such field.
  console.log((await ledger.read('status')).stars);
}
