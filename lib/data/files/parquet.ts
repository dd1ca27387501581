/** Parquet, in which Hugging Face publishes datasets. */
import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from "node:zlib";
import { type Compressors, parquetMetadata, parquetReadObjects, toJson } from "hyparquet";
import { InputError, messageOf } from "../../support/errors.ts";
import { checkNesting, checkRecordCount, checkUnpackedSize, MAX_FILE_BYTES } from "../limits.ts";

const within = (size: number): { maxOutputLength: number } => ({
  maxOutputLength: Math.min(size, MAX_FILE_BYTES) || 1,
});

/** Snappy, the usual one, is built in. */
const compressors: Compressors = {
  GZIP: (page, size) => gunzipSync(page, within(size)),
  BROTLI: (page, size) => brotliDecompressSync(page, within(size)),
  ZSTD: (page, size) => zstdDecompressSync(page, within(size)),
};

/** The file's rows, with JSON's types. */
export async function parquetRecords(bytes: Uint8Array, file: string): Promise<unknown[]> {
  const { buffer } = new Uint8Array(bytes);
  try {
    const metadata = parquetMetadata(buffer);
    checkRecordCount(file, Number(metadata.num_rows));
    const chunks = metadata.row_groups.flatMap(({ columns }) =>
      columns.flatMap(({ meta_data }) => meta_data ?? [])
    );
    checkUnpackedSize(file, chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0));
    for (const chunk of chunks) checkNesting(file, chunk.path_in_schema.length);
    return (await parquetReadObjects({ file: buffer, metadata, compressors })).map(toJson);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${file} could not be read as Parquet (${
        messageOf(error)
      }). Fetch it again if it was cut short, or save it as JSON Lines.`,
      { cause: error },
    );
  }
}
