import { clock } from '@rehearsal/support';
import type { Problem } from '../messages/citations';
import type { Message } from '../messages/message';
import { testHost } from '../testing/test-host';
import { Period } from './period';
import type { Recording } from './recording';
import { beganBefore, isOurs, startOfIdsNow } from './traceparent';

/** The point at which a test was verified. What comes of that test afterwards is judged against it. */
export class Ending {
  readonly test = testHost()?.currentTest()?.name;
  readonly time = clock.now();
  /** When somebody next acted on the system. From then on, a message with no id may be of that making. */
  cutOff = Infinity;
  readonly #moment = startOfIdsNow();

  /** @param isFinal Whether the test is known to be over. A call of `verify()` shows that only once a reset follows. */
  constructor(readonly isFinal: boolean) {}

  noteAction(time = clock.now()): void {
    this.cutOff = Math.min(this.cutOff, time);
  }

  /** Whether the message is the test's doing, and not that of a hook that came after it. */
  owns(message: Message): boolean {
    const { headers, time } = message.answers ?? message;
    return time < this.time || (isOurs(headers) ? beganBefore(headers, this.#moment) : time < this.cutOff);
  }

  /** A problem, with the test that it is of. */
  blame(problem: Problem): string {
    const test = this.test === undefined ? 'an earlier test' : `the test "${this.test}"`;
    return `After ${test} had ended: ${String(problem)}`;
  }
}

/** What is wrong with a test's messages now that late ones are among them. It is not asked again once it has told. */
export type Judge = (messages: readonly Message[]) => Problem | undefined;

/** A trace's time between two resets, which is most often one test. */
export class Era extends Period {
  /** The conversations whose ids sort after this are its own, up to the next era's. */
  began: string;
  readonly time = clock.now();
  /** They judge its messages again when more have come. With none, a reset lets the messages go. */
  readonly judges = new Set<Judge>();
  #ending: Ending | undefined;
  #lengthAtEnding = 0;
  /** The messages of earlier eras that came during this one. */
  readonly strays: Stray[] = [];

  constructor(
    public recording: Recording,
    isFirst: boolean,
  ) {
    super();
    recording.period = this;
    this.began = isFirst ? '' : startOfIdsNow();
  }

  get ending(): Ending | undefined {
    return this.#ending;
  }

  end(ending: Ending): void {
    this.#ending = ending;
    this.#lengthAtEnding = this.recording.messages.length;
  }

  /** Lets the messages go, unless somebody may want to judge them again. */
  retire(empty: Recording): void {
    this.close();
    empty.period = this;
    empty.forgotten = this.recording.messages.length;
    empty.vocabulary = this.recording.vocabulary;
    this.strays.length = 0;
    if (this.#ending === undefined) this.judges.clear();
    if (this.judges.size === 0) this.recording = empty;
  }

  /** What the judges make of the messages that have come since its ending. */
  lateProblems(): string[] {
    const ending = this.#ending;
    const { messages } = this.recording;
    if (ending === undefined || this.judges.size === 0 || messages.length === this.#lengthAtEnding) return [];
    const own = messages.filter((message) => ending.owns(message));
    return [...this.judges].flatMap((judge) => {
      const problem = judge(own);
      if (problem !== undefined) this.judges.delete(judge);
      return problem === undefined ? [] : [ending.blame(problem)];
    });
  }
}

export interface Stray {
  readonly message: Message;
  /** Its sender was at work on a message of this era, and its own era was no test that has ended. */
  readonly seemsProvoked: boolean;
}
