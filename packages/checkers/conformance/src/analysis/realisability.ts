import { formatValue } from '@rehearsal/support';
import { idOf, mention } from '../bpmn/bpmn-document';
import type { Choice } from '../compile/compilation';
import type { CompiledModel } from '../compile/compile-model';
import { operationKeys } from '../compile/link-replies';
import type { Net, Step } from '../net/net';
import { Succession } from './succession';

/** A place where the roles could not follow the model on what each of them sees. */
export interface ModelProblem {
  readonly kind: 'blind-initiator' | 'split-choice' | 'untold-choice' | 'unreachable';
  /** The id of the task or the gateway. */
  readonly element: string;
  readonly line: number;
  readonly roles: readonly string[];
  readonly message: string;
}

const involves = ({ expected }: Step, role: string): boolean =>
  expected.from === role || expected.to === role;
const rolesAt = (steps: readonly Step[], side: 'from' | 'to'): string[] => [
  ...new Set(steps.map(({ expected }) => expected[side])),
];
const keyOf = (steps: readonly Step[]): string =>
  steps
    .map(({ id }) => id)
    .sort()
    .join();
const quoted = ({ expected }: Step): string => `"${expected.interaction.name}"`;

function atTask(
  { expected: { interaction, from } }: Step,
  kind: ModelProblem['kind'],
  message: string,
): ModelProblem {
  return { kind, element: interaction.id, line: interaction.line, roles: [from], message };
}

function blindInitiators(net: Net, succession: Succession): ModelProblem[] {
  return [...net.homes.keys()].flatMap((before) =>
    succession
      .after(before)
      .filter((step) => !involves(before, step.expected.from))
      .map((step) =>
        atTask(
          step,
          'blind-initiator',
          `${step.expected.from} starts ${quoted(step)}, but takes no part in ${quoted(before)} before it, so it cannot know when.`,
        ),
      ),
  );
}

function unreachableTasks(net: Net, succession: Succession): ModelProblem[] {
  const reached = new Set(succession.from(net.start));
  for (const step of reached) for (const next of succession.after(step)) reached.add(next);
  return [...net.homes.keys()]
    .filter((step) => !reached.has(step) && step.half !== 'return')
    .map((step) => atTask(step, 'unreachable', `No flow leads from a start event to ${quoted(step)}.`));
}

/** The next messages that the role sees, by how they look to it. */
function viewOf(role: string, first: readonly Step[], succession: Succession): Map<string, Step[]> {
  const view = new Map<string, Step[]>();
  const steps = new Set(first);
  for (const step of steps) {
    if (involves(step, role)) {
      const { from, to, kind } = step.expected;
      const look = JSON.stringify([
        from,
        to,
        kind,
        operationKeys(step.names)[0],
        formatValue(step.pattern, Infinity),
      ]);
      view.set(look, [...(view.get(look) ?? []), step]);
    } else for (const next of succession.after(step)) steps.add(next);
  }
  return view;
}

/** A message that the role must send on one branch only, though all that it saw was the same on the other. */
function uninformedSend(
  role: string,
  one: readonly Step[],
  other: readonly Step[],
  succession: Succession,
): Step | undefined {
  const pairs = new Map([['', [one, other]]]);
  for (const pair of pairs.values()) {
    const views = pair.map((steps) => viewOf(role, steps, succession));
    for (const look of new Set(views.flatMap((view) => [...view.keys()]))) {
      const sides = views.map((view) => view.get(look) ?? []);
      const [step] = sides.flat();
      if (sides.every(({ length }) => length > 0)) {
        const [oneKey, otherKey] = sides.map(keyOf);
        // Where the branches have met again, nothing that follows can differ.
        if (oneKey === otherKey) continue;
        pairs.set(
          `${oneKey} ${otherKey}`,
          sides.map((steps) => steps.flatMap((seen) => succession.after(seen))),
        );
      } else if (step?.expected.from === role) return step;
    }
  }
  return undefined;
}

function choiceProblems(
  { element, place }: Choice,
  roles: readonly string[],
  succession: Succession,
): ModelProblem[] {
  const branches = place.consumers.map(({ outputs }) => succession.along(place, outputs));
  const deciders = rolesAt(branches.flat(), 'from');
  const at = { element: idOf(element), line: element.line };
  const isRace = element.name === 'eventBasedGateway' && rolesAt(branches.flat(), 'to').length === 1;
  const isShared = branches.every(
    (steps) => steps.length === 0 || rolesAt(steps, 'from').length === deciders.length,
  );
  if (!isShared && !isRace) {
    const message = `The branches of ${mention(element)} are started by different roles (${deciders.join(', ')}), which cannot know of each other's choice.`;
    return [{ kind: 'split-choice', ...at, roles: deciders, message }];
  }
  const pairs = branches.flatMap((one, index) =>
    branches.slice(index + 1).map((other) => [one, other] as const),
  );
  return roles.flatMap((role) => {
    if (deciders.includes(role)) return [];
    const step = pairs.map(([one, other]) => uninformedSend(role, one, other, succession)).find(Boolean);
    if (step === undefined) return [];
    const message = `${role} is never told which way ${mention(element)} went, yet whether it sends ${quoted(step)} depends on it.`;
    return [{ kind: 'untold-choice', ...at, roles: [role], message }];
  });
}

/** A collaboration is left out: it draws each role's own process, which the role can follow by construction. */
export function realisabilityProblems({ diagrams, choices, roles }: CompiledModel): ModelProblem[] {
  const problems = diagrams
    .filter(({ element }) => element.name === 'choreography')
    .flatMap(({ net }) => {
      const succession = new Succession(net);
      const sending = rolesAt([...net.homes.keys()], 'from');
      const senders = [...roles.values()].filter((role) => sending.includes(role));
      return [
        ...blindInitiators(net, succession),
        ...choices
          .filter(({ place }) => succession.has(place))
          .flatMap((choice) => choiceProblems(choice, senders, succession)),
        ...unreachableTasks(net, succession),
      ];
    });
  const byText = new Map(problems.map((problem) => [`${problem.element} ${problem.message}`, problem]));
  return [...byText.values()].sort((one, other) => one.line - other.line);
}
