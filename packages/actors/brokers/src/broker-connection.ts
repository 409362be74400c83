import { describeConnectionFailure, printableUrl } from '@rehearsal/http';
import { clock, codeOf, ConnectionError, messageOf, TimeoutError } from '@rehearsal/support';
import type { Adapter } from './adapter';

function describeFailure(error: unknown): string {
  const code = codeOf(error) ?? '';
  if (code === 'ECONNREFUSED') {
    return 'refused the connection: nothing is listening there. Start it, or leave the URL out to get the embedded broker.';
  }
  if (/ENOTFOUND|EAI_AGAIN|CERT|SIGNATURE|UNKNOWN_CA/.test(code)) return describeConnectionFailure(error);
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
    private readonly timeout: number,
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
    } catch (error) {
      this.loss = earlierLoss;
      await this.adapter.disconnect();
      if (error instanceof TimeoutError) throw error;
      throw new ConnectionError(`${this.#name} ${describeFailure(error)}`, { cause: error });
    }
  }

  /** @param task Follows the words "The broker did not". */
  async perform(task: string, action: () => Promise<void>): Promise<void> {
    if (this.loss) throw this.loss;
    await this.#within(task, action()).catch((error: unknown) => {
      if (this.loss || error instanceof TimeoutError) throw this.loss ?? error;
      throw new ConnectionError(`${this.#name} did not ${task}: ${messageOf(error)}.`, { cause: error });
    });
  }

  async close(): Promise<void> {
    for (const reject of this.#waiting) reject(new Error('it was stopped meanwhile'));
    await this.adapter.disconnect();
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
      const late = `${this.#name} did not ${task} within ${this.timeout} ms. If it is only slow, raise "timeout".`;
      const cancel = clock.after(this.timeout, () => fail(new TimeoutError(late)));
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
