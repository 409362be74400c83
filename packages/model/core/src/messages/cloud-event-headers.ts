/** How a binary CloudEvent's headers start in HTTP, Kafka, AMQP (two spellings) and MQTT 5, and the one that tells each. */
export const CLOUD_EVENT_HEADERS = ['ce-', 'ce_', 'cloudevents_', 'cloudevents:', ''].map((prefix) => ({
  prefix,
  version: `${prefix}specversion`,
}));
