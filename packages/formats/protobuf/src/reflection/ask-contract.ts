import type { FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import {
  checkContractOptions,
  CONTRACT_OPTION_NAMES,
  type Contract,
  type ContractOptions,
} from '@rehearsal/contract';
import { resolveLimits, type Limits } from '@rehearsal/core';
import { parseHttpUrl, type OpenHttp } from '@rehearsal/http';
import { checkOptionNames, ContractError, LimitError, suggest } from '@rehearsal/support';
import { GrpcContract } from '../grpc/grpc-contract';
import { core, wkt } from '../schema/library';
import { schemaOfFiles } from '../schema/link-files';
import { ReflectionAsker } from './ask-server';

const STANDARD = /^grpc\.(health|reflection)\./;

function shortName(service: string): string {
  return service.slice(service.lastIndexOf('.') + 1);
}

function chosen(listed: readonly string[], wanted: string, file: string): string[] {
  if (wanted === '') {
    const own = listed.filter((name) => !STANDARD.test(name));
    if (own.length > 0) return own;
    throw new ContractError("its reflection lists no service of the server's own.", { file });
  }
  const found = listed.includes(wanted) ? [wanted] : listed.filter((name) => shortName(name) === wanted);
  if (found.length === 1) return found;
  const problem =
    found.length > 1
      ? `has several services "${wanted}". Name one of: ${found.join(', ')}.`
      : `has no service "${wanted}". ${suggest(wanted, wanted.includes('.') ? listed : listed.map(shortName))}`;
  throw new ContractError(problem, { file });
}

function parsed(bytes: Buffer, file: string): FileDescriptorProto {
  try {
    return core().fromBinary(wkt().FileDescriptorProtoSchema, bytes);
  } catch (error) {
    throw new ContractError('its reflection gave a file that is no descriptor.', { file }, { cause: error });
  }
}

/** A server may send a file's imports with it, or wait to be asked for each. */
async function filesOf(
  services: readonly string[],
  asker: ReflectionAsker,
  { maxImports }: Limits,
  file: string,
): Promise<Buffer[]> {
  const files = new Map<string, Buffer>();
  const [described, imported] = [new Set<string>(), new Set<string>()];
  const add = (given: readonly Buffer[]): void => {
    for (const bytes of given) {
      const { name, package: space, service, dependency } = parsed(bytes, file);
      if (files.has(name)) continue;
      files.set(name, bytes);
      for (const one of service) described.add(space === '' ? one.name : `${space}.${one.name}`);
      for (const one of dependency) imported.add(one);
    }
    if (Math.max(files.size - 1, imported.size) > maxImports)
      throw new LimitError(`${file} takes the contract past ${maxImports} imports. Raise limits.maxImports.`);
  };
  for (const name of services) {
    if (!described.has(name)) add(await asker.files({ file_containing_symbol: name }));
    if (described.has(name)) continue;
    const advice = services.length > 1 ? ` To load one of the others, write ${file}#Service.` : '';
    throw new ContractError(`its reflection lists the service ${name}, but does not describe it.${advice}`, {
      file,
    });
  }
  // The set grows while it is read.
  for (const name of imported) if (!files.has(name)) add(await asker.files({ file_by_filename: name }));
  return [...files.values()];
}

/** The contract of the server at `source`, by its reflection. With `#Service`, that service's alone. */
export async function askContract(
  source: string,
  options: ContractOptions,
  openHttp: OpenHttp,
): Promise<Contract> {
  checkOptionNames('loadContract', options, CONTRACT_OPTION_NAMES);
  checkContractOptions(options);
  const address = parseHttpUrl(source, "A contract's address");
  const { origin, hash } = address;
  const limits = resolveLimits(options.limits);
  const http = openHttp({ tls: options.tls, http2: true });
  try {
    const asker = new ReflectionAsker(address, http, options, limits);
    const services = chosen(await asker.services(), hash.slice(1), origin);
    const files = await filesOf(services, asker, limits, origin);
    return new GrpcContract(schemaOfFiles(files, services, origin + hash), limits);
  } finally {
    await http.close();
  }
}
