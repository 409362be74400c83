import { printableUrl } from '@rehearsal/http';
import { checkChoice, formatValue, UsageError } from '@rehearsal/support';
import type { Adapter, AdapterHost, AdapterSettings } from './adapter';
import { AmqpAdapter } from './amqp/amqp-adapter';
import type { BrokerEvent } from './broker-event';
import { startEmbeddedKafka } from './kafka/embedded/embedded-kafka';
import { KafkaAdapter } from './kafka/kafka-adapter';
import { startEmbeddedBroker, type EmbeddedBroker } from './mqtt/embedded-broker';
import { MqttAdapter } from './mqtt/mqtt-adapter';
import { schemeOf, type ProtocolName } from './schemes';

export interface Protocol {
  readonly Adapter: new (host: AdapterHost<BrokerEvent>, settings: AdapterSettings) => Adapter;
  readonly startEmbedded?: (
    noteProblem: (problem: string) => void,
    settings: AdapterSettings,
  ) => Promise<EmbeddedBroker>;
}

const PROTOCOLS: Readonly<Record<ProtocolName, Protocol>> = {
  mqtt: { Adapter: MqttAdapter, startEmbedded: startEmbeddedBroker },
  amqp: { Adapter: AmqpAdapter },
  kafka: { Adapter: KafkaAdapter, startEmbedded: startEmbeddedKafka },
};

/** @param url Undefined for the embedded broker. */
export function chooseProtocol(url: URL | undefined, stated: string | undefined): Protocol {
  if (url === undefined) {
    const embedded = (Object.keys(PROTOCOLS) as ProtocolName[]).filter(
      (name) => PROTOCOLS[name].startEmbedded,
    );
    if (stated === 'amqp')
      throw new UsageError('There is no embedded AMQP broker. Give Broker the URL of your own.');
    return PROTOCOLS[checkChoice('protocol', stated ?? 'mqtt', embedded) as ProtocolName];
  }
  const { protocol } = schemeOf(url);
  if (stated === undefined || stated === protocol) return PROTOCOLS[protocol];
  throw new UsageError(
    `The protocol ${formatValue(stated)} disagrees with the URL "${printableUrl(url)}". Leave "protocol" out, or leave the URL out to get the embedded broker.`,
  );
}
