import { announceRun, matchesPattern, type MessagePattern } from '@rehearsal/core';
import {
  chooserOf,
  isHeartbeat,
  isLost,
  isReply,
  patternOf,
  Silences,
  StepTemplates,
  testerOf,
  timeLeft,
  Trials,
  unnamedIn,
  type ChooseMessages,
} from '@rehearsal/metamorphic';
import { Agenda, type Planned } from './agenda';
import type { Invariant, Settings } from './exploration-options';
import { describeFault, type ExploredFault } from './explored-fault';
import { playScenario, type Played } from './play-scenario';

/** How often a set is run before a fault whose message does not come is given up. */
const MOST_TRIES = 3;

export interface Findings {
  violation?: Played;
  /** Whether `maxRuns` came before the last set. */
  isCutShort: boolean;
  /** The sets whose last fault fired. */
  explored: number;
  /** The faults that were planned, but whose message did not come again. */
  readonly unfired: ExploredFault[];
  /** The rules that had nothing to say in any run. */
  silent: readonly Invariant[];
}

function arrivalsIn({ trace }: Played): Map<string, number> {
  const counts = new Map<string, number>();
  for (const message of trace) {
    if (isReply(message) || message.stream || isLost(message) || isHeartbeat(message)) continue;
    const way = JSON.stringify([message.from, message.to, message.template, !message.answers]);
    counts.set(way, (counts.get(way) ?? 0) + 1);
  }
  return counts;
}

/** Whether its fault made a message arrive again, as a copy or as a retry. */
function repeatsWork(played: Played, undisturbed: Played): boolean {
  if (played.fired.some(({ fault }) => fault === 'duplicate')) return true;
  const usual = arrivalsIn(undisturbed);
  return [...arrivalsIn(played)].some(([way, count]) => count > (usual.get(way) ?? 1));
}

/** Runs the scenario under one set of faults after another. */
export class Explorer {
  runs = 0;
  readonly #on: ChooseMessages;
  readonly #trials: Trials;
  readonly #templates = new StepTemplates();
  readonly #unmatched: Set<MessagePattern>;

  constructor(private readonly settings: Settings) {
    const { observe, settle, only } = settings;
    this.#on = chooserOf(observe, 'exploreFaults needs a run, an interceptor or a broker to observe.');
    this.#trials = new Trials(
      new Silences(observe.trace, {
        settle,
        tester: testerOf(observe),
        firstInFull: 'if work is handed over',
      }),
    );
    this.#unmatched = new Set(only);
  }

  async explore(): Promise<Findings> {
    const findings = await this.#trials
      .search(() => this.#tryAll())
      .finally(() => announceRun('After the exploration'));
    // Only now, since the name of an event may show first under a fault.
    if (!findings.violation)
      for (const pattern of this.#unmatched) this.settings.observe.trace.checkNames(pattern);
    return findings;
  }

  async #tryAll(): Promise<Findings> {
    const { invariants, maxRuns } = this.settings;
    const agenda = new Agenda(this.settings, this.#templates);
    const findings: Findings = { isCutShort: false, explored: 0, unfired: [], silent: invariants };
    const repeating: ExploredFault[] = [];
    let runsLeft = maxRuns;
    for (let planned = agenda.take(), tries = 1; planned;) {
      if (runsLeft-- === 0) return { ...findings, isCutShort: true };
      const played = await this.#play(planned);
      if (played.breach !== undefined) return { ...findings, violation: played };
      findings.silent = findings.silent.filter((invariant) => played.silent.includes(invariant));
      // The others may miss by right: the last fault can keep their messages from being sent.
      const last = planned.faults.at(-1);
      if (last === undefined || played.fired.includes(last)) {
        if (last) findings.explored++;
        if (planned.faults.length === 1 && planned.parent && repeatsWork(played, planned.parent))
          repeating.push(...planned.faults);
        agenda.extend(played);
      } else if (this.#learnIds(planned, played)) agenda.planAgain();
      else if (tries++ < MOST_TRIES) continue;
      else if (!this.#cameByTheClock(last, planned)) findings.unfired.push(last);
      [planned, tries] = [agenda.take(), 1];
    }
    const violation = await this.#awaitSilentWork(repeating);
    return violation ? { ...findings, violation } : findings;
  }

  /**
   * Whoever gets a message twice may work on it in silence, which only a function can see. So these faults are run
   * again with a full wait. They come last, where one is due anyway.
   */
  async #awaitSilentWork(faults: readonly ExploredFault[]): Promise<Played | undefined> {
    const { silences } = this.#trials;
    const readsState = this.settings.invariants.some((invariant) => typeof invariant === 'function');
    if (!readsState || silences.wait >= silences.fullWait) return undefined;
    const playInFull = (some: readonly ExploredFault[]): Promise<Played> =>
      this.#play({ faults: some }, true);
    // One by one is surer, since two errors can cancel out.
    const isPressed = faults.length > 1 && timeLeft() < (faults.length + 1) * silences.fullWait;
    if (isPressed && (await playInFull(faults)).breach === undefined) return undefined;
    for (const fault of faults) {
      const played = await playInFull([fault]);
      if (played.breach !== undefined) return played;
    }
    return undefined;
  }

  async #play({ faults }: Planned, inFull = false): Promise<Played> {
    const played = await this.#trials.judge<Played>({
      play: () => {
        announceRun(`Run ${++this.runs}: ${faults.map(describeFault).join('; ') || 'no fault'}`);
        return playScenario(this.settings, this.#on, this.#trials.silences, faults, inFull);
      },
      isRed: ({ breach }) => breach !== undefined,
      hasChanged: (outcome) => outcome.hasChanged(),
    });
    for (const pattern of this.#unmatched)
      if (played.trace.messages.some((message) => matchesPattern(pattern, message)))
        this.#unmatched.delete(pattern);
    return played;
  }

  /** A slow heartbeat is taken for a part of the run that it falls in, until it fails to come with it again. */
  #cameByTheClock({ message: sort }: ExploredFault, { parent }: Planned): boolean {
    const message = parent?.trace.messages.find((one) => matchesPattern(patternOf(sort), one));
    return message !== undefined && this.#trials.silences.mayBeHeartbeat(message);
  }

  /** A run whose last fault missed is its parent over again, so what differs in their paths is an id. */
  #learnIds({ parent }: Planned, { trace, fired }: Played): boolean {
    if (parent?.fired.length !== fired.length) return false;
    return this.#templates.learn(unnamedIn(parent.trace.messages), unnamedIn(trace.messages));
  }
}
