import { amqpTap, mqtt } from './broker-frames';
import { bpmn, descriptor, openApi, rules, traceFile, wsdl } from './files';
import { kafkaBatches, kafkaEmbedded, kafkaTap } from './kafka';
import { envelopes, jsonBodies, multipart } from './messages';

export const READERS = {
  ...{ envelopes, multipart, jsonBodies, wsdl, openApi, mqtt, amqp: amqpTap },
  ...{ kafkaTap, kafkaEmbedded, kafkaBatches },
  ...{ descriptor, rules, bpmn, traceFile },
};

export type ReaderName = keyof typeof READERS;

export const READER_NAMES = Object.keys(READERS) as ReaderName[];
