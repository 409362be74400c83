import path from 'node:path';
import { loadPackageDefinition, type GrpcObject, type ServiceClientConstructor } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

/** @param folder That of the service's code, which stands beside contracts/. */
export function loadService(folder: string, name: 'Rates' | 'Tracking'): ServiceClientConstructor {
  const file = path.join(folder, '..', 'contracts', 'parcels.proto');
  const { parcels } = loadPackageDefinition(loadSync(file, { enums: String, defaults: true }));
  return (parcels as GrpcObject)[name] as ServiceClientConstructor;
}
