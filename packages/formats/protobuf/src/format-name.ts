export const FORMAT_NAME = 'protobuf';
