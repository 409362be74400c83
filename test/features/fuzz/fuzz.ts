import { inspect } from 'node:util';
import { RehearsalError } from 'choreo-rehearsal';
import { SeededRandom } from './mutations/mutation';

/** One spoilt sample. */
export interface Case {
  readonly input: Buffer;
  /** Gives it to the product and uses the result. Resolves to the complaints that came out, other than by a throw. */
  read(): Promise<readonly string[]>;
}

export interface Reader extends AsyncDisposable {
  draw(random: SeededRandom): Case;
}

export interface Findings {
  readonly accepted: number;
  readonly refused: number;
  /** The most CPU time that one case took, in ms. */
  readonly slowest: number;
  readonly slowestSeed: number;
  /** The first seed that showed each foreign error. */
  readonly escapes: readonly string[];
}

/** The wording of the engine's own errors, which also betrays one that was caught and wrapped. */
const ENGINE_WORDING =
  /Cannot (read|set) propert|Cannot (convert|destructure|use 'in')|is not (a function|iterable)|Maximum call stack|Invalid (array|string) length|Invalid time value|URI malformed|is out of range\. It must|outside buffer bounds|argument must be/;

async function outcomeOf(drawn: Case): Promise<{ isRefused: boolean; escape: string | undefined }> {
  try {
    const complaints = await drawn.read();
    return { isRefused: complaints.length > 0, escape: complaints.find((text) => ENGINE_WORDING.test(text)) };
  } catch (error) {
    const isOurs = error instanceof RehearsalError && !ENGINE_WORDING.test(error.message);
    return { isRefused: true, escape: isOurs ? undefined : inspect(error) };
  }
}

/** Tries the seeds from `first` on. A seed always gives the same case, so one can be tried again alone. */
export async function fuzz(open: () => Promise<Reader>, cases: number, first = 1): Promise<Findings> {
  await using reader = await open();
  const escapes = new Map<string, string>();
  const tally = { accepted: 0, refused: 0, slowest: 0, slowestSeed: first };
  for (let seed = first; seed < first + cases; seed++) {
    const drawn = reader.draw(new SeededRandom(seed));
    const before = process.cpuUsage();
    const { isRefused, escape } = await outcomeOf(drawn);
    const { user, system } = process.cpuUsage(before);
    const time = Math.round((user + system) / 1000);
    tally[isRefused ? 'refused' : 'accepted']++;
    if (time > tally.slowest) Object.assign(tally, { slowest: time, slowestSeed: seed });
    const kind = escape && (/^ +at .*/m.exec(escape) ?? ENGINE_WORDING.exec(escape) ?? [escape])[0];
    if (kind && !escapes.has(kind)) escapes.set(kind, `seed ${seed}: ${escape?.slice(0, 700)}`);
  }
  return { ...tally, escapes: [...escapes.values()] };
}
