import { execFileSync } from 'node:child_process';
import { entryFile } from '@rehearsal/support';
import { reservePort } from './free-port';

test('another process is given none of the reserved ports, and none is ephemeral', async () => {
  // Without the locks, two draws of 300 from 6,000 would share about 15.
  const ours = await Promise.all(Array.from({ length: 300 }, reservePort));
  const source = `Promise.all(Array.from({ length: 300 }, require(process.argv[1]).deployers.freePort)).then((ports) => console.log(ports.join()))`;
  const theirs = execFileSync(process.execPath, ['-e', source, entryFile('systems')])
    .toString()
    .split(',');
  const all = [...ours.map(({ port }) => port), ...theirs.map(Number)];
  ours.forEach((reservation) => reservation.release());
  expect(new Set(all).size).toBe(600);
  expect(Math.max(...all)).toBeLessThan(32_768);
});
