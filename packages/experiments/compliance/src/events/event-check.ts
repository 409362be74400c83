import { bindingOf } from '@rehearsal/brokers';
import type { Role, Run } from '@rehearsal/choreography';
import type { Contract, Operation } from '@rehearsal/contract';
import { citedBy, citing, problemWith, type Problem } from '@rehearsal/core';
import { Expectation, HOLDS, relation } from '@rehearsal/metamorphic';
import {
  checkDuration,
  checkOptionNames,
  formatValue,
  messageOf,
  UsageError,
  VerificationError,
} from '@rehearsal/support';
import { findingOf, type RoleFinding } from '../finding';
import type { EventCheckOptions, MessageData } from '../role-options';
import { EventSender, isReceived } from './event-sender';
import { comeToRest, receptionOf, type Reception, type TrialSetting } from './event-trial';

/** Each try may cost a whole timeout. */
const MOST_SHRINKS = 40;

/** An execution that throws is a violation by itself. */
const NO_ERROR = Expectation.ofEach('no problem', () => HOLDS);

/** The operation of this name, which the role must receive. */
export function receivedBy(role: Role, contract: Contract, name: string): Operation {
  const operation = contract.operation(name);
  if (isReceived(operation)) return operation;
  throw new UsageError(`The role "${role.name}" sends ${name}, so the check cannot send that to it.`);
}

function describeRejection({ event }: Reception, { name }: Operation): Problem {
  const advice = `If it needs real data, give that in events.payloads, or list ${name} in events.allowRejected.`;
  return problemWith(event, `It rejected ${String(event)}\n${advice}`);
}

/** Holds a service to its role's contract of events. The broker judges what it publishes. */
export class EventCheck {
  readonly #operations: readonly string[];
  readonly #payloads: ReadonlyMap<string, MessageData>;
  readonly #excused: readonly string[];
  readonly #waits: Pick<TrialSetting, 'timeout' | 'quietFor'>;
  readonly #failed = new Set<string>();

  /** Checks the options at once. */
  constructor(
    private readonly role: Role,
    contract: Contract,
    options: EventCheckOptions,
  ) {
    checkOptionNames('events', options, ['operations', 'payloads', 'allowRejected', 'timeout', 'quietFor']);
    const own = (name: string): string => receivedBy(role, contract, name).name;
    const { operations, payloads = {}, allowRejected = [], timeout = 2000, quietFor = 50 } = options;
    this.#operations = operations?.map(own) ?? contract.operations.filter(isReceived).map(({ name }) => name);
    this.#payloads = new Map(Object.entries(payloads).map(([name, data]) => [own(name), data]));
    this.#excused = allowRejected.map(own);
    this.#waits = {
      timeout: checkDuration('timeout', timeout),
      quietFor: checkDuration('quietFor', quietFor),
    };
  }

  /** The names of the operations whose events it sends. */
  get operations(): readonly string[] {
    return this.#operations;
  }

  /** What is wrong with the events that the service has published since the last reset, once it has come to rest. */
  async published(run: Run): Promise<Problem[]> {
    await comeToRest(this.#settingOf(run));
    const problems = run.broker(this.role.options.broker).problems();
    return problems.filter((problem) => citedBy(problem).some(({ from }) => from === this.role.name));
  }

  /** Sends one event for each message that the role receives. */
  async sendSamples(run: Run): Promise<RoleFinding[]> {
    const findings: RoleFinding[] = [];
    for (const name of this.#operations) {
      const sender = this.#senderOf(run, name);
      const data = this.#payloads.get(name);
      const samples = data === undefined ? sender.samples() : new Map([[undefined, undefined]]);
      const hasSeveral = bindingOf(sender.operation).request.messageNames.length > 1;
      for (const [message, sample] of samples) {
        await run.reset();
        const given: unknown = typeof data === 'function' ? await data(run) : data;
        const event = await sender.send(given ?? sample, given !== undefined);
        const reception = await receptionOf(event, sender, this.#settingOf(run));
        const isRefused = reception.isRejected && !this.#excused.includes(name);
        const problems = [
          ...(isRefused ? [describeRejection(reception, sender.operation)] : []),
          ...reception.problems,
        ];
        if (problems.length === 0) continue;
        this.#failed.add(name);
        findings.push(
          findingOf(
            'events',
            hasSeveral && message ? `${name} ${message}` : name,
            problems,
            run.timelineIfAny(),
          ),
        );
      }
    }
    return findings;
  }

  /** Sends generated events, with boundary values, to the operations whose samples fared well. */
  async generate(run: Run, names: readonly string[], runs: number, seed = 1): Promise<RoleFinding[]> {
    const findings: RoleFinding[] = [];
    for (const name of names.filter((one) => !this.#failed.has(one))) {
      const sender = this.#senderOf(run, name);
      const { counterexample } = await relation({
        name: `${name} takes generated events`,
        source: sender.operation,
        reset: () => run.reset(),
        run: async (payload) => {
          const { problems } = await receptionOf(await sender.send(payload), sender, this.#settingOf(run));
          if (problems.length === 0) return;
          throw citing(new VerificationError(problems.map(String).join('\n\n')), problems.flatMap(citedBy));
        },
        expect: NO_ERROR,
      }).check({ runs, seed, maxShrinks: MOST_SHRINKS });
      if (counterexample === undefined) continue;
      const { source, reason, error = reason } = counterexample;
      const payload = formatValue(run.trace.redactor.value(source.input, 'body'), 1000);
      const problem = problemWith(
        citedBy(error),
        `For the payload ${payload} (seed ${seed}):\n${messageOf(error)}`,
      );
      findings.push(findingOf('events', `generated events of ${name}`, [problem]));
    }
    return findings;
  }

  #settingOf(run: Run): TrialSetting {
    return { run, role: this.role.name, ...this.#waits };
  }

  /** The run has loaded the contract again, and its broker knows those operations. */
  #senderOf(run: Run, name: string): EventSender {
    const contract = run.eventContractOf(this.role.name) as Contract;
    return new EventSender(run.broker(this.role.options.broker), contract.operation(name), run.tester);
  }
}
