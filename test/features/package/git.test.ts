import { pathToFileURL } from 'node:url';
import { Consumer, LONGEST_RUN, ROOT } from './consumer';

const project = new Consumer();
afterAll(() => project.remove());

// npm clones the repository, so this tests the last commit.
test(
  'an install from git builds the package, with its types and examples',
  async () => {
    await project.install([`git+${pathToFileURL(ROOT).href}`]);
    const { next } = JSON.parse(await project.exec('rehearsal init --runner node:test --json')) as {
      next: string[];
    };

    expect(await project.run(next.join(' && '))).toMatch(/ pass 1\n. fail 0/);
    for (const file of ['dist/types/surface/main/src/index.d.ts', 'examples/matrix/dist/matrix.js'])
      expect(project.has(`node_modules/choreo-rehearsal/${file}`)).toBe(true);
  },
  LONGEST_RUN,
);
