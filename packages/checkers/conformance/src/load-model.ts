import { fileURLToPath } from 'node:url';
import { checkOptionNames, formatValue, UsageError } from '@rehearsal/support';
import { BpmnDocument } from './bpmn/bpmn-document';
import { compileModel, type ModelOptions } from './compile/compile-model';
import { Model } from './model';

/** Reads the choreographies and collaborations of a BPMN 2.0 file. */
export async function loadModel(file: string | URL, options: ModelOptions = {}): Promise<Model> {
  checkOptionNames('loadModel', options, ['diagram', 'roles', 'operations']);
  const path = String(file).startsWith('file:') ? fileURLToPath(String(file)) : file;
  if (typeof path !== 'string')
    throw new UsageError(`loadModel needs the path of a BPMN file, not ${formatValue(file)}.`);
  return new Model(compileModel(await BpmnDocument.read(path), options));
}
