import { createServer, type AddressInfo } from 'node:net';
import { once } from 'node:events';
import path from 'node:path';
import { loadContract, RSClient, type Contract } from 'choreo-rehearsal';
import type { start } from '../../../../examples/matrix/services/matrix';
import { mutateCode, ROOT, type CodeMutant, type MutatedCode } from '../code-mutants';
import { MutantSwitch } from '../mutant-switch';

const ENTRY = 'examples/matrix/services/matrix.ts';

/** The parts that are scored apart. The routing, which has no arithmetic, is not mutated. */
export const PARTS = {
  'operations.ts': 'Operations',
  'least-squares.ts': 'Least squares',
  'substitution.ts': 'Substitution',
  'cholesky.ts': 'Cholesky',
  'matrix.ts': 'Shared code',
};

export interface Version extends AsyncDisposable {
  readonly client: RSClient;
  readonly mutantSwitch: MutantSwitch;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** The matrix service, with all its mutants. */
export class Subject {
  private constructor(
    readonly contract: Contract,
    private readonly code: MutatedCode,
  ) {}

  static async load(): Promise<Subject> {
    const files = Object.keys(PARTS).map((file) => `examples/matrix/services/lib/${file}`);
    const contract = await loadContract(path.join(ROOT, 'examples/matrix/contracts/matrix.yaml'));
    return new Subject(contract, await mutateCode([ENTRY], files));
  }

  get mutants(): readonly CodeMutant[] {
    return this.code.mutants;
  }

  /** Serves one mutant, or the original, on a loopback port. */
  async serve(mutant?: CodeMutant): Promise<Version> {
    const { exports, mutantSwitch } = this.code.load<{ start: typeof start }>(
      ENTRY,
      new MutantSwitch(mutant?.id),
    );
    const port = await freePort();
    const stop = await exports.start({ PORT: String(port) });
    const client = new RSClient(this.contract, { endpoint: `http://127.0.0.1:${port}`, timeout: 60_000 });
    return { client, mutantSwitch, [Symbol.asyncDispose]: () => client.close().then(stop) };
  }
}
