import { readdirSync } from 'node:fs';
import { ROOT } from './consumer';
import { testInstalledPackage } from './installed-package';

testInstalledPackage((project) => {
  project.run('npm', ['pack', '--pack-destination', project.folder], ROOT);
  return `./${readdirSync(project.folder).find((name) => name.endsWith('.tgz'))}`;
});
