import { checkOptionNames, FileError, formatValue, readYamlFile, UsageError } from '@rehearsal/support';
import { DefinitionError, DefinitionSite } from '../definition/definition-site';
import type { Label } from '../definition/label';
import type { RuleDefinition } from '../definition/rule-definition';
import { rule, type Rule } from '../rule';
import { checkRuleOperations } from '../rule-operations';
import { atMostOnce, eventually, never, precedes, respondsTo, type SequenceOptions } from '../shorthands';
import schema from '../../../../../schemas/rules.schema.json';

const FORMAT = { schema, kind: 'rule file', version: 1, exactNumbers: true };

const SHORTHANDS = {
  never,
  eventually,
  atMostOnce,
  precedes: ([earlier, later]: [Label, Label], options: SequenceOptions) => precedes(earlier, later, options),
  respondsTo: ([response, trigger]: [Label, Label], options: SequenceOptions) =>
    respondsTo(response, trigger, options),
};

type Entry = RuleDefinition & Partial<Record<keyof typeof SHORTHANDS, Label & [Label, Label]>>;

export interface LoadRulesOptions {
  /** The operations and topics that exist. A rule that names another is refused. Default: any. */
  readonly operations?: Iterable<string> | undefined;
}

function toRule(entry: Entry): Rule {
  const forms = Object.keys(entry).filter((key) =>
    Object.hasOwn(SHORTHANDS, key),
  ) as (keyof typeof SHORTHANDS)[];
  const [form] = forms;
  if (form === undefined) return rule(entry);
  const { [form]: labels, ...options } = entry;
  const site = DefinitionSite.ofRule(entry.name);
  const rival = [...forms.slice(1), 'when', 'require'].find((key) => key in entry);
  if (rival !== undefined)
    throw site.at(rival).error(`it has both "${form}" and "${rival}". Make them two rules.`);
  const misplaced = ['within', 'without'].find(
    (key) => key in entry && form !== 'precedes' && form !== 'respondsTo',
  );
  if (misplaced !== undefined)
    throw site.at(misplaced).error(`"${misplaced}" goes with precedes and respondsTo only.`);
  return SHORTHANDS[form](labels as Label & [Label, Label], options);
}

/** Reads a YAML or JSON rule file. One error lists every faulty rule, each with its line. */
export async function loadRules(file: string, options: LoadRulesOptions = {}): Promise<Rule[]> {
  checkOptionNames('loadRules', options, ['operations']);
  if (typeof file !== 'string')
    throw new UsageError(`loadRules takes the path of a file, not ${formatValue(file)}.`);
  const operations = options.operations && [...options.operations];
  const { value, lineOf } = await readYamlFile<{ rules: Entry[] }>(file, FORMAT);
  const problems: { text: string; line: number }[] = [];
  const rules = value.rules.flatMap((entry, place) => {
    try {
      if (value.rules.findIndex(({ name }) => name === entry.name) < place) {
        throw DefinitionSite.ofRule(entry.name).error('an earlier rule has the same name. Rename one.');
      }
      const made = toRule(entry);
      if (operations) checkRuleOperations(made, operations);
      return [made];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const path = error instanceof DefinitionError ? error.path : [];
      problems.push({ text: error.message, line: lineOf(['rules', place, ...path]) });
      return [];
    }
  });
  const [first, ...others] = problems;
  if (first === undefined) return rules;
  const lines = [first.text, ...others.map(({ line, text }) => `${file}:${line}: ${text}`)];
  throw new FileError(lines.join('\n'), { file, line: first.line });
}
