import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  exploreScalability,
  Interceptor,
  KubernetesDeployer,
  LocalDeployer,
  Service,
  Trace,
} from 'choreo-rehearsal';
import { BRIEF } from '../load/engine-cases';
import { send } from '../../support/soap-rig';
import { priceReply, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

test('load and nodes grow together, and each step has the figures of its load', async () => {
  const nodes: { seen: unknown[] }[] = [];
  await using deployer = new LocalDeployer({
    async startNode() {
      const node = await rig.partner({ body: priceReply() });
      nodes.push(node);
      return { url: node.url, stop() {} };
    },
  });
  const { steps } = await exploreScalability(
    { steps: 2, scale: [100, 1], progress: false },
    async (rate, count) => {
      const load = await rig
        .client({ url: await deployer.scale('store', count) })
        .multipleRequest('getPrice', 'milk', rate, BRIEF);
      expect(load.utilisation.map(({ part }) => part)).toEqual([
        'generator',
        'machine',
        'event loop',
        'balancer',
      ]);
      return load;
    },
  );

  expect(steps).toMatchObject([
    { rate: 100, count: 10, errorRate: 0 },
    { rate: 200, count: 20, errorRate: 0 },
  ]);
  expect(nodes.flatMap(({ seen }) => seen)).toHaveLength(30);
  expect(nodes[1]?.seen).not.toEqual([]);
});

test('a missing kubectl is named', async () => {
  const deployer = new KubernetesDeployer({
    context: 'test',
    namespace: 'shop',
    kubectl: '/no/such/kubectl',
  });

  await expect(deployer.scale('store', 2)).rejects.toThrow(
    'needs the program "/no/such/kubectl", which was not found. Install kubectl',
  );
});

test('the role that waits is not blamed for the one that it waits for', async () => {
  const trace = new Trace();
  const intercept = async (
    from: string,
    name: string,
    work: (traceparent: string) => Promise<unknown>,
  ): Promise<string> => {
    const endpoint = await rig.listen(
      http.createServer((request, response) => {
        void text(request)
          .then(() => work(String(request.headers.traceparent)))
          .then(() => response.end(priceReply()));
      }),
    );
    return (
      await rig
        .stopping(new Interceptor({ trace }))
        .intercept()
        .from(from)
        .to(new Service(STORE, { endpoint, name }))
    ).url;
  };
  let delay = 0;
  const back = await intercept('front', 'back', () => sleep(delay));
  const front = await intercept('shop', 'front', (traceparent) => send(back, '<a/>', { traceparent }));

  const result = await exploreScalability(
    { steps: 2, scale: [1], observe: trace, progress: false },
    async (step) => {
      delay = (step - 1) * 1500;
      await rig.client({ url: front }).exchange('getPrice', 'milk');
      return [step, step];
    },
  );

  expect(result.slowestRole?.role).toBe('back');
  expect(result.reason).toContain('The own time of "back" grew most');
});
