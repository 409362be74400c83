import { compareContracts } from '@rehearsal/contracts';
import { loadContract } from '@rehearsal/exchange';
import { SoapRig } from '../../support/soap-rig';

/** A change, the contracts before and after it, and each difference as `path: message`. None means compatible. */
export type Change = readonly [name: string, before: string, after: string, ...differences: string[]];

export function testChanges(changes: readonly Change[]): void {
  const rig = new SoapRig();
  test.each(
    changes.map(([name, before, after, ...differences]) => ({
      name,
      before,
      after,
      differences,
      verdict: differences.length > 0 ? 'breaks' : 'is compatible',
    })),
  )('$name $verdict', async ({ before, after, differences }) => {
    const load = (text: string): ReturnType<typeof loadContract> =>
      loadContract(rig.files({ contract: text }));
    const found = compareContracts(await load(before), await load(after), { expected: 'old', actual: 'new' });
    expect(found.map(({ path, message }) => `${path}: ${message}`)).toEqual(differences);
    for (const text of [before, after])
      expect(compareContracts(await load(text), await load(text))).toEqual([]);
  });
}
