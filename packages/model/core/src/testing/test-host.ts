/** One try of one test. */
export interface RunningTest {
  readonly name: string;
  readonly file: string | undefined;
  /** What the ids of its conversations sort after: see `startOfIdsNow`. */
  readonly began: string;
  /** Under node:test, that shows only once a second test has begun. */
  readonly isConcurrent?: () => boolean;
}

/** What a test runner can tell of the test that is running. */
export interface TestHost {
  /** Undefined between tests, as in `beforeAll`. */
  currentTest(): RunningTest | undefined;
  /** How many assertions of any kind the test has made. */
  assertionCount(): number;
  /** By the clock, when the runner will give up on the test's body. Undefined if that is not known. */
  deadline(): number | undefined;
  /** Fails the running test when it ends, unless the result is called before. */
  failLater?(error: Error): () => void;
}

let host: TestHost | undefined;
let setUpsUnderWay = 0;

export function setTestHost(given: TestHost): void {
  host = given;
}

/** Undefined under a runner that we do not know, and outside any. */
export function testHost(): TestHost | undefined {
  return host;
}

/** The conversations that `work` begins are set-up: they go on in whatever test continues them. */
export async function asSetUp(work: () => unknown): Promise<void> {
  setUpsUnderWay++;
  try {
    await work();
  } finally {
    setUpsUnderWay--;
  }
}

export function isSettingUp(): boolean {
  return setUpsUnderWay > 0;
}
