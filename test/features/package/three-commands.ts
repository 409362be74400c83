import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { readReport } from '../report/reported-run';
import { Consumer, ROOT } from './consumer';

const INSTALL = ['install', '--save-dev', '--no-audit', '--no-fund', '--prefer-offline'];
const CONTRACTS = ['store.wsdl', 'shelter.yaml'].map((name) => path.join(ROOT, 'docs/samples', name));

/** @param tarball Gives the packed package's path. */
export function testThreeCommands(tarball: () => string): void {
  test.each([
    ['with no contract', ['jest@30'], [], 1],
    ['with two contracts, on jest 29', ['jest@29'], CONTRACTS, 2],
    ['in TypeScript', ['jest@30', 'ts-jest@29', 'typescript@6.0', '@types/jest@30'], CONTRACTS, 2],
  ])(
    'three commands lead from an empty folder to green tests and a report, %s',
    (_, tools, contracts, tests) => {
      const project = new Consumer();
      try {
        rmSync(path.join(project.folder, 'package.json'));
        expect(readdirSync(project.folder)).toEqual([]);

        project.run('npm', [...INSTALL, tarball(), ...tools]);
        project.exec('rehearsal', 'init', ...contracts);
        const output = project.exec('jest');

        expect(output).toMatch(new RegExp(`Tests: +${tests} passed, ${tests} total`));
        const entries = readReport(path.join(project.folder, '.rehearsal/report.html'));
        expect(entries.map(({ remark }) => remark)).toEqual(Array(tests).fill('2 messages'));
        if (existsSync(path.join(project.folder, 'tsconfig.json'))) project.exec('tsc', '--noEmit');
      } finally {
        project.remove();
      }
    },
    600_000,
  );
}
