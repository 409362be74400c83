export type {
  AnyShape,
  ArrayShape,
  BinaryShape,
  BooleanShape,
  Field,
  Group,
  NullShape,
  NumberShape,
  ObjectShape,
  Shape,
  StringShape,
  UnionShape,
} from './shape';
