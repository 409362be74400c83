import {
  checkPattern,
  isForFrames,
  isForReplies,
  matchesPattern,
  Message,
  type BodyFor,
  type MessagePattern,
  type PatternFor,
  type RunTypes,
  type Trace,
} from '@rehearsal/core';
import { FaultBuilder, type FaultSelection } from '@rehearsal/faults';
import { checkHttpFault } from '@rehearsal/interceptor';
import { UsageError } from '@rehearsal/support';
import { misnamed } from './definition/cast';
import type { Route } from './running/routes';
import type { Stage } from './running/stage';

const ANYONE = '*';

/** The messages from one role or service to another, with their replies and the frames of the streams that they open. */
export class Edge<out Roles extends RunTypes = RunTypes> {
  readonly #stage: Stage;
  readonly #outward: MessagePattern;
  readonly #back: MessagePattern;
  readonly #route: Route | undefined;

  /** @internal */
  constructor(stage: Stage, from: string, to: string) {
    const { cast, tester } = stage.definition;
    const isTester = from === tester;
    for (const name of isTester ? [to] : [from, to]) if (name !== ANYONE) cast.playersNamed(name, misnamed);
    const end = (name: string, side: 'from' | 'to'): MessagePattern =>
      name === ANYONE ? {} : { [cast.role(name) || !cast.player(name) ? side : `${side}Service`]: name };
    this.#stage = stage;
    this.#outward = { ...end(from, 'from'), ...end(to, 'to') };
    this.#back = { ...end(from, 'to'), ...end(to, 'from') };

    const isOpen = isTester || from === ANYONE;
    const inbound = stage.routes.all.filter(
      ({ callee }) =>
        (isOpen || stage.definition.servesHttp(callee)) &&
        [ANYONE, callee.name, callee.player?.name].includes(to),
    );
    const route = inbound.find(({ caller }) => isOpen || caller?.role === from || caller?.service === from);
    this.#route = to === ANYONE ? undefined : route;
    const isMocked = stage.mocks.all.some(({ name }) => name === from);
    if (route || isMocked || stage.brokers.all.length > 0) return;
    throw new UsageError(
      `No service of "${from}" is given the address of "${to}", so no message is known to go this way. ` +
        `At an advertised address, only a command is known as the sender. For other callers, use edge('*', '${to}').`,
    );
  }

  /** A closed trace of what has passed so far. */
  get trace(): Trace<Roles> {
    return this.#stage.trace.narrow({
      takes: (message) => matchesPattern(this.#outward, message.opener),
      hint: (pattern) => {
        if (isForReplies(pattern)) return { ...this.#back, kind: 'response' };
        // Frames go both ways.
        if (this.#isForFrames(pattern)) return undefined;
        return typeof (pattern.kind ?? '') === 'string' ? this.#outward : undefined;
      },
    }) as Trace<Roles>;
  }

  /** Chooses messages for a fault: `on({ operation: 'pay' }, { nth: 2 }).drop()`. */
  on<Own extends RunTypes, const Given>(
    this: Edge<Own>,
    pattern?: PatternFor<Own, Given>,
    selection?: FaultSelection,
  ): FaultBuilder<BodyFor<Own, Given>>;
  on(pattern: MessagePattern = {}, selection?: FaultSelection): FaultBuilder {
    const { brokers, faults } = this.#stage;
    const [broker] = brokers.all;
    if (this.#isForFrames(checkPattern(pattern))) {
      const { stream } = pattern;
      const opener = stream instanceof Message ? stream : { ...this.#outward, ...stream };
      return this.#checked({ ...pattern, stream: opener }, selection);
    }
    const whole = { ...(isForReplies(pattern) ? this.#back : this.#outward), ...pattern };
    const isCall = this.#namesCall(pattern) || isForReplies(pattern);
    if (broker && pattern.kind === 'event') return broker.on(whole, selection);
    // With a broker, a pattern that names no operation of the contract may be meant for events.
    if (broker && !isCall) return new FaultBuilder(faults, whole, selection);
    return this.#checked(whole, selection);
  }

  #checked(pattern: MessagePattern, selection: FaultSelection | undefined): FaultBuilder {
    const { faults, trace } = this.#stage;
    return new FaultBuilder(faults, pattern, selection, (action) =>
      trace.redactor.guard(() => checkHttpFault(action, pattern, this.#route?.target)),
    );
  }

  #namesCall({ operation }: MessagePattern): boolean {
    const operations = this.#route?.target.contract.operations ?? [];
    return operations.some(({ names }) => names.includes(operation as string));
  }

  /** An event is a broker's, unless there is none or it has the name of a call. */
  #isForFrames(pattern: MessagePattern): boolean {
    if ('stream' in pattern) return isForFrames(pattern);
    return pattern.kind === 'event' && (this.#stage.brokers.all.length === 0 || this.#namesCall(pattern));
  }
}
