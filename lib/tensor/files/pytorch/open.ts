/** The files that `torch.save` writes, such as `pytorch_model.bin`. Nothing in them is run. */
import { FormatError, messageOf } from "../../../support/errors.ts";
import {
  BinaryFile,
  countOf,
  decodeValues,
  VALUE_BYTES,
  type WeightFile,
  weightFileOf,
} from "../weight_file.ts";
import { malformed, Unpickler } from "./pickle.ts";
import { stateDictMeanings, type Storage, View } from "./state_dict.ts";
import { type ByteRange, isZip, listZip } from "./zip.ts";

/** A base-size encoder's takes 40 kB. */
const MAX_PICKLE_BYTES = 4 * 2 ** 20;
const LEGACY_MAGIC = Number(0x1950a86a20f9469cfc6cn);

/** The saved object, and where each storage's bytes are. */
interface Contents {
  saved: unknown;
  spanOf(key: string): ByteRange | undefined;
}

/** Since PyTorch 1.6: a zip archive of `NAME/data.pkl` and one `NAME/data/KEY` for each storage. */
function readArchive(file: BinaryFile, storages: Map<string, Storage>): Contents {
  const members = listZip(file);
  const [path, pickle] = [...members].find(([path]) => /^[^/]*\/data\.pkl$/.test(path)) ?? [];
  if (!path || !pickle) throw new Error("its zip archive has no data.pkl");
  if (pickle.length > MAX_PICKLE_BYTES) throw new Error(`its pickle claims ${pickle.length} bytes`);
  const root = path.slice(0, -"data.pkl".length);
  const order = members.get(`${root}byteorder`);
  if (order && order.length !== "little".length) throw new Error("it was saved on a big-endian machine");
  const saved = new Unpickler(file.bytes(pickle.start, pickle.length), stateDictMeanings(storages)).load();
  return { saved, spanOf: (key) => members.get(`${root}data/${key}`) };
}

/** Before that: five pickles, the last a list of keys, then each storage's length and values in that order. */
function readLegacy(file: BinaryFile, storages: Map<string, Storage>): Contents {
  const head = file.bytes(0, Math.min(file.size, MAX_PICKLE_BYTES));
  const pickles = new Unpickler(head, stateDictMeanings(storages));
  if (head[0] !== 0x80 || pickles.load() !== LEGACY_MAGIC) {
    throw new Error("it does not begin as PyTorch's files do");
  }
  const [_version, _system, saved, keys] = Array.from({ length: 4 }, () => pickles.load());
  if (!Array.isArray(keys)) throw malformed();
  const spans = new Map<string, ByteRange>();
  let at = pickles.position;
  for (const key of keys) {
    const storage = storages.get(key);
    if (!storage) throw malformed();
    const length = Number(file.view(at, 8).getBigUint64(0, true)) * VALUE_BYTES[storage.dtype];
    spans.set(key, { start: at + 8, length });
    at += 8 + length;
  }
  return { saved, spanOf: (key) => spans.get(key) };
}

function parse(file: BinaryFile): WeightFile {
  const storages = new Map<string, Storage>();
  const { saved, spanOf } = (isZip(file) ? readArchive : readLegacy)(file, storages);
  for (const { key, dtype, count } of storages.values()) {
    const span = spanOf(key);
    if (span?.length !== count * VALUE_BYTES[dtype]) {
      throw new Error("a storage is missing or of the wrong size");
    }
    if (span.start + span.length > file.size) throw file.cutShort(span.start + span.length);
  }
  const views = new Map<string, View>();
  for (const [name, value] of saved instanceof Map ? saved : []) {
    if (typeof name === "string" && value instanceof View) views.set(name, value);
  }
  if (views.size === 0) throw new Error("it holds no table of named tensors, as state_dict() gives");
  return weightFileOf(file, views, (view) => {
    const { key, dtype, count } = view.storage;
    // With a stride of 0, a few bytes could claim gigabytes.
    if (countOf(view.shape) > count) throw file.damaged("a tensor has more values than its storage");
    const size = VALUE_BYTES[dtype];
    return view.gather(
      decodeValues(file.bytes(spanOf(key)!.start + view.offset * size, view.reach * size), dtype),
    );
  });
}

/**
 * Opens a state dict that `torch.save` wrote, in the zip or the legacy layout.
 *
 * @throws {FormatError} if the file is damaged or past the limits, or holds other Python objects.
 */
export function openPytorch(path: string): Promise<WeightFile> {
  return BinaryFile.parse(path, (file) => {
    try {
      return parse(file);
    } catch (error) {
      throw error instanceof FormatError ? error : file.damaged(messageOf(error));
    }
  });
}
