import type { ComposeService } from '@rehearsal/compose';
import type { ServicePlan } from '../definition/service-plan';
import type { Launch } from '../nodes/launch';
import { proxyExemption } from '../nodes/proxy-exemption';

/** These describe the container's own system, and would keep a program on this machine from finding its files. */
const OF_THE_SYSTEM = new Set([
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'HOSTNAME', 'PWD', 'TMPDIR', 'TMP', 'TEMP'],
  ...['LD_LIBRARY_PATH', 'LD_PRELOAD', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'SSH_AUTH_SOCK'],
  ...['JAVA_HOME', 'CLASSPATH', 'MAVEN_HOME', 'GRADLE_USER_HOME', 'NODE_PATH', 'DOTNET_ROOT'],
  ...['PYTHONHOME', 'PYTHONPATH', 'VIRTUAL_ENV', 'GEM_HOME', 'GEM_PATH', 'BUNDLE_PATH'],
  ...['GOROOT', 'GOPATH', 'GOCACHE', 'GOMODCACHE', 'CARGO_HOME', 'RUSTUP_HOME'],
]);

/** Lays a service's own `env` over the environment of the container whose place it takes. */
export function inheritEnvironment(container: ComposeService, plan: ServicePlan, launch: Launch): Launch {
  const env = Object.fromEntries([
    ...Object.entries(container.environment).filter(([name]) => !OF_THE_SYSTEM.has(name)),
    // The rest of the launch's variables are exemptions from a proxy, which the container may set or add to.
    ...Object.entries(launch.env).filter(([name]) => plan.env.has(name)),
  ]);
  const exemption = proxyExemption({ ...process.env, ...env }, launch.command, launch.ourHosts);
  return { ...launch, env: { ...env, ...exemption } };
}
