import {
  Choreography,
  GrpcMock,
  Role,
  Service,
  type ChoreographyOptions,
  type GrpcClient,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { IMPORT_PATHS, PROTO, role, start, TEA } from './choreography-shop';

const enact = (options: ChoreographyOptions) => new Choreography(options).enact();

describe("a role's contract", () => {
  const operationsOf = async (one: Role): Promise<string[]> => {
    await using run = await enact({ roles: [one] });
    return (await run.client(one.name).contract()).operations.map(({ name }) => name.replace(/.*\//, ''));
  };

  test.each([
    ['cart', '', ['Add', 'Watch']],
    ['stock-service', '', ['Reserve', 'Levels']],
    ['cart', '#shop.v1.StockService', ['Reserve', 'Levels']],
    ['cart', '#*', ['Add', 'Watch', 'Reserve', 'Levels']],
    ['backend', '', ['Add', 'Watch', 'Reserve', 'Levels']],
  ])('%s with shop.proto%s has %j', async (name, part, operations) => {
    expect(await operationsOf(role(name, part))).toEqual(operations);
  });

  test("is all that a role check asks of a service, whose own file has the role's import paths", async () => {
    const only = new Service(`${PROTO}#StockService`, { name: 'stock', start: (env) => start(env) });

    await expect(only).toPlayRole(role('stock'));
    await expect(only).not.toPlayRole(role('stock', '#*'));
  });

  test('may come from the reflection of a server that runs already', async () => {
    await using server = await new GrpcMock('shop', PROTO, {
      importPaths: IMPORT_PATHS,
      fallback: 'sample',
    }).start();
    await using run = await enact({
      roles: [new Role('stock', server.url)],
      services: [new Service(server.url, { name: 'stock', ready: 'serving' })],
    });

    await run.client<GrpcClient>('stock').request('Reserve', TEA);

    expect(server.trace).toHaveMessage({ operation: 'Reserve', body: TEA });
    expect((await run.client('stock').contract()).name).toBe('StockService');
  });

  test.each([
    [() => role('cart', '#Card'), /roles\.cart\.contract: .*has no service "Card"/],
    [() => new Role('cart', PROTO), /roles\.cart\.contract: .*goods\/item\.proto/],
    [() => new Role('cart', [`${PROTO}#CartService`, `${PROTO}#StockService`]), /write #\* after it/],
    [() => role('cart', '', { importPaths: 'include' as never }), /importPaths must be an array/],
  ])('is refused with its cause (%#)', async (make, cause) => {
    await expect((async () => operationsOf(make()))()).rejects.toThrow(cause);
  });
});
