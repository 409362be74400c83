import { BUNDLE_VARIABLES, type TrustFiles } from '@rehearsal/redirects';

const CA = '/etc/rehearsal/ca.pem';
const BUNDLE = '/etc/rehearsal/bundle.pem';
const JAVA_STORE = '/etc/rehearsal/trusted.jks';
const STORE = '-Djavax.net.ssl.trustStore';

type Environment = Readonly<Record<string, string>>;

/** What has a container trust the run's CA. Where its environment names files of its own, those stay in force. */
export function containerTrust(
  { ca, bundle, javaStore }: TrustFiles,
  env: Environment,
): { files: Environment; env: Environment } {
  const bundles = BUNDLE_VARIABLES.map((name) => [name, BUNDLE] as const);
  const wanted = [['NODE_EXTRA_CA_CERTS', CA] as const, ...bundles];
  const hasStore = Object.values(env).some((value) => value.includes(STORE));
  const java = `${env._JAVA_OPTIONS ?? ''} ${STORE}=${JAVA_STORE} ${STORE}Type=JKS`.trim();
  return {
    files: { [CA]: ca, [BUNDLE]: bundle, [JAVA_STORE]: javaStore },
    env: {
      ...Object.fromEntries(wanted.filter(([name]) => !env[name])),
      ...(!hasStore && { _JAVA_OPTIONS: java }),
    },
  };
}
