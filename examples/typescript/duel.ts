// Wins a duel through a client whose types are generated from /openapi.json.
import { randomUUID } from "node:crypto";
import createClient from "openapi-fetch";
import type { components, paths } from "./ledger.js";

type Problem = components["schemas"]["Problem"];

const ledger = createClient<paths>({
  baseUrl: process.env.STARLEDGER_URL ?? "http://127.0.0.1:8080",
  headers: { Authorization: `Bearer ${process.env.STARLEDGER_KEY}` },
});
const realm = "main";
const player = process.argv[2] ?? "tessa";

// Make one of these for each command, and reuse it if that command is sent again.
function once() {
  return { path: { realm }, header: { "Idempotency-Key": randomUUID() } };
}

function fail(problem: Problem): never {
  throw new Error(`${problem.status} ${problem.code}: ${problem.detail}`);
}

const registered = await ledger.POST("/v1/realms/{realm}/commands/register-player", { params: once(), body: { player } });
if (registered.error && registered.error.code !== "player_exists") fail(registered.error);

const started = await ledger.POST("/v1/realms/{realm}/commands/start-duel", { params: once(), body: { player, opponent: 1, kind: "story" } });
if (started.error) fail(started.error);
const { duel, commitment } = started.data.result;
console.log(`The loot is sealed under ${commitment}`);

const report = { duel, outcome: "win", rank: "S", axis: "POW" } as const;
const finished = await ledger.POST("/v1/realms/{realm}/commands/finish-duel", { params: once(), body: report });
if (finished.error) fail(finished.error);
const card: number | null = finished.data.result.card;
console.log(`${player} wins card ${card} and ${finished.data.result.stars} stars`);

const again = await ledger.POST("/v1/realms/{realm}/commands/finish-duel", { params: once(), body: report });
console.log(`A second report gets ${again.error?.code}`);

const account = await ledger.GET("/v1/realms/{realm}/players/{player}", { params: { path: { realm, player } } });
if (account.error) fail(account.error);
console.log(`${player} has ${account.data.stars} stars, and is busy with ${account.data.activity?.kind ?? "nothing"}`);

// The compiler knows each body's fields and their values.
// @ts-expect-error There is no rank E.
export const wrong: components["schemas"]["FinishDuelBody"] = { duel, outcome: "win", rank: "E" };
