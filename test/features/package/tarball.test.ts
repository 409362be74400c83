import { readdirSync } from 'node:fs';
import { Consumer, LONGEST_RUN, ROOT } from './consumer';
import { testDailyLoops } from './daily-loop';
import { testInstalledPackage } from './installed-package';

// One file holds these, so that the package is packed once.
const packer = new Consumer();
let tarball: string;

jest.setTimeout(LONGEST_RUN);

beforeAll(async () => {
  await packer.run(`npm pack '${ROOT}'`);
  tarball = packer.pathOf(readdirSync(packer.folder).find((name) => name.endsWith('.tgz'))!);
});

afterAll(() => packer.remove());

describe('installed by itself', () => testInstalledPackage(() => tarball));
describe('from init to a red and a green test', () => testDailyLoops(() => tarball));
