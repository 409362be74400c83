import type { Contract, Direction, Operation } from '@rehearsal/contract';
import { indent, plural, RehearsalError } from '@rehearsal/support';
import { framedWireOf, printedValue } from '../printed-value';
import { formatJson } from '../terminal';

interface Samples {
  readonly request?: unknown;
  readonly response?: unknown;
  /** Why there are none. */
  readonly problem?: string;
}

/** For an operation of events. */
interface Channels {
  readonly action?: string | undefined;
  readonly channel?: string | undefined;
  readonly messages?: readonly string[];
  readonly replyChannel?: string | undefined;
  readonly exchange?: string | undefined;
  readonly queue?: string | undefined;
}

interface Streams {
  /** The sides that stream, for an operation whose contract says so. The sample of such a side is one frame. */
  readonly streams?: readonly Direction[];
}

type OperationDescription = Samples &
  Streams &
  Channels &
  Pick<Operation, 'name' | 'documentation' | 'method' | 'path' | 'port' | 'oneWay' | 'faults'>;

export interface ContractDescription extends Pick<Contract, 'name' | 'protocol'> {
  readonly operations: readonly OperationDescription[];
}

interface DescribeOptions {
  readonly operation?: string | undefined;
  readonly brief?: boolean | undefined;
  readonly seed?: number | undefined;
}

/** One broken operation does not hide the others. */
function samplesOf(operation: Operation, seed: number | undefined): Samples {
  try {
    return {
      request: printedValue(operation, operation.sample('request', { seed })),
      response: printedValue(operation, operation.sample('response', { seed })),
    };
  } catch (error) {
    if (!(error instanceof RehearsalError)) throw error;
    return { problem: error.message };
  }
}

function channelsOf({ events }: Operation): Channels {
  if (events === undefined) return {};
  const { action, request, response } = events;
  return {
    action,
    channel: request.kafka?.topic ?? request.address,
    messages: request.messageNames,
    replyChannel: response?.address,
    exchange: request.amqp?.exchange || undefined,
    queue: request.amqp?.queue,
  };
}

function streamsOf(operation: Operation): Streams {
  const streams = framedWireOf(operation)?.streams;
  return streams ? { streams: (['request', 'response'] as const).filter((side) => streams[side]) } : {};
}

export function describeContract(contract: Contract, options: DescribeOptions): ContractDescription {
  const chosen =
    options.operation === undefined ? contract.operations : [contract.operation(options.operation)];
  const operations = chosen.map((operation) => {
    const { name, documentation, method, path, port, oneWay, faults } = operation;
    return {
      name,
      documentation,
      method,
      path,
      port,
      oneWay,
      faults,
      ...channelsOf(operation),
      ...streamsOf(operation),
      ...(options.brief ? {} : samplesOf(operation, options.seed)),
    };
  });
  return { name: contract.name, protocol: contract.protocol, operations };
}

function formatSample(label: string, value: unknown): string[] {
  if (value === undefined) return [];
  const oneLine = formatJson(value, 1).replace(/\n */g, ' ');
  return [`${label}: ${oneLine.length <= 90 ? oneLine : formatJson(value)}`];
}

function styleOf({ streams = [], oneWay, action }: OperationDescription): string | undefined {
  if (streams.length > 1) return 'streams both ways';
  if (streams.length > 0) return streams[0] === 'request' ? 'takes a stream' : 'answers with a stream';
  return oneWay && action === undefined ? 'one-way' : undefined;
}

function formatOperation(operation: OperationDescription): string {
  const { name, method, path, faults, documentation, problem, streams } = operation;
  const { action, channel, messages = [], replyChannel, exchange, queue } = operation;
  const route = [method ?? action, path ?? channel].join(' ').trim() || name;
  const places = Object.entries({ exchange, queue, 'replies on': replyChannel });
  const summary = documentation
    ?.trim()
    .split(/\n\s*\n/)[0]
    ?.replace(/\s+/g, ' ');
  const lines = [
    ...(summary ? [summary] : []),
    ...places.flatMap(([label, place]) => (place === undefined ? [] : [`${label}: ${place}`])),
    ...(messages.length > 1 ? [`messages: ${messages.join(', ')}`] : []),
    ...(['request', 'response'] as const).flatMap((side) =>
      formatSample(streams?.includes(side) ? `${side} frame` : side, operation[side]),
    ),
    ...(faults.length > 0 ? [`faults: ${faults.join(', ')}`] : []),
    ...(problem === undefined ? [] : [`no samples: ${problem}`]),
  ];
  const style = styleOf(operation);
  const heading = `${name}${route === name ? '' : `  ${route}`}${style ? `  (${style})` : ''}`;
  return [heading, ...lines.map((line) => indent(line))].join('\n');
}

export function formatContract({ name, protocol, operations }: ContractDescription): string {
  const heading = `${name} (${protocol.toUpperCase().replace(/^GRPC$/, 'gRPC')}, ${plural(operations.length, 'operation')})`;
  return [heading, ...operations.map(formatOperation)].join('\n\n');
}
