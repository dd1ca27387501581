/** The few Python names that a table of weights uses, and what each means as data. */
import { countOf, type Dtype, type HostArray, isCount, isShape } from "../weight_file.ts";
import { malformed, type Meanings } from "./pickle.ts";

/** A flat run of values in the file, which several tensors may share. */
export class Storage {
  constructor(readonly key: string, readonly dtype: Dtype, readonly count: number) {}
}

/** A tensor, as steps through a storage. */
export class View {
  /** How many of the storage's values lie between the view's first and its last. */
  readonly reach: number;

  constructor(
    readonly storage: Storage,
    readonly offset: number,
    readonly shape: number[],
    readonly strides: number[],
  ) {
    this.reach = countOf(shape) && shape.reduce((reach, size, axis) => reach + (size - 1) * strides[axis], 1);
    if (this.reach && offset + this.reach > storage.count) {
      throw new Error("a tensor reaches past its storage");
    }
  }

  /** The tensor's values in row-major order, from the `reach` values that start at `offset`. */
  gather(values: HostArray): HostArray {
    const { shape, strides } = this;
    if (shape.every((size, axis) => size <= 1 || strides[axis] === countOf(shape.slice(axis + 1)))) {
      return values;
    }
    const gathered = new (values.constructor as new (length: number) => HostArray)(countOf(shape));
    for (let i = 0; i < gathered.length; i++) {
      let from = 0;
      for (let axis = shape.length - 1, rest = i; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
        from += rest % shape[axis] * strides[axis];
      }
      gathered[i] = values[from];
    }
    return gathered;
  }
}

function viewOf([storage, offset, shape, strides]: unknown[]): View {
  const isSound = storage instanceof Storage && isCount(offset) && isShape(shape) &&
    Array.isArray(strides) && strides.length === shape.length && strides.every(isCount);
  if (!isSound) throw new Error("a tensor's shape is malformed or past the limits");
  return new View(storage, offset, [...shape], [...strides]);
}

/** Python 2 passes the items as an argument; Python 3 sets them afterwards. */
function orderedDictOf([items = []]: unknown[]): Map<unknown, unknown> {
  if (!Array.isArray(items) || !items.every(Array.isArray)) throw malformed();
  return new Map(items.splice(0).map(([key, value]) => [key, value]));
}

const DTYPES = new Map<unknown, Dtype>([
  ["torch.DoubleStorage", "F64"],
  ["torch.FloatStorage", "F32"],
  ["torch.HalfStorage", "F16"],
  ["torch.BFloat16Storage", "BF16"],
  ["torch.LongStorage", "I64"],
  ["torch.IntStorage", "I32"],
  ["torch.ShortStorage", "I16"],
  ["torch.CharStorage", "I8"],
  ["torch.ByteStorage", "U8"],
  ["torch.BoolStorage", "BOOL"],
]);

const BUILDERS = new Map<string, (args: unknown[]) => unknown>([
  ["collections.OrderedDict", orderedDictOf],
  ["torch._utils._rebuild_tensor", viewOf],
  ["torch._utils._rebuild_tensor_v2", viewOf],
  ["torch._utils._rebuild_parameter", ([tensor]) => tensor],
]);

/** The meanings for one file. Each storage that its pickle mentions is added to `storages`. */
export function stateDictMeanings(storages: Map<string, Storage>): Meanings {
  return {
    global(name: string): unknown {
      const meaning = DTYPES.has(name) ? name : BUILDERS.get(name);
      if (meaning) return meaning;
      throw new Error(
        `it asks to run ${JSON.stringify(name.slice(0, 100))}, and only a plain state_dict() is read`,
      );
    },
    reference(id: unknown): Storage {
      const [kind, type, key, _device, count, slice] = Array.isArray(id) ? id : [];
      const dtype = DTYPES.get(type);
      if (kind !== "storage" || !dtype || typeof key !== "string" || !isCount(count) || slice) {
        throw malformed();
      }
      if (!storages.has(key)) storages.set(key, new Storage(key, dtype, count));
      return storages.get(key)!;
    },
  };
}
