import type * as Core from '@bufbuild/protobuf';
import type * as TextFormat from '@bufbuild/protobuf/txtpb';
import type * as WellKnown from '@bufbuild/protobuf/wkt';
import { lazy, loadDependency } from '@rehearsal/support';

export const core = lazy(() => loadDependency<typeof Core>('@bufbuild/protobuf'));
export const wkt = lazy(() => loadDependency<typeof WellKnown>('@bufbuild/protobuf/wkt'));
export const textFormat = lazy(() => loadDependency<typeof TextFormat>('@bufbuild/protobuf/txtpb'));

export const types = (): typeof WellKnown.FieldDescriptorProto_Type => wkt().FieldDescriptorProto_Type;
export const labels = (): typeof WellKnown.FieldDescriptorProto_Label => wkt().FieldDescriptorProto_Label;
