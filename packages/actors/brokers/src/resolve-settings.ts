import { resolveLimits } from '@rehearsal/core';
import { checkClientTls } from '@rehearsal/http';
import { checkDuration, checkOptionNames } from '@rehearsal/support';
import type { AdapterSettings } from './adapter';
import { BROKER_OPTION_NAMES, type BrokerOptions } from './broker-options';
import { dial } from './schemes';

/** Inside jest's 5 s, so that the failure is ours and names the broker. */
const DEFAULT_TIMEOUT = 4000;
const DEFAULT_TURN_TIMEOUT = 600_000;

export function resolveSettings(options: BrokerOptions, isEmbedded: boolean): AdapterSettings {
  checkOptionNames('Broker', options, BROKER_OPTION_NAMES);
  const { isolate = true, exchange = 'amq.topic', timeout = DEFAULT_TIMEOUT, tls } = options;
  const checkedTls = tls && checkClientTls(tls);
  return {
    takesTurns: isolate && !isEmbedded,
    hasOutsiders: !isolate && !isEmbedded,
    isEmbedded,
    exchange,
    isExchangeStated: options.exchange !== undefined,
    tls: checkedTls,
    dial: (broker) => dial(broker, checkedTls),
    timeout: checkDuration('timeout', timeout),
    turnTimeout: checkDuration('turnTimeout', options.turnTimeout ?? DEFAULT_TURN_TIMEOUT),
    maxBodyBytes: resolveLimits(options.limits).maxBodyBytes,
  };
}
