import type { IPublishPacket, QoS } from 'mqtt-packet';
import type { BrokerEvent, EventOptions } from '../broker-event';

type Properties = IPublishPacket['properties'];

export interface MqttEvent extends BrokerEvent {
  readonly qos: QoS;
  readonly retain: boolean;
  readonly properties: Properties;
  /** The publisher's, which may have asked not to get its own events. */
  readonly session?: object | undefined;
}

function headersOf(properties: Properties): BrokerEvent['headers'] {
  if (properties === undefined) return {};
  const { userProperties = {}, contentType, responseTopic, correlationData } = properties;
  const text = correlationData?.toString();
  const correlationId = text?.includes('\ufffd') ? correlationData?.toString('hex') : text;
  const entries: [string, string | string[] | undefined][] = [
    ...Object.entries(userProperties),
    ['content-type', contentType],
    ['reply-to', responseTopic],
    ['correlation-id', correlationId],
  ];
  return Object.fromEntries(
    entries
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name.toLowerCase(), Array.isArray(value) ? [...value] : value]),
  );
}

type PacketParts = Pick<IPublishPacket, 'payload' | 'properties'> & { qos?: QoS; retain?: boolean };

export function mqttEvent(topic: string, packet: PacketParts, session?: object): MqttEvent {
  const { qos = 0, retain = false, properties } = packet;
  // A copy, or a small payload would keep the whole chunk that it came in alive.
  const payload = Buffer.from(packet.payload);
  return { topic, payload, headers: headersOf(properties), qos, retain, properties, session };
}

/** Undefined if the options ask for nothing that needs MQTT 5. */
export function propertiesOf({
  headers = {},
  correlationId,
  correlationData = correlationId === undefined ? undefined : Buffer.from(correlationId),
  replyTo,
  contentType,
}: EventOptions): Properties {
  const properties = {
    ...(Object.keys(headers).length > 0 && { userProperties: { ...headers } }),
    ...(correlationData && { correlationData }),
    ...(replyTo !== undefined && { responseTopic: replyTo }),
    ...(contentType !== undefined && { contentType }),
  };
  return Object.keys(properties).length > 0 ? properties : undefined;
}
