import { FileError, SeededRandom } from '@rehearsal/support';
import type { CompiledModel } from '../compile/compile-model';
import type { ExpectedMessage } from '../interaction';
import type { Step } from '../net/net';
import { settle, startOf, waysToEnd } from '../net/silent-moves';
import { nextMoves, type State } from '../replay/positions';

const ATTEMPTS = 200;
/** A run that goes round for ever costs far more than one that gets stuck. */
const ENDLESS_ATTEMPTS = 20;
const CHANCE_TO_STOP = 0.6;

export interface RunMessage extends ExpectedMessage {
  /** For a reply: the index of its request in the run. */
  readonly answers: number | undefined;
}

type NextMove = ReturnType<typeof nextMoves>[number];

/** The beginning of a run, or a whole one. */
interface Path extends State {
  readonly taken: readonly { readonly step: Step; readonly answers: number | undefined }[];
  readonly elements: readonly string[];
}

function starts({ diagrams }: CompiledModel): Path[] {
  return diagrams.map(({ net }) => ({ net, taken: [], ...settle(net, startOf(net).tokens) }));
}

/** What has been done grows less likely, and a further round of it much less, or nested loops would seldom end. */
function weightOf({ step, extra }: NextMove, uses: ReadonlyMap<Step, number>): number {
  return (1 + (uses.get(step) ?? 0)) ** (extra ? -2 : -1);
}

function movesAfter(path: Path): readonly NextMove[] {
  return nextMoves(path, { slot: path.taken.length });
}

function extended(path: Path, { step, marking, elements, answers }: NextMove): Path {
  return {
    net: path.net,
    marking,
    taken: [...path.taken, { step, answers }],
    elements: [...path.elements, ...elements],
  };
}

function ended(path: Path): Path | undefined {
  const elements = waysToEnd(path.net, path.marking);
  return elements && { ...path, elements: [...path.elements, ...elements] };
}

/** Goes on at random. It fails in a deadlock, which a model may have on some of its ways. */
function complete(
  start: Path,
  random: SeededRandom,
  chanceToStop: number,
  onEndless?: () => void,
): Path | undefined {
  const longest = start.taken.length + 1000 + 20 * start.net.homes.size;
  const uses = new Map<Step, number>();
  const use = ({ step }: { readonly step: Step }): void => void uses.set(step, (uses.get(step) ?? 0) + 1);
  start.taken.forEach(use);
  // Grown in place, since a copy at each step would cost the square of the run's length.
  const path = { ...start, taken: [...start.taken], elements: [...start.elements] };
  while (path.taken.length < longest) {
    const end = ended(path);
    if (end && path.taken.length > 0 && random.chance(chanceToStop)) return end;
    const options = movesAfter(path).map((move) => ({ move, weight: weightOf(move, uses) }));
    let lot = random.next() * options.reduce((sum, { weight }) => sum + weight, 0);
    const chosen = options.find(({ weight }) => (lot -= weight) <= 0) ?? options[0];
    if (chosen === undefined) return end;
    const { step, answers, marking, elements } = chosen.move;
    use(chosen.move);
    path.marking = marking;
    path.taken.push({ step, answers });
    path.elements.push(...elements);
  }
  onEndless?.();
  return undefined;
}

function messagesOf({ taken }: Path): RunMessage[] {
  const answered = new Set<number>();
  const messages = taken.map(({ step, answers }, index) => {
    const { expected, repliesTo } = step;
    if (repliesTo === undefined) return { ...expected, answers };
    const request = taken.findLastIndex(
      ({ step: other }, at) =>
        at < index && !answered.has(at) && other.repliesTo === undefined && repliesTo.includes(other),
    );
    answered.add(request);
    return { ...expected, answers: request };
  });
  if (!answered.has(-1)) return messages;
  // With more replies than requests, they can only be callbacks.
  return taken.map(({ step: { expected, repliesTo, names }, answers }) =>
    repliesTo === undefined
      ? { ...expected, answers }
      : { ...expected, kind: 'request', operation: names[0] ?? '', answers },
  );
}

export function randomRun(model: CompiledModel, random: SeededRandom): RunMessage[] {
  let silent: Path | undefined;
  let [attempts, endless] = [0, 0];
  for (; attempts < ATTEMPTS && endless < ENDLESS_ATTEMPTS; attempts++) {
    const path = complete(random.pick(starts(model)), random, CHANCE_TO_STOP, () => endless++);
    if (path && path.taken.length > 0) return messagesOf(path);
    silent ??= path;
  }
  if (silent) return [];
  throw new FileError(
    `none of ${attempts} runs of the model came to an end. Look for a parallel join or a receive that waits in vain, or a loop with no way out.`,
    { file: model.document.file },
  );
}

/** Whole runs that together pass every task and branch that can be passed. */
export function coveringRuns(model: CompiledModel): RunMessage[][] {
  const random = new SeededRandom(1);
  const covered = new Set<string>();
  const seen = new Set<string>();
  const runs: RunMessage[][] = [];
  const isNew = (elements: readonly string[]): boolean => elements.some((element) => !covered.has(element));
  const keep = (path: Path | undefined): void => {
    if (path === undefined || path.taken.length === 0 || !isNew(path.elements)) return;
    for (const element of path.elements) covered.add(element);
    runs.push(messagesOf(path));
  };
  const frontier = starts(model);
  for (let path = frontier.pop(); path; path = frontier.pop()) {
    keep(ended(path));
    const options = movesAfter(path).filter(({ elements }) => elements.some((element) => !seen.has(element)));
    for (const { elements } of options) for (const element of elements) seen.add(element);
    for (const move of options.reverse()) frontier.push(extended(path, move));
    if (options.length > 0) continue;
    for (let attempt = 0; attempt < 10 && isNew(path.elements); attempt++) keep(complete(path, random, 1));
  }
  return runs;
}
