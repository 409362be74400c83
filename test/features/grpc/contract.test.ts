import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { loadContract, RSClient } from 'choreo-rehearsal';

const CATALOGUE = 'docs/samples/catalogue.proto';

test('a method goes by its service, and answers to its other names', async () => {
  const contract = await loadContract(CATALOGUE);

  expect(contract).toMatchObject({ name: 'Catalogue', protocol: 'grpc' });
  expect(contract.operations.map(({ name, interaction }) => `${name} ${interaction}`)).toEqual([
    'Catalogue/GetProduct call',
    'Catalogue/Watch stream',
    'Catalogue/Restock stream',
    'Catalogue/Haggle stream',
  ]);
  for (const name of ['Watch', 'shop.Catalogue/Watch', '/shop.Catalogue/Watch'])
    expect(contract.operation(name)).toBe(contract.operation('Catalogue/Watch'));
  expect(contract.operation('GetProduct').documentation).toBe('One product, by its id.');
  expect(() => contract.operation('GetProdcut')).toThrow('Did you mean "GetProduct"?');
});

test('a name that two services share is refused, with both', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-'));
  const file = path.join(folder, 'two.proto');
  const services = ['A', 'B'].map((name) => `service ${name} { rpc Get(M) returns (M); }`);
  writeFileSync(file, `syntax = "proto3"; package two; message M {} ${services.join(' ')}`);
  const contract = await loadContract(file).finally(() => rmSync(folder, { recursive: true }));

  expect(() => contract.operation('Get')).toThrow(
    'two has several methods "Get". Write one of: A/Get, B/Get.',
  );
});

test('a client of another protocol says what the contract is for', async () => {
  await expect(new RSClient(CATALOGUE).contract()).rejects.toThrow(
    'is a gRPC contract, which is for GrpcClient and GrpcMock.',
  );
});
