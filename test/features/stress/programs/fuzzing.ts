import { fuzz, type Findings } from '../../fuzz/fuzz';
import { READERS, type ReaderName } from '../../fuzz/readers';
import { sized } from '../support/size';

/** `FUZZ_SEED` is the first seed, for new cases or to go back to one. */
export function measure(name: ReaderName): Promise<Findings> {
  return fuzz(READERS[name], sized(name === 'openApi' ? 600 : 1500), Number(process.env.FUZZ_SEED ?? 1));
}
