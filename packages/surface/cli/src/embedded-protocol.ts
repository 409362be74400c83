import type { Contract } from '@rehearsal/contract';

/** Kafka, if the documents' servers speak it and none speaks MQTT, which is the default. */
export function embeddedProtocolFor(contracts: readonly (Contract | undefined)[]): 'kafka' | undefined {
  const spoken = contracts.flatMap((contract) => contract?.events?.serverProtocols ?? []);
  const speaks = (name: string): boolean => spoken.some((protocol) => protocol.includes(name));
  return speaks('kafka') && !speaks('mqtt') ? 'kafka' : undefined;
}
