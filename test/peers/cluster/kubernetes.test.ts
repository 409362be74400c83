import { readFileSync } from 'node:fs';
import {
  Choreography,
  exploreScalability,
  KubernetesDeployer,
  type ExplorationError,
  type KubernetesDeployerOptions,
} from 'choreo-rehearsal';
import { BRIEF } from '../../features/load/engine-cases';
import { failureOf, priceReply, STORE, StoreRig } from '../../support/store-rig';
import { ControlPlane } from './control-plane';
import { StandInNode } from './stand-in-node';
import { tool } from './tools';

/** Its price is its process id, which tells the pods apart. */
const STORE_PROGRAM = `
  const server = require('http').createServer((request, response) =>
    response.writeHead(200, { 'content-type': 'text/xml' }).end(${JSON.stringify(priceReply('PID'))}.replace('PID', process.pid)));
  server.listen(0, '127.0.0.1', () => process.stdout.write(String(server.address().port)));`;

const rig = new StoreRig();
const cluster = new ControlPlane();
let node: StandInNode | undefined;

async function deploy(namespace: string, name: string, replicas: number, program: string): Promise<void> {
  const labels = { app: name };
  const containers = [{ name, image: 'none', command: [process.execPath, '--eval', program] }];
  await cluster.apply({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    },
  });
}

async function replicas(name: string, namespace = 'shop'): Promise<number> {
  return Number(
    await cluster.kubectl(
      'get',
      `deployment/${name}`,
      `--namespace=${namespace}`,
      '--output=jsonpath={.spec.replicas}',
    ),
  );
}

function deployer(options: Partial<KubernetesDeployerOptions> = {}): KubernetesDeployer {
  const { kubeconfig } = cluster;
  return new KubernetesDeployer({
    context: 'rehearsal',
    namespace: 'shop',
    kubeconfig,
    kubectl: tool('kubectl'),
    ...options,
  });
}

beforeAll(async () => {
  await cluster.start();
  await cluster.kubectl('create', 'namespace', 'shop');
  await deploy('shop', 'store', 1, STORE_PROGRAM);
  await deploy('shop', 'broken', 0, 'process.exit(1)');
  await deploy('default', 'store', 5, '');
  node = new StandInNode(cluster, 'shop');
});

afterAll(async () => {
  await node?.stop();
  await cluster.stop();
});

test('an exploration scales a Deployment, whose count is restored when the run stops', async () => {
  const endpoint = await rig.listen((node as StandInNode).service());
  const descriptor = {
    version: 1,
    roles: { store: { contract: 'store.wsdl' } },
    services: { store: { endpoint } },
  };
  const shop = await Choreography.load(
    rig.files({ 'shop.yaml': JSON.stringify(descriptor), 'store.wsdl': readFileSync(STORE) }),
  );
  const run = rig.stopping(await shop.enact({ deployer: deployer() }));
  const podsServing: number[] = [];

  const { steps } = await exploreScalability(
    { steps: 3, scale: [100, 1], progress: false },
    async (rate, nodes) => {
      await run.scale('store', nodes);
      run.trace.reset();
      const load = await run.client('store').multipleRequest('getPrice', 'milk', rate, BRIEF);
      podsServing.push(
        new Set(run.trace.filter({ kind: 'response' }).messages.map(({ raw }) => String(raw))).size,
      );
      return load;
    },
  );

  expect(podsServing).toEqual([1, 2, 3]);
  expect(steps.map(({ count }) => count)).toEqual([10, 20, 30]);
  expect([await replicas('store'), await replicas('store', 'default')]).toEqual([3, 5]);
  await run.stop();
  expect(await replicas('store')).toBe(1);
});

test('pods that never get ready fail the step, and their Deployment is put back', async () => {
  await using impatient = deployer({ readyTimeout: 2000 });
  const error = await failureOf(
    exploreScalability({ steps: 2, scale: [1], progress: false }, async (nodes) => {
      if (nodes === 2) await impatient.scale('broken', nodes);
      return [1, 1];
    }),
  );

  expect(error.message).toContain(
    'The Deployment "broken" has 0 of 2 pods ready after 2000 ms (readyTimeout).',
  );
  expect((error as ExplorationError).result.steps).toHaveLength(1);
  expect(await replicas('broken')).toBe(0);
});

test.each([
  [{ context: 'staging' }, /context "staging"[^]*(not exist|not found)/],
  [{ context: 'production' }, /context "production"[^]*(logged in|credentials)/],
  [{ namespace: 'other' }, /namespace "other"[^]*not found/],
  [{ deployments: { store: 'shop' } }, /"shop" not found/],
])('with %j, nothing is scaled', async (options, problem) => {
  await expect(deployer(options).scale('store', 4)).rejects.toThrow(problem);
  expect([await replicas('store'), await replicas('store', 'default')]).toEqual([1, 5]);
});
