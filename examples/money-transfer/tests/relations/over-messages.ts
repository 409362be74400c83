import { equality, relation, type Execution, type Relation, type Run } from 'choreo-rehearsal';
import { rounded } from '../../../common/money';
import { attempt, SETTLE } from '../../../common/tests/call';
import { assertSame } from '../../../common/tests/carried';
import { days, NOBODY, openAccounts, pay, type Day } from './day';
import { HOPS } from './hops';

/** What the view shows of one place. */
interface Statement {
  readonly statuses: readonly number[];
  readonly balance: number | undefined;
  readonly states: readonly string[];
}

async function statementOf(run: Run, id = 'nobody'): Promise<Statement> {
  const account = await attempt<{ balance?: number }>(run, 'view', 'getAccount', { path: { id } });
  const history = await attempt<{ state: string }[]>(run, 'view', 'getHistory', { path: { id } });
  return {
    statuses: [account.status, history.status],
    balance: account.body.balance,
    states: history.status === 200 ? history.body.map(({ state }) => state) : [],
  };
}

const balancesIn = (statements: readonly Statement[]): number[] =>
  statements.map(({ balance }) => balance ?? NaN);

function lastDeletion({ trace }: Execution): number | undefined {
  return trace.filter({ answers: { operation: 'deleteAccount' } }).messages.at(-1)?.status;
}

/** Relations between whole days at the bank. Each also holds every execution's messages to one another. */
export function messageRelations(run: Run): Relation[] {
  const bank = {
    observe: run,
    settle: SETTLE,
    reset: () => run.reset(),
    async run(day: Day): Promise<Statement[]> {
      const ids = await openAccounts(run, day);
      await pay(run, day, ids);
      return Promise.all([0, 1, 2].map((place) => statementOf(run, ids[place])));
    },
  };
  const anyDay = days([0, 1, 2], [0, 1, 2, NOBODY]);
  return [
    relation({
      name: 'a deleted account is like one that was never opened',
      source: days([0, 1, 2], [0, 1, 2], [2, 2]),
      ...bank,
      followUp: (day) => ({ ...day, balances: day.balances.slice(0, 2) }),
      expect: [equality(), (source, followUp) => lastDeletion(source) === lastDeletion(followUp), ...HOPS],
    }),
    relation({
      name: 'what the view shows can be swept into one account, and not a cent more',
      source: anyDay,
      ...bank,
      followUp(day, { output }) {
        const [, second = 0, third = 0] = balancesIn(output);
        const sweep = [
          { from: 1, to: 2, amount: rounded(second + 0.01) },
          { from: 2, to: 0, amount: third },
          { from: 1, to: 0, amount: second },
        ];
        return { ...day, payments: [...day.payments, ...sweep.filter(({ amount }) => amount > 0)] };
      },
      expect: [
        (source, followUp) => {
          const sum = balancesIn(source.output).reduce((one, other) => one + other);
          assertSame(balancesIn(followUp.output), [rounded(sum), 0, 0]);
        },
        ...HOPS,
      ],
    }),
  ];
}
