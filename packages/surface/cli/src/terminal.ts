import { codeOf, getField, standardStreamAt, toStorable } from '@rehearsal/support';

const STOP_SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** Text from a contract or a service must not be able to steer the terminal. */
function withoutControls(text: string): string {
  return text.replace(
    /(?![\n\t])\p{Cc}/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** JSON in which binary data and infinities take the form that they have in trace files. */
export function formatJson(value: unknown, indentation = 2): string {
  return JSON.stringify(
    value ?? null,
    function (this: unknown, name, converted: unknown) {
      const original = getField(this, name);
      return Buffer.isBuffer(original) || typeof original === 'number' ? toStorable(original) : converted;
    },
    indentation,
  );
}

/** A command's streams and signals. Results go to standard output; progress and errors to standard error. */
export class Terminal {
  #stop: AbortController | undefined;
  readonly #unread = new AbortController();
  #results: NodeJS.WriteStream = process.stdout;

  /** @param json Whether the output is for a program. */
  constructor(readonly json: boolean) {
    // Whoever reads only the first line, as `head -1` does, has not caused an error. Nor has a terminal that closed.
    for (const stream of [process.stdout, process.stderr]) {
      stream.on('error', (error) => {
        if (codeOf(error) !== 'EPIPE' && codeOf(error) !== 'EIO') throw error;
        if (stream === this.#results) this.#unread.abort();
      });
    }
  }

  /** Aborts when nobody reads the results any more. */
  get unreadSignal(): AbortSignal {
    return this.#unread.signal;
  }

  /** If `file` is standard output, the results go to standard error, so that they do not spoil it. */
  makeWayFor(file: string): void {
    if (standardStreamAt(file) === process.stdout) this.#results = process.stderr;
  }

  print(text: string): void {
    this.#results.write(`${withoutControls(text)}\n`);
  }

  /** Prints `data` with `--json`, and otherwise the text. */
  result(data: unknown, text: () => string): void {
    this.print(this.json ? formatJson(data) : text());
  }

  /** One of many results; with `--json`, each is a line of JSON. */
  line(data: unknown, text: () => string): void {
    this.print(this.json ? formatJson(data, 0) : text());
  }

  note(text: string): void {
    process.stderr.write(`${withoutControls(text)}\n`);
  }

  /**
   * Aborts on SIGINT, SIGTERM or SIGHUP. A command that asks for it has to stop by itself; a second signal ends the process.
   * Ask before printing a server's URL, since whoever reads it may send the signal at once.
   */
  stopSignal(): AbortSignal {
    if (this.#stop) return this.#stop.signal;
    const stop = (this.#stop = new AbortController());
    for (const [signal, exitCode] of Object.entries(STOP_SIGNALS)) {
      // A terminal that closes sends SIGHUP twice: once itself, and once through its shell.
      process.on(signal, () =>
        stop.signal.aborted && signal !== 'SIGHUP' ? process.exit(exitCode) : stop.abort(),
      );
    }
    return stop.signal;
  }

  /** Resolves once `stopSignal` has aborted. */
  untilStopped(): Promise<void> {
    const signal = this.stopSignal();
    return new Promise((resolve) =>
      signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve()),
    );
  }
}
