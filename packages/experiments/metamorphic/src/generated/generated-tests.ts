import { Client } from '@rehearsal/clients';
import { wrongSubject } from '@rehearsal/core';
import { asResult, checkOptionNames, plural, type Result } from '@rehearsal/support';
import type { RelationCheckOptions } from '../relation-definition';
import type { RelationResult, RelationVerdict } from '../relation-result';
import type { GeneratedTestOptions } from './generated-options';
import { generatedRelations, type GeneratedRelations } from './generated-relations';

const NOTHING_ACCEPTED =
  'The service accepted no request, so they proved nothing. Give some that it must accept as "inputs".';

export interface GeneratedTestsResult extends Result<RelationVerdict> {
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
    const { relations, hasAccepted } = await this.generate(options.seed);
    for (const test of relations) results.push(await test.check(options));
    const count = (verdict: RelationVerdict): number =>
      results.filter((result) => result.verdict === verdict).length;
    const verdict =
      count('violated') > 0 ? 'violated' : count('vacuous') > 0 || !hasAccepted() ? 'vacuous' : 'holds';
    const notable = results.filter((result) => result.verdict !== 'holds' || result.setAside.length > 0);
    const headline = `Of ${plural(results.length, 'generated test')}, ${count('holds')} held.`;
    const refusal = !hasAccepted() && verdict === 'vacuous' ? [NOTHING_ACCEPTED] : [];
    const message = [headline, ...refusal, ...notable].join('\n\n');
    return asResult({ verdict, message, results }, 'holds');
  }

  /** @internal */
  async generate(seed = 1): Promise<GeneratedRelations> {
    return generatedRelations(this.#client, await this.#client.contract(), this.#options, seed);
  }
}

/** Sends requests made from the client's contract, checks the replies against it, and checks the attached relations. */
export function generatedTests(client: Client, options: GeneratedTestOptions = {}): GeneratedTests {
  return new GeneratedTests(client, options);
}
