import { readCim } from './process-table';
import { remainsOf } from './windows-tree';

// Each line has a process, its parent, and when it began.
test.each([
  ['a living leader and its line', '40 4 5000, 44 40 5100, 48 44 5200, 52 4 5300', [40, 44, 48]],
  ['the line of a leader that has gone', '44 40 5100, 48 44 5200', [44, 48]],
  ['no orphan of an earlier process with its id', '12 40 900, 16 12 6000, 44 40 5100', [44]],
  ['no later process with its id, nor a child of that', '40 8 9000, 60 40 9100, 44 40 5100', [44]],
])('the remains are %s', (_, table, pids) => {
  expect(remainsOf({ pid: 40, began: 5020 }, readCim(table)).map(({ pid }) => pid)).toEqual(pids);
});
