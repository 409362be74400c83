import { checkContractSource, type ContractSource } from '@rehearsal/exchange';
import { checkOptionNames, formatValue, UsageError } from '@rehearsal/support';
import { checkInvalidRequests, checkQueue, type MockOptions } from '../mock-options';

export interface EventMockOptions extends Pick<
  MockOptions,
  'invalidRequests' | 'allowImportsFrom' | 'importMap'
> {
  /** The AsyncAPI document of the service that it stands in for. Default: its broker's. */
  readonly contract?: ContractSource | undefined;
  /**
   * `fail` (the default): it gets only what its stubs subscribe to. `sample`: it also consumes whatever else its
   * contract says that it receives, and answers with samples. Stubs' replies may then be partial.
   */
  readonly fallback?: 'fail' | 'sample' | undefined;
  /** On AMQP: the queue of the real service. It then gets only what the broker routes there. */
  readonly queue?: string | undefined;
}

const OPTION_NAMES = [
  ...(['contract', 'fallback', 'invalidRequests', 'queue', 'allowImportsFrom', 'importMap'] as const),
] satisfies (keyof EventMockOptions)[];

export function checkEventMockOptions(name: string, options: EventMockOptions): EventMockOptions {
  checkOptionNames('An EventMock', options, OPTION_NAMES);
  const { contract, fallback = 'fail', queue } = options;
  if (contract !== undefined) checkContractSource(`The EventMock "${name}"`, contract);
  if (fallback !== 'fail' && fallback !== 'sample')
    throw new UsageError(`An EventMock's fallback is 'fail' or 'sample', not ${formatValue(fallback)}.`);
  if (queue !== undefined) checkQueue('queue is', queue);
  checkInvalidRequests(options);
  return options;
}
