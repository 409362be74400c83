import { Client } from '@rehearsal/clients';
import { wrongSubject } from '@rehearsal/core';
import { checkOptionNames, plural } from '@rehearsal/support';
import type { RelationCheckOptions } from '../relation-definition';
import type { RelationResult, RelationVerdict } from '../relation-result';
import type { GeneratedTestOptions } from './generated-options';
import { generatedRelations } from './generated-relations';

const NOTHING_ACCEPTED =
  'The service accepted no request, so they proved nothing. Give some that it must accept as "inputs".';

export interface GeneratedTestsResult {
  /** `vacuous` if nothing is violated, but some relation proved nothing or every request was refused. */
  readonly verdict: RelationVerdict;
  /** What failed, what proved nothing, and what was set aside. */
  readonly message: string;
  /** One for each kind of request to each operation, and then one for each relation. */
  readonly results: readonly RelationResult[];
}

/** Tests made from a client's contract. Make them with `generatedTests()`. */
export class GeneratedTests {
  readonly #client: Client;
  readonly #options: GeneratedTestOptions;

  /** @internal */
  constructor(client: Client, options: GeneratedTestOptions) {
    checkOptionNames('generatedTests', options, [
      'operations',
      'inputs',
      'refusedInputs',
      'relations',
      'knownGood',
      'reset',
    ]);
    if (!(client instanceof Client)) throw wrongSubject('generatedTests', 'a client', client);
    const { knownGood = client } = options;
    if (!(knownGood instanceof Client)) throw wrongSubject('knownGood', 'a client', knownGood);
    this.#client = client;
    this.#options = options;
  }

  /** The options apply to each test. */
  async check(options: RelationCheckOptions = {}): Promise<GeneratedTestsResult> {
    const results: RelationResult[] = [];
    let accepted = 0;
    for (const test of await this.list(options.seed, () => accepted++))
      results.push(await test.check(options));
    const count = (verdict: RelationVerdict): number =>
      results.filter((result) => result.verdict === verdict).length;
    const verdict =
      count('violated') > 0 ? 'violated' : count('vacuous') > 0 || accepted === 0 ? 'vacuous' : 'holds';
    const notable = results.filter((result) => result.verdict !== 'holds' || result.setAside.length > 0);
    const headline = `Of ${plural(results.length, 'generated test')}, ${count('holds')} held.`;
    const refusal = accepted === 0 && verdict === 'vacuous' ? [NOTHING_ACCEPTED] : [];
    return {
      verdict,
      message: [headline, ...refusal, ...notable.map(({ message }) => message)].join('\n\n'),
      results,
    };
  }

  /** @internal */
  async list(
    seed = 1,
    onAccepted = (): unknown => undefined,
  ): Promise<ReturnType<typeof generatedRelations>> {
    return generatedRelations(this.#client, await this.#client.contract(), {
      ...this.#options,
      seed,
      onAccepted,
    });
  }
}

/** Sends requests made from the client's contract, checks the replies against it, and checks the attached relations. */
export function generatedTests(client: Client, options: GeneratedTestOptions = {}): GeneratedTests {
  return new GeneratedTests(client, options);
}
