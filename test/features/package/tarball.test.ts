import { readdirSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './consumer';
import { testInstalledPackage } from './installed-package';
import { testThreeCommands } from './three-commands';

let tarball: string;

testInstalledPackage((project) => {
  project.run('npm', ['pack', '--pack-destination', project.folder], ROOT);
  tarball = path.join(
    project.folder,
    readdirSync(project.folder).find((name) => name.endsWith('.tgz'))!,
  );
  return tarball;
});

testThreeCommands(() => tarball);
