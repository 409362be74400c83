/** What a broker's protocol has a place for, as far as the meaning of its events depends on that. */
export interface Dialect {
  /** AMQP has exchanges, and parts the words of a topic with dots. MQTT has qos and retain, and uses slashes. */
  readonly hasExchanges: boolean;
  /** Kafka has keys, partitions and tombstones. Its topics have no wildcards, and dots part the words of their names. */
  readonly hasPartitions?: boolean;
  readonly carriesHeaders: boolean;
  /** Whether a subscription in the protocol's own wildcards takes a topic. */
  readonly matches: (filter: string, topic: string) => boolean;
}
