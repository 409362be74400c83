import { describeConnectionFailure, printableUrl } from '@rehearsal/http';
import { clock, codeOf, ConnectionError, messageOf, RehearsalError, TimeoutError } from '@rehearsal/support';
import type { Adapter, AdapterSettings } from './adapter';
import { awaitTurn } from './turns/await-turn';

function describeFailure(error: unknown): string {
  const reason = codeOf(error) === undefined && error instanceof Error ? (error.cause ?? error) : error;
  const code = codeOf(reason) ?? '';
  if (code === 'ECONNREFUSED') {
    return 'refused the connection: nothing is listening there. Start it, or leave the URL out to get the embedded broker.';
  }
  if (/ENOTFOUND|EAI_AGAIN|CERT|SIGNATURE|UNKNOWN_CA/.test(code)) return describeConnectionFailure(reason);
  return `did not let us in: ${messageOf(error)}. Check the URL's scheme, port and credentials.`;
}

/** Our own connection to the broker: nothing that is done on it can hang, and its loss is reported once. */
export class BrokerConnection {
  /** Set while the broker is gone. */
  loss: ConnectionError | undefined;
  readonly #name: string;
  readonly #waiting = new Set<(error: Error) => void>();

  constructor(
    private readonly adapter: Adapter,
    private readonly url: URL,
    private readonly settings: AdapterSettings,
    private readonly onLoss: (error: ConnectionError) => void,
  ) {
    this.#name = `The broker at ${printableUrl(url)}`;
  }

  async open(): Promise<void> {
    const earlierLoss = this.loss;
    this.loss = undefined;
    try {
      await this.#within(
        'answer',
        this.adapter.connect(this.url, (cause) => this.#lose(cause)),
      );
      if (this.settings.takesTurns) await this.#takeTurn();
    } catch (error) {
      this.loss = earlierLoss;
      await this.adapter.disconnect();
      if (error instanceof RehearsalError) throw error;
      throw new ConnectionError(`${this.#name} ${describeFailure(error)}`, { cause: error });
    }
  }

  /** @param task Follows the words "The broker did not". */
  async perform(task: string, action: () => Promise<void>): Promise<void> {
    if (this.loss) throw this.loss;
    await this.#within(task, action()).catch((error: unknown) => {
      if (this.loss || error instanceof RehearsalError) throw this.loss ?? error;
      throw new ConnectionError(`${this.#name} did not ${task}: ${messageOf(error)}.`, { cause: error });
    });
  }

  async close(): Promise<void> {
    for (const reject of this.#waiting) reject(new Error('it was stopped meanwhile'));
    await this.adapter.disconnect();
  }

  async #takeTurn(): Promise<void> {
    let giveUp: (error: Error) => void = () => {};
    const turn = new Promise<void>((resolve, reject) => {
      this.#waiting.add((giveUp = reject));
      this.adapter.turn().then(resolve, reject);
    });
    await awaitTurn(turn, this.#name, this.settings.turnTimeout).finally(() => this.#waiting.delete(giveUp));
    await this.perform('remove what an earlier run had left', () => this.adapter.moveIn());
  }

  #lose(cause: unknown): void {
    const why = cause === undefined ? '' : ` (${messageOf(cause)})`;
    const advice = 'The trace so far is kept; reset() connects again.';
    this.loss ??= new ConnectionError(`${this.#name} went away${why}. ${advice}`, { cause });
    for (const reject of this.#waiting) reject(this.loss);
    this.onLoss(this.loss);
  }

  #within(task: string, work: Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const { timeout } = this.settings;
      const late = `${this.#name} did not ${task} within ${timeout} ms. If it is only slow, raise "timeout".`;
      const cancel = clock.after(timeout, () => fail(new TimeoutError(late)));
      const finish = (): void => {
        cancel();
        this.#waiting.delete(fail);
      };
      const fail = (error: unknown): void => {
        finish();
        reject(error);
      };
      this.#waiting.add(fail);
      work.then(resolve, fail).then(finish, finish);
    });
  }
}
