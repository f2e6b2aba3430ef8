// Just enough of the protobuf wire format, and of onnx.proto's field numbers, to write a model.

const IR_VERSION = 8;
/** The last in which ReduceSum takes its axes as an attribute. */
const OPSET = 12;
const ELEMENT_TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7, bool: 9, float16: 10 };
const ATTRIBUTE_TYPES = { float: 1, int: 2, string: 3, ints: 7 };

/** @param {number} value @returns {number[]} */
const varint = (value) => (value < 128 ? [value] : [(value % 128) | 128, ...varint(Math.floor(value / 128))]);
const integer = (field, value) => [...varint(field * 8), ...varint(value)];
const float = (field, value) => [...varint(field * 8 + 5), ...new Uint8Array(Float32Array.of(value).buffer)];
const text = (field, value) => message(field, [...new TextEncoder().encode(value)]);

function message(field, ...parts) {
  const body = parts.flat(2);
  return [...varint(field * 8 + 2), ...varint(body.length), ...body];
}

function valueInfo(field, { name, type, shape }) {
  if (!type) return message(field, text(1, name));
  const dimensions = shape.map((extent) => message(1, integer(1, extent)));
  return message(field, text(1, name), message(2, message(1, integer(1, ELEMENT_TYPES[type]), message(2, dimensions))));
}

function attribute([name, value]) {
  if (typeof value === "string") return message(5, text(1, name), text(4, value), integer(20, ATTRIBUTE_TYPES.string));
  if (typeof value === "number" && !Number.isInteger(value))
    return message(5, text(1, name), float(2, value), integer(20, ATTRIBUTE_TYPES.float));
  const payload = Array.isArray(value)
    ? [...value.map((item) => integer(8, item)), integer(20, ATTRIBUTE_TYPES.ints)]
    : [integer(3, value), integer(20, ATTRIBUTE_TYPES.int)];
  return message(5, text(1, name), payload);
}

function node({ op, inputs, output, attributes = {}, domain = "" }) {
  const names = [...inputs.map((name) => text(1, name)), ...[output].flat().map((name) => text(2, name))];
  return message(1, names, text(4, op), Object.entries(attributes).map(attribute), text(7, domain));
}

const int32Scalar = ([name, value]) => message(5, integer(2, ELEMENT_TYPES.int32), integer(5, value), text(8, name));
const int64List = ([name, values]) =>
  message(
    5,
    integer(1, values.length),
    integer(2, ELEMENT_TYPES.int64),
    values.map((value) => integer(7, value)),
    text(8, name),
  );
const constant = (entry) => (Array.isArray(entry[1]) ? int64List(entry) : int32Scalar(entry));

const EXTERNAL_LOCATION = 1;
const externalTensor = ({ name, type, shape }) =>
  message(
    5,
    shape.map((extent) => integer(1, extent)),
    integer(2, ELEMENT_TYPES[type]),
    text(8, name),
    message(13, text(1, "location"), text(2, name)),
    integer(14, EXTERNAL_LOCATION),
  );

/**
 * An output with no type has it inferred.
 * @typedef {{ name: string, type?: keyof typeof ELEMENT_TYPES, shape?: number[] }} Value
 * @typedef {Record<string, number | number[] | string>} Attributes
 * @typedef {{ op: string, inputs: string[], output: string | string[], attributes?: Attributes, domain?: string }} Node
 * @param {{ nodes: Node[], inputs: Value[], outputs: Value[], scalars?: Record<string, number | number[]>,
 *   externals?: Value[], opset?: number }} graph among the scalars, a number is an int32, and a list has int64s; the
 *   externals are constants whose bytes the session is given as `externalData`, with their names as paths
 */
export function encodeModel({ nodes, inputs, outputs, scalars = {}, externals = [], opset = OPSET }) {
  const graph = message(
    7,
    nodes.map(node),
    text(2, "chain"),
    Object.entries(scalars).map(constant),
    externals.map(externalTensor),
    inputs.map((value) => valueInfo(11, value)),
    outputs.map((value) => valueInfo(12, value)),
  );
  return new Uint8Array([integer(1, IR_VERSION), graph, message(8, integer(2, opset))].flat());
}
