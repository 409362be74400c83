import { randomBytes } from 'node:crypto';
import { ApiVersions, FindCoordinator, Metadata } from '../wire/apis/cluster';
import { DescribeCluster } from '../wire/apis/describe-cluster';
import { SaslAuthenticate, SaslHandshake } from '../wire/apis/login';
import { Produce } from '../wire/apis/records';
import {
  attempt,
  failure,
  LEADER_EPOCH,
  NODE_ID,
  serve,
  type ReplyItem,
  type Service,
  type Surroundings,
} from './service';
import { checkTopicName, type Topic, type Topics } from './topics';

const BROKERS_ENDPOINT = 1;

function describe({ name, id, partitions }: Topic): ReplyItem<typeof Metadata, 'topics'> {
  const placement = { leaderId: NODE_ID, replicas: [NODE_ID], inSyncReplicas: [NODE_ID] };
  return {
    name,
    id,
    partitions: partitions.map((_, partition) => ({ partition, leaderEpoch: LEADER_EPOCH, ...placement })),
  };
}

/** What a client asks before it does any work. */
export function clusterServices(
  url: URL,
  topics: Topics,
  services: ReadonlyMap<number, Service>,
  { noteProblem }: Surroundings,
): Service[] {
  const node = { nodeId: NODE_ID, host: url.hostname, port: Number(url.port) };
  const cluster = {
    clusterId: randomBytes(16).toString('base64url'),
    controllerId: NODE_ID,
    brokers: [node],
  };

  function lookUp(name: string | null, id: string, mayCreate: boolean): Topic {
    if (!name && /[^0]/.test(id)) return topics.withId(id);
    checkTopicName(name ?? '');
    return mayCreate && !topics.has(name ?? '')
      ? topics.add(topics.draft(name ?? '', 1))
      : topics.named(name ?? '');
  }

  return [
    serve(ApiVersions, () => ({
      // As in Kafka 4: librdkafka compresses only for a broker that lists version 0 of Produce.
      apis: [...services.values()]
        .map(({ api: { key, versions } }) => ({
          key,
          oldest: key === Produce.key ? 0 : versions[0],
          newest: versions[1],
        }))
        .sort((one, other) => one.key - other.key),
    })),

    serve(Metadata, ({ topics: asked, allowAutoTopicCreation }, { version }) => ({
      ...cluster,
      topics:
        asked === null || (version === 0 && asked.length === 0)
          ? topics.all.map(describe)
          : asked.map(({ name, id }) => ({
              name,
              id,
              ...attempt(() => describe(lookUp(name, id, allowAutoTopicCreation))),
            })),
    })),

    serve(FindCoordinator, ({ keys }) => ({ ...node, coordinators: keys.map((key) => ({ key, ...node })) })),

    serve(DescribeCluster, ({ endpointType }) =>
      endpointType === BROKERS_ENDPOINT ? cluster : failure('MISMATCHED_ENDPOINT_TYPE', 'This is a broker.'),
    ),

    serve({ ...SaslHandshake, versions: [0, 1] }, ({ mechanism }) => {
      const mechanisms = ['PLAIN'];
      if (mechanisms.includes(mechanism)) return { mechanisms };
      noteProblem(
        `The embedded Kafka refused a login by ${JSON.stringify(mechanism.slice(0, 40))}. It needs no login, and accepts any by PLAIN.`,
      );
      return { mechanisms, ...failure('UNSUPPORTED_SASL_MECHANISM') };
    }),

    serve(SaslAuthenticate, () => ({})),
  ];
}
