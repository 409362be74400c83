export interface KnownImage {
  /** `web` serves HTTP and plays a role. `tcp` is a dependency. The others are brokers' schemes. */
  readonly kind: 'web' | 'tcp' | 'kafka' | 'amqp' | 'mqtt';
  readonly port: number;
  /** Whether its first start often takes more than half a minute. */
  readonly isSlow: boolean;
}

/** Each image is named by the end of its repository. Those that collect telemetry are no part of a trace. */
const IMAGES: readonly (readonly [KnownImage['kind'], number, string])[] = [
  ['amqp', 5672, 'rabbitmq lavinmq'],
  ['mqtt', 1883, 'eclipse-mosquitto mosquitto emqx emqx-enterprise hivemq-ce hivemq4 vernemq nanomq'],
  ['kafka', 9092, 'kafka kafka-native cp-kafka cp-server cp-enterprise-kafka confluent-local redpanda'],
  ['tcp', 5432, 'postgres postgresql postgis pgvector timescaledb timescaledb-ha citus pgbouncer'],
  ['tcp', 3306, 'mysql mysql-server mariadb percona percona-server'],
  ['tcp', 1433, 'mssql/server mssql-server-linux azure-sql-edge'],
  ['tcp', 1521, 'oracle-xe oracle-free database/free database/express'],
  ['tcp', 27017, 'mongo mongodb mongodb-community-server ferretdb'],
  ['tcp', 6379, 'redis redismod redis-stack redis-stack-server valkey keydb dragonfly'],
  ['tcp', 11211, 'memcached'],
  ['tcp', 9042, 'cassandra scylla'],
  ['tcp', 26257, 'cockroach'],
  ['tcp', 9200, 'elasticsearch elasticsearch-oss opensearch'],
  ['tcp', 8983, 'solr'],
  ['tcp', 7700, 'meilisearch'],
  ['tcp', 6333, 'qdrant'],
  ['tcp', 5984, 'couchdb'],
  ['tcp', 7687, 'neo4j'],
  ['tcp', 8086, 'influxdb'],
  ['tcp', 8123, 'clickhouse clickhouse-server'],
  ['tcp', 8000, 'dynamodb-local'],
  ['tcp', 9000, 'minio'],
  ['tcp', 4566, 'localstack'],
  ['tcp', 10000, 'azurite'],
  ['tcp', 2181, 'zookeeper cp-zookeeper'],
  ['tcp', 2379, 'etcd'],
  ['tcp', 8500, 'consul'],
  ['tcp', 8200, 'vault'],
  ['tcp', 4222, 'nats nats-streaming'],
  ['tcp', 6650, 'pulsar'],
  ['tcp', 61616, 'activemq activemq-classic activemq-artemis'],
  ['tcp', 1025, 'mailhog mailpit mailcatcher maildev'],
  ['tcp', 389, 'openldap'],
  ['tcp', 5044, 'logstash'],
  ['tcp', 24224, 'fluentd fluent-bit'],
  [
    'tcp',
    4317,
    'opentelemetry-collector opentelemetry-collector-contrib jaegertracing/all-in-one jaeger tempo',
  ],
  ['tcp', 9411, 'zipkin zipkin-slim'],
  ['tcp', 9090, 'prometheus'],
  ['tcp', 3100, 'loki'],
  ['web', 80, 'nginx httpd caddy traefik openresty wordpress nextcloud phpmyadmin pgadmin4 httpbin whoami'],
  ['web', 8080, 'nginx-unprivileged tomcat jetty keycloak wiremock adminer kafka-ui akhq swagger-ui'],
  ['web', 8081, 'mongo-express redis-commander cp-schema-registry'],
  ['web', 8000, 'kong'],
  ['web', 9000, 'kafdrop'],
  ['web', 3000, 'grafana gitea'],
  ['web', 5601, 'kibana opensearch-dashboards'],
];

const SLOW =
  /mysql|maria|percona|mssql|azure-sql|oracle|database|cassandra|scylla|search|solr|neo4j|kafka|cp-|pulsar|logstash|kibana|keycloak/;

const BY_NAME = new Map(
  IMAGES.flatMap(([kind, port, names]) =>
    names.split(' ').map((name) => [name, { kind, port, isSlow: SLOW.test(name) }] as const),
  ),
);

const BY_SCHEME: Readonly<Record<string, string>> = {
  amqp: 'rabbitmq',
  mqtt: 'mosquitto',
  sqlserver: 'mssql/server',
  smtp: 'mailhog',
  ldap: 'openldap',
  bolt: 'neo4j',
};

/** Other programs use the ports of web servers and of HTTP stores too. */
const TELLING_PORTS = [5672, 1883, 9092, 5432, 3306, 1433, 1521, 27017, 6379, 11211, 9042, 2181, 4222];

export function isWebPort(port: number): boolean {
  return [80, 4000, 4200, 5173].includes(port) || /^(300|500|800|808)\d$/.test(String(port));
}

export function knownImage(image: string): KnownImage | undefined {
  const steps = image
    .toLowerCase()
    .replace(/@.*/, '')
    .replace(/:[^/]*$/, '')
    .split('/');
  return BY_NAME.get(steps.slice(-2).join('/')) ?? BY_NAME.get(steps.at(-1) ?? '');
}

/** What answers a URL of this scheme. */
export function knownScheme(scheme: string): KnownImage | undefined {
  const name = scheme.replace(/\+.*/, '');
  return BY_NAME.get(Object.hasOwn(BY_SCHEME, name) ? (BY_SCHEME[name] ?? '') : name);
}

export function knownPort(port: number): KnownImage | undefined {
  return TELLING_PORTS.includes(port)
    ? [...BY_NAME.values()].find((known) => known.port === port)
    : undefined;
}
