export { composeFileIn, composeFilesAt } from './compose-files';
export { readDockerfile, type Dockerfile } from './dockerfile';
export { loadCompose, type ComposeOptions } from './load-compose';
export { tcpPortsOf } from './ports';
export type {
  ComposeBuild,
  ComposeHealthcheck,
  ComposePort,
  ComposeProject,
  ComposeService,
  ComposeVolume,
} from './project';
export { splitWords } from './split-words';
