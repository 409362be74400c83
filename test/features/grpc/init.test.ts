import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { draft, each, init } from '../compose/init-draft';
import { ROOT, runNode, useFolder } from '../report/reported-run';

const parent = useFolder();
mkdirSync(path.join(parent, 'node_modules'));
symlinkSync(ROOT, path.join(parent, 'node_modules/choreo-rehearsal'), 'junction');

const ITEM = 'syntax = "proto3"; package shop; message Item { int64 id = 1; bytes tag = 2; }';
const SHOP = `syntax = "proto3"; package shop; import "item.proto";
  service CartService { rpc Watch(Item) returns (stream Item); rpc Add(Item) returns (Item); }
  service PriceFeedService { rpc Watch(Item) returns (stream Item); }
  service Upload { rpc Send(stream Item) returns (Item); }
  service Chat { rpc Talk(stream Item) returns (stream Item); }`;
const HEALTH = `syntax = "proto3"; package grpc.health.v1; message Nothing {}
  service Health { rpc Check(Nothing) returns (Nothing); }`;

function project(files: Record<string, string>): string {
  const folder = mkdtempSync(path.join(parent, 'project-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

test('each service becomes a role, whose first test passes for every kind of method', async () => {
  const files = {
    'lib/item.proto': ITEM,
    'shop.proto': SHOP,
    'health.proto': HEALTH,
    'web/shop.proto': SHOP,
  };
  const folder = project(files);

  const { descriptor, stdout, text, test } = await draft(folder, ...Object.keys(files), '--import-path=lib');
  const jest = path.join(ROOT, 'node_modules/jest/bin/jest.js');
  const { stderr } = await runNode([jest, '--transform={}', '--reporters=default'], folder);

  expect(each(descriptor.roles, 'contract')).toEqual({
    cart: 'shop.proto#CartService',
    'price-feed': 'shop.proto#PriceFeedService',
    upload: 'shop.proto#Upload',
    chat: 'shop.proto#Chat',
  });
  expect(stdout).toContain('the first of each was taken: shop.CartService,');
  expect(text).toContain('PRICE_FEED_ADDR: "${price-feed.host}:${price-feed.port}"');
  expect(test).toContain('cart answers CartService/Add');
  expect(test.match(/toMatchItem/g)).toHaveLength(4);
  expect(stderr).toMatch(/Tests: +4 passed, 4 total/);
});

test('a file with no service is refused if there is nothing else', async () => {
  const { code, stderr } = await init(project({ 'item.proto': ITEM }), 'item.proto');

  expect([code, stderr]).toEqual([2, expect.stringContaining('item.proto: declares no service')]);
});

test("a Compose file's targets become addresses, and its health probes readiness", async () => {
  const compose = `services:
  web:
    image: example/web
    environment:
      CART_SERVICE_ADDR: cartservice:7070
      FEED: dns:///feed:9000
      UPLOAD_ADDR: files.example:50051
  cartservice:
    image: example/cart
    healthcheck: { test: [CMD, /bin/grpc_health_probe, -addr=:7070] }
  feed:
    image: example/feed
    healthcheck: { test: 'grpc-health-probe -addr localhost:9000 -service shop.Feed || exit 1' }
  safe:
    image: example/safe
    environment: { PORT: 8200 }
    healthcheck: { test: 'grpc_health_probe -addr=:$$PORT -tls' }
`;
  const folder = project({ 'item.proto': ITEM, 'shop.proto': SHOP, 'compose.yaml': compose });

  const { descriptor } = await draft(folder, 'compose.yaml', 'shop.proto');

  expect(descriptor.roles).toMatchObject({
    cart: { address: 'cartservice:7070', contract: 'shop.proto#CartService' },
    feed: { address: 'feed:9000' },
    upload: { address: 'files.example:50051', contract: 'shop.proto#Upload' },
  });
  expect(descriptor.services).toMatchObject({
    cart: { container: 'cartservice', port: 7070, ready: 'serving' },
    feed: { port: 9000, ready: { serving: 'shop.Feed' } },
    safe: { port: 8200, ready: 'healthy' },
  });
});
