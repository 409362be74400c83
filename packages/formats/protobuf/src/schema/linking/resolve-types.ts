import { types } from '../library';
import { errorIn, jsonNameOf } from '../source-file';
import type { Declaration } from './declarations';
import type { FileScope } from './file-scope';

function resolveField(field: Declaration<'field' | 'extension'>, scope: FileScope): void {
  const { proto, file } = field;
  proto.jsonName ||= jsonNameOf(proto.name);
  if (field.kind === 'extension')
    proto.extendee = `.${scope.require(proto.extendee, field, ['message']).name}`;
  if (proto.typeName === '') return;
  const type = scope.require(proto.typeName, field, ['message', 'enum']);
  proto.typeName = `.${type.name}`;
  if (proto.type !== types().GROUP) proto.type = type.kind === 'enum' ? types().ENUM : types().MESSAGE;
  if (proto.defaultValue === '' || file.origin !== 'text') return;
  if (type.kind === 'message')
    throw errorIn(file, proto, `${proto.name} is a message, so it has no default.`);
  if (!type.proto.value.some(({ name }) => name === proto.defaultValue))
    throw errorIn(
      file,
      proto,
      `the default of ${proto.name}, ${proto.defaultValue}, is no value of ${type.name}.`,
    );
}

/** Gives each type that a declaration uses its full name. */
export function resolveTypes(declaration: Declaration, scope: FileScope): void {
  if (declaration.kind === 'field' || declaration.kind === 'extension') resolveField(declaration, scope);
  if (declaration.kind !== 'method') return;
  for (const side of ['inputType', 'outputType'] as const)
    declaration.proto[side] = `.${scope.require(declaration.proto[side], declaration, ['message']).name}`;
}
