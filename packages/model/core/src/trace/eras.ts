import type { Problem } from '../messages/citations';
import { receiversOf } from '../messages/describe-message';
import type { Message, MessageHome, MessageRecord } from '../messages/message';
import type { Headers } from '../messages/message-parts';
import { testHost } from '../testing/test-host';
import type { Correlation } from './conversation-index';
import { Ending, Era } from './era';
import type { Flights } from './flights';
import { Recording } from './recording';
import { beganBefore, isSetUp } from './traceparent';

/** Of the eras that nobody verified, as between the runs of an exploration. */
const MOST_UNVERIFIED = 100;
const MOST_STRAYS = 1000;
const MOST_PROBLEMS = 1000;

/** Knows which era a message belongs to, and keeps those that come after theirs is over. */
export class Eras {
  current: Era;
  #past: Era[] = [];
  #lastInUse: Era | undefined;
  #problems: string[] = [];
  readonly #ofRecording = new WeakMap<MessageHome, Era>();

  constructor(
    recording: Recording,
    private readonly correlate: Correlation | undefined,
  ) {
    this.current = new Era(recording, true);
    this.#ofRecording.set(recording, this.current);
  }

  /** The latest that is over and had something in it. One reset of a run is several of its trace. */
  get lastInUse(): Era | undefined {
    return this.#lastInUse;
  }

  begin(): void {
    const over = this.current;
    const { redactor, messages } = over.recording;
    if (over.ending || messages.length > 0) this.#lastInUse = over;
    redactor.known.lighten();
    over.retire(new Recording(redactor, this.correlate));
    this.#past.push(over);
    this.current = new Era(new Recording(redactor, this.correlate), false);
    for (const era of [over, this.current]) this.#ofRecording.set(era.recording, era);
    const stale = this.#past.at(-MOST_UNVERIFIED - 1);
    if (stale && !stale.ending) this.#past.splice(-MOST_UNVERIFIED - 1, 1);
  }

  /**
   * The era that a message belongs to. It began before a reset if that one `isOver`.
   * @param arrival The one in which it began to arrive.
   * @param earlier The same request, as the actor that passed it on has it. A reset can fall between the two.
   */
  of(
    { headers = {} }: { readonly headers?: Headers | undefined },
    arrival = this.current,
    earlier?: Message,
  ): Era {
    const { current } = this;
    // A conversation that is set-up, or none of ours, is at home in any era.
    if (beganBefore(headers, current.began) && !isSetUp(headers))
      return this.#past.findLast(({ began }) => !beganBefore(headers, began)) ?? this.#past[0] ?? arrival;
    const isOvertaken = earlier && earlier.recording.period?.isOver !== false && earlier.time < current.time;
    return (isOvertaken && this.#past.findLast(({ time }) => time <= earlier.time)) || arrival;
  }

  /** Undefined for a draft. */
  ofMessage(message: Message): Era | undefined {
    return this.#ofRecording.get(message.recording);
  }

  /** Adds a message to an era that is over. */
  addLate(record: MessageRecord, era: Era, inFlight: Flights): Message {
    const message = era.recording.add(record);
    const { strays } = this.current;
    const test = testHost()?.currentTest();
    const seemsProvoked =
      strays.length < MOST_STRAYS &&
      era.ending === undefined &&
      !(test && beganBefore((message.answers ?? message).headers, test.began)) &&
      inFlight.messages.some((cause) => receiversOf(cause).includes(message.from ?? ''));
    if (strays.length < MOST_STRAYS) strays.push({ message, seemsProvoked });
    return message;
  }

  /** Says that the current era is a test, and that it is being verified. */
  noteVerified(): Era {
    if (!this.current.ending?.isFinal) this.current.end(new Ending(false));
    return this.current;
  }

  /** Keeps a problem that belongs to no test. */
  noteSetUpProblem(problem: Problem): void {
    this.#problems.push(`In a hook, while no test was running: ${String(problem)}`);
  }

  /** Keeps a problem with a message whose test has been verified already, since nobody else will see it. */
  noteProblem(problem: Problem, message: Message): void {
    const era = this.ofMessage(message);
    const ending = era?.ending;
    if (!ending?.owns(message) || (era === this.current && !ending.isFinal)) return;
    if (this.#problems.length < MOST_PROBLEMS) this.#problems.push(ending.blame(problem));
  }

  /** Each is given once. */
  takeProblems(): string[] {
    const over = this.current.ending?.isFinal ? [...this.#past, this.current] : this.#past;
    return [...this.#problems.splice(0), ...over.flatMap((era) => era.lateProblems())];
  }
}
