import fc from 'fast-check';
import { flows, nodes, sub, task } from './bpmn';
import { LONGEST, ROUTES, type Letter, type Runs } from './enumeration';

/** A model of nested blocks. Its runs follow from rewriting the term, with no tokens or nets involved. */
export type Block =
  | { readonly is: 'nothing' }
  | { readonly is: 'task'; readonly operation: string }
  | { readonly is: 'reply'; readonly to: number }
  | { readonly is: 'then' | 'or' | 'and'; readonly left: Block; readonly right: Block }
  | { readonly is: 'sub' | 'cycle' | 'loop' | 'instances'; readonly body: Block };

const NOTHING: Block = { is: 'nothing' };

const MOST_TASKS = 7;

function tasksIn(block: Block): number {
  if ('body' in block) return tasksIn(block.body);
  return 'left' in block ? tasksIn(block.left) + tasksIn(block.right) : Number(block.is === 'task');
}

export const blocks = fc
  .letrec<{ block: Block }>((tie) => ({
    block: fc.oneof(
      { maxDepth: 4, depthSize: 'xlarge' },
      {
        weight: 3,
        arbitrary: fc.constantFrom(
          NOTHING,
          ...Object.keys(ROUTES).map((operation): Block => ({ is: 'task', operation })),
        ),
      },
      {
        weight: 6,
        arbitrary: fc.record({
          is: fc.constantFrom('then', 'or', 'and'),
          left: tie('block'),
          right: tie('block'),
        }),
      },
      {
        weight: 2,
        arbitrary: fc.record({
          is: fc.constantFrom('sub', 'cycle', 'loop', 'instances'),
          body: tie('block'),
        }),
      },
    ),
  }))
  .block.filter((block) => tasksIn(block) <= MOST_TASKS);

function isDone(block: Block): boolean {
  if ('body' in block) return isDone(block.body);
  if (!('left' in block)) return block.is === 'nothing';
  return block.is === 'or'
    ? isDone(block.left) || isDone(block.right)
    : isDone(block.left) && isDone(block.right);
}

function steps(block: Block, index: number): [Letter, Block][] {
  const within = (part: Block, rebuild: (rest: Block) => Block): [Letter, Block][] =>
    steps(part, index).map(([letter, rest]) => [letter, rebuild(rest)]);
  const again: Block = { is: 'or', left: NOTHING, right: block };
  switch (block.is) {
    case 'nothing':
      return [];
    case 'task':
      return [[block.operation, /[A-Z]/.test(block.operation) ? { is: 'reply', to: index } : NOTHING]];
    case 'reply':
      return [[block.to, NOTHING]];
    case 'or':
      return [...steps(block.left, index), ...steps(block.right, index)];
    case 'then':
      return [
        ...within(block.left, (left) => ({ ...block, left })),
        ...(isDone(block.left) ? steps(block.right, index) : []),
      ];
    case 'and':
      return [
        ...within(block.left, (left) => ({ ...block, left })),
        ...within(block.right, (right) => ({ ...block, right })),
      ];
    case 'sub':
      return steps(block.body, index);
    default:
      return within(block.body, (left) => ({
        is: block.is === 'instances' ? 'and' : 'then',
        left,
        right: again,
      }));
  }
}

export function runsOfBlock(start: Block): Runs {
  const runs: Runs = new Map();
  const visit = (block: Block, word: Letter[]): void => {
    runs.set(word.join(), runs.get(word.join()) === true || isDone(block));
    if (word.length < LONGEST)
      for (const [letter, rest] of steps(block, word.length)) visit(rest, [...word, letter]);
  };
  visit(start, []);
  return runs;
}

/** Elements that lead from `${id}i` to `${id}o`. */
export function drawBlock(block: Block, id = 'n'): string {
  const ends = nodes(block.is === 'and' ? 'parallelGateway' : 'exclusiveGateway', `${id}i ${id}o`);
  const through = (element: string): string => ends + element + flows(`${id}i ${id} ${id}o`);
  const [left, right] = [`${id}li, ${id}lo`, `${id}ri, ${id}ro`];
  if (block.is === 'task') return through(task(id, `${ROUTES[block.operation]} ${block.operation}`));
  if ('left' in block) {
    const paths =
      block.is === 'then'
        ? `${id}i ${left} ${right} ${id}o`
        : `${id}i ${left} ${id}o, ${id}i ${right} ${id}o`;
    return ends + drawBlock(block.left, `${id}l`) + drawBlock(block.right, `${id}r`) + flows(paths);
  }
  if (!('body' in block)) return ends + flows(`${id}i ${id}o`);
  const body = drawBlock(block.body, `${id}l`);
  if (block.is === 'cycle') return ends + body + flows(`${id}i ${left} ${id}o ${id}i`);
  const loopType = { sub: 'None', loop: 'Standard', instances: 'MultiInstanceParallel' }[block.is];
  return through(
    sub(
      id,
      loopType,
      body,
      nodes('startEvent', `${id}s`),
      nodes('endEvent', `${id}e`),
      flows(`${id}s ${left} ${id}e`),
    ),
  );
}
