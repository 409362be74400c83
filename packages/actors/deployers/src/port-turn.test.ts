import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { entryFile } from '@rehearsal/support';
import { freePort } from './free-port';
import { PortTurn } from './port-turn';

const AT_ONCE = { timeout: 0 };

test('a run waits for one in another process, until that dies', async () => {
  const port = await freePort();
  const source = `require(process.argv[1]).deployers.PortTurn.take({}, [${port}]).then(() => console.log('mine')); process.stdin.resume()`;
  const other = spawn(process.execPath, ['-e', source, entryFile('systems')]);
  try {
    await once(other.stdout, 'data');
    await expect(PortTurn.take({}, [port], AT_ONCE)).rejects.toThrow(
      `Port ${port} was in use by another run`,
    );
  } finally {
    other.kill('SIGKILL');
  }
  (await PortTurn.take({}, [port], { timeout: 30_000 })).end();
});

test('the users of one run share a turn, which ends with the last', async () => {
  const [run, port] = [{}, await freePort()];
  const turns = await Promise.all([PortTurn.take(run, [port, port]), PortTurn.take(run, [port])]);
  turns[0].giveBack(port);
  turns[0].end();
  await expect(PortTurn.take({}, [port], AT_ONCE)).rejects.toThrow('in use');
  turns[1].end();
  (await PortTurn.take({}, [port], { timeout: 30_000 })).end();
});

test('runs that name two ports in opposite orders both get them, one after the other', async () => {
  const ports = [await freePort(), await freePort()];
  const steps: string[] = [];
  const use = async (order: number[]): Promise<void> => {
    const turn = await PortTurn.take({}, order, { timeout: 30_000 });
    steps.push('taken');
    await new Promise((resolve) => setTimeout(resolve, 50));
    steps.push('ended');
    turn.end();
  };
  await Promise.all([use(ports), use(ports.toReversed())]);
  expect(steps).toEqual(['taken', 'ended', 'taken', 'ended']);
});
