import { pathToFileURL } from 'node:url';
import { ROOT } from './consumer';
import { testInstalledPackage } from './installed-package';

// npm clones the repository, so this tests the last commit.
testInstalledPackage(() => `git+${pathToFileURL(ROOT).href}`);
