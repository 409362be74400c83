import type { IncomingMessage } from 'node:http';
import {
  LOAD_OPTION_NAMES,
  needsBodies,
  resolveLimits,
  Trace,
  verifyNone,
  type Limits,
  type LoadOptions,
  type SettleOptions,
} from '@rehearsal/core';
import { checkCastOptions, openCastSettings } from '@rehearsal/otlp';
import { checkDuration, checkOptionNames, UsageError } from '@rehearsal/support';
import { HttpServer, LISTEN_OPTION_NAMES, Listener, type ListenOptions } from '@rehearsal/transport';
import { ArrivingSpans } from './arriving-spans';
import { serveOtlp } from './serve-otlp';

export interface SpanReceiverOptions extends ListenOptions, LoadOptions {
  /** How long the services keep a span before they send it, in ms. Default: 50 with `env`, and otherwise the SDKs' 5,000. */
  readonly exportDelay?: number | undefined;
  /** Fields to hide in everything printed or saved, such as `query.card`. Credentials always are. */
  readonly redact?: readonly string[] | undefined;
  readonly limits?: Partial<Limits> | undefined;
}

const OPTION_NAMES = [...LISTEN_OPTION_NAMES, ...LOAD_OPTION_NAMES, 'exportDelay', 'redact', 'limits'];

const [OUR_DELAY, SDK_DELAY] = [50, 5000];

/** Takes OpenTelemetry spans as OTLP over HTTP, and keeps the messages that they tell of in a trace. */
export class SpanReceiver implements AsyncDisposable {
  readonly trace: Trace;
  readonly #options: SpanReceiverOptions;
  readonly #spans: ArrivingSpans;
  readonly #maxBytes: number;
  #starting: Promise<Listener> | undefined;
  #listener: Listener | undefined;

  constructor(options: SpanReceiverOptions = {}) {
    if (Object.hasOwn(Object(options) as object, 'correlate')) throw needsBodies('The option "correlate"');
    checkOptionNames('SpanReceiver', options, OPTION_NAMES);
    checkCastOptions(options);
    const { exportDelay = SDK_DELAY, redact, limits } = options;
    this.#options = options;
    this.#maxBytes = resolveLimits(limits).maxBodyBytes;
    this.trace = new Trace({ redact });
    this.#spans = new ArrivingSpans(this.trace, checkDuration('exportDelay', exportDelay));
  }

  /** The OTLP endpoint. Spans go to `/v1/traces` below it. */
  get url(): string {
    if (this.#listener) return `http://${this.#listener.authority}`;
    throw new UsageError('The span receiver has no address yet. Await start() first.');
  }

  /** The variables that make an OpenTelemetry SDK send all its spans here, and soon. */
  get env(): Record<string, string> {
    const { url } = this;
    this.#spans.exportDelay = this.#options.exportDelay ?? OUR_DELAY;
    return {
      OTEL_EXPORTER_OTLP_ENDPOINT: url,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/v1/traces`,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
      OTEL_TRACES_EXPORTER: 'otlp',
      // With the default, a caller that does not sample would silence every service behind it.
      OTEL_TRACES_SAMPLER: 'always_on',
      // An SDK drops what its queue cannot hold, by default past 2,048 spans.
      OTEL_BSP_MAX_QUEUE_SIZE: '65536',
      OTEL_BSP_SCHEDULE_DELAY: String(Math.max(1, Math.round(this.#spans.exportDelay))),
    };
  }

  async start(): Promise<this> {
    await (this.#starting ??= this.#listen());
    return this;
  }

  /** Resolves when no span has come for as long as one can take. An absence can be asserted just after it. */
  settled(options?: SettleOptions): Promise<void> {
    return this.trace.settled(options);
  }

  /** Waits for the spans of what has happened so far, and rejects if some are missing. */
  async verify(): Promise<void> {
    await this.settled();
    verifyNone('The span receiver', [this.trace.missingSpans ?? []].flat());
  }

  /** Waits for the spans of what has happened so far, and forgets them. */
  async reset(): Promise<void> {
    await this.#spans.drain();
    this.trace.reset();
  }

  async stop(): Promise<void> {
    const [starting, isDrained] = [this.#starting, this.#spans.isSettled];
    this.#starting = undefined;
    const listener = await starting?.catch(() => undefined);
    if (listener === undefined) return;
    await listener.close();
    this.#spans.close(isDrained);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  async #listen(): Promise<Listener> {
    const spans = this.#spans;
    const server = new HttpServer({
      tls: undefined,
      relays: false,
      onRefusal: ({ problem }) => spans.noteLoss(`The receiver refused a connection: ${problem}`),
    });
    server.requests.on('request', (request: IncomingMessage, response) =>
      serveOtlp(server.callOf(request, response), spans, this.#maxBytes),
    );
    try {
      const settings = await openCastSettings({ ...this.#options, tester: this.#options.tester ?? 'test' });
      this.#listener = await Listener.open(
        server.front,
        'The span receiver',
        this.#options,
        this.#listener?.port,
      );
      spans.open(settings);
      return this.#listener;
    } catch (error) {
      this.#starting = undefined;
      throw error;
    }
  }
}
