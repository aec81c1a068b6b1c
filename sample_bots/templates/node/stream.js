// Plays bot.js against the referee; referee.proto tells the protocol.
//
// The oldest open decision is on the clock, so an answer must not wait while the bot thinks about
// the next. The bot therefore has the main thread, and a worker holds the stream.

import { on } from "node:events";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { isMainThread, parentPort, Worker } from "node:worker_threads";

const PIECE_MILLISECONDS = 10;
const PIECE_ANSWERS = 16; // Of those with a text, so that a message stays under 1 MiB.
const TEXT_LIMIT = 8192;
const ANIMALS = "crocodile parrot crab lion monkey hermit_crab octopus chameleon".split(" ");

async function holdStream() {
  const grpc = await import("@grpc/grpc-js");
  const { loadSync } = await import("@grpc/proto-loader");
  const file = fileURLToPath(new URL("referee.proto", import.meta.url));
  const definition = loadSync(file, { longs: String, enums: String, defaults: true });
  const { RefereeService } = grpc.loadPackageDefinition(definition).referee.v1;
  const credentials = grpc.credentials.createInsecure();
  const options = { "grpc.enable_http_proxy": 0 };
  const stream = new RefereeService(process.env.ARENA_ADDRESS, credentials, options).play();
  stream.on("data", (response) => parentPort.postMessage(response));
  stream.on("error", (error) => parentPort.postMessage({ ended: error.message }));
  stream.on("end", () => parentPort.postMessage({ ended: "the referee hung up" }));
  stream.write({ hello: { protocolVersion: 1, token: process.env.ARENA_TOKEN } });

  let answers = [];
  let texts = 0;
  let timer = null;
  function send() {
    clearTimeout(timer);
    stream.write({ answers });
    [answers, texts, timer] = [[], 0, null];
  }
  parentPort.on("message", ({ answer, isLast }) => {
    answers.push(answer);
    if (answer.log || answer.failure) texts += 1;
    if (isLast || texts === PIECE_ANSWERS) send();
    else timer ??= setTimeout(send, PIECE_MILLISECONDS);
  });
}

async function play() {
  const { choose } = await import("./bot.js");
  const takePrints = keepPrints();
  const worker = new Worker(new URL(import.meta.url));
  let settings;
  for await (const [{ welcome, decisions, ended }] of on(worker, "message")) {
    if (ended) {
      console.error(`The stream has ended: ${ended}`);
      process.exit(0);
    }
    if (welcome) settings = { params: JSON.parse(welcome.paramsJson), moveTime: welcome.moveTime };
    for (const decision of decisions) {
      const answer = { decisionId: decision.id };
      try {
        answer.move = sendable(String(await choose(viewOf(decision, settings))), 200);
      } catch (error) {
        answer.failure = { description: sendable(inspect(error), TEXT_LIMIT) };
      }
      answer.log = sendable(takePrints(), TEXT_LIMIT);
      worker.postMessage({ answer, isLast: decision === decisions.at(-1) });
    }
  }
}

function viewOf({ view, gameId, seed, timeLeft, events }, settings) {
  const cards = ({ animals }) => animals.map(word);
  const rows = view.rows.map(cards);
  return {
    ...view,
    ...settings,
    mode: word(view.mode),
    phase: word(view.phase),
    rows,
    row: rows[view.seat],
    decks: view.decks.map(cards),
    unseen: Object.fromEntries(ANIMALS.map((animal, at) => [animal, view.unseen[at]])),
    revealed: word(view.revealed),
    called: word(view.called),
    playedAt: view.playedAt ?? null,
    gameId,
    timeLeft,
    events: events.map(eventOf),
    random: seeded(BigInt(seed)),
  };
}

function eventOf({ seat, move, revealed, roundEnd: end }) {
  const roundEnd = end && {
    ...end,
    winner: end.winner ?? null,
    alliance: word(end.alliance),
    crown: word(end.crown),
  };
  return { seat, move, revealed: word(revealed), roundEnd };
}

// "ANIMAL_HERMIT_CRAB" is "hermit_crab", and "ANIMAL_UNSPECIFIED" is null.
function word(constant) {
  const text = String(constant).replace(/^[A-Z]+_/, "").toLowerCase();
  return text === "unspecified" ? null : text;
}

// A linear congruential generator on 64 bits, of which only the upper half is used.
function seeded(state) {
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 32n) / 2 ** 32;
  };
}

// Prints still reach the real streams, since a process that dies sends no log.
function keepPrints() {
  let printed = "";
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream);
    stream.write = (text, ...rest) => {
      if (printed.length < TEXT_LIMIT) printed += text;
      return write(text, ...rest);
    };
  }
  return () => {
    const taken = printed;
    printed = "";
    return taken;
  };
}

// Half of a surrogate pair is not UTF-8, and would spoil the whole message.
function sendable(text, limit) {
  return text && Buffer.from(text.slice(0, limit)).toString();
}

await (isMainThread ? play() : holdStream());
