import type { Message } from '../messages/message';
import type { Callee, EventTerms, Link } from './terms';

const MOST_STREAMS = 1000;

/** What the trace of a run's mock knows of the run's. */
interface RunTraffic {
  readonly vocabulary: Vocabulary;
  readonly inFlight: readonly Message[];
}

interface BackgroundTraffic {
  has(message: Message): boolean;
  noteEndless(message: Message): void;
}

/** A service's way to a fixed address, on which the run may not catch what it sends. */
interface UncaughtWay {
  /** The service's name and its roles. */
  readonly senders: readonly string[];
  /** Undefined for a broker. */
  readonly role: string | undefined;
  /** The roles that are known to be called, so that a pattern for them is not taken for events. */
  readonly callees: readonly string[];
  readonly isOnlyCaller: boolean;
  readonly reason: string;
  isDisproved(): boolean;
}

/** The roles and contracts of those who record in a trace. It outlasts resets, and selections share it. */
export class Vocabulary {
  readonly roles = new Set<string>();
  readonly services = new Set<string>();
  /** The roles whose services were given no address of ours, so that nothing that they send is seen. */
  readonly unheard = new Set<string>();
  readonly uncaught: UncaughtWay[] = [];
  readonly brokers = new Set<EventTerms>();
  /** Whether every role was known from the start, as in a run. Elsewhere, more actors may join. */
  isComplete = false;
  /** Nobody is known to have recorded a loaded trace, so only its own messages say what names there are. */
  isFromFile = false;
  /** All the roles of the run that a loaded trace was saved from, also those that had no part in it. */
  storedRoles: readonly string[] | undefined;
  /** Set if the trace is made from spans: the roles that sent some. */
  heardInSpans: ReadonlySet<string> | undefined;
  /** For the trace of a run's mock: the run's, which knows what is on its way to the mock. */
  run: RunTraffic | undefined;
  /** In a run, the role in whose name the test calls. */
  tester: string | undefined;
  /** Under a test runner, the traffic that is no test's doing. */
  background: BackgroundTraffic | undefined;
  readonly #callees = new Map<string, Callee>();
  readonly #parts = new Set<string>();
  readonly #links = new Map<string, Link>();
  readonly #streams = new Map<string, Message>();

  /** Whether nobody records in the trace. */
  get isEmpty(): boolean {
    return this.roles.size === 0 && this.brokers.size === 0;
  }

  get mayHaveEvents(): boolean {
    return this.brokers.size > 0 || this.isEmpty;
  }

  get callees(): Callee[] {
    return [...this.#callees.values()];
  }

  get links(): Link[] {
    return [...this.#links.values()];
  }

  /** One request for each sort of stream that has been opened. */
  get streams(): Message[] {
    return [...this.#streams.values()];
  }

  addStream(request: Message): void {
    this.#streams.set(JSON.stringify([request.from, request.to, request.operation]), request);
    // Paths may hold ids, and then there is no end to them.
    const [oldest = ''] = this.#streams.keys();
    if (this.#streams.size > MOST_STREAMS) this.#streams.delete(oldest);
  }

  addParty(role: string | undefined, service?: string): void {
    if (role !== undefined) this.roles.add(role);
    if (service === undefined) return;
    this.services.add(service);
    if (role !== undefined && role !== service) this.#parts.add(`${service}\n${role}`);
  }

  plays(service: string, role: string): boolean {
    return service === role || this.#parts.has(`${service}\n${role}`);
  }

  /** @param key Tells one contract of the role from another. A later callee with the same takes the place. */
  addCallee(callee: Callee, key = ''): void {
    this.roles.add(callee.role);
    this.#callees.set(`${callee.role}\n${key}`, callee);
  }

  /** Makes this the vocabulary of one of a run's mocks. */
  standIn(run: RunTraffic): void {
    this.run = run;
    for (const role of run.vocabulary.roles) this.roles.add(role);
    for (const service of run.vocabulary.services) this.services.add(service);
    for (const role of run.vocabulary.unheard) this.unheard.add(role);
  }

  addLink(link: Link): void {
    this.addParty(link.from);
    this.#links.set(JSON.stringify([link.from, link.to]), link);
  }
}
