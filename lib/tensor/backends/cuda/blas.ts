/** Matrix products, by cuBLAS. It is column-major, so c = a·b is asked for as cᵀ = bᵀ·aᵀ. */
import { DeviceError } from "../../../support/errors.ts";
import type { Card } from "../../backend.ts";
import { ADDRESS, addressList, BUFFER, checked, type Functions, INT, openLibrary, written } from "./ffi.ts";
import type { Queue } from "./queue.ts";

const STRIDED = [ADDRESS, INT, "i64"] as const;
const FUNCTIONS = {
  cublasCreate_v2: [BUFFER],
  cublasSetMathMode: [ADDRESS, INT],
  cublasSgemm_v2: [
    ADDRESS,
    INT,
    INT,
    INT,
    INT,
    INT,
    BUFFER,
    ADDRESS,
    INT,
    ADDRESS,
    INT,
    BUFFER,
    ADDRESS,
    INT,
  ],
  cublasSgemmStridedBatched: [
    ADDRESS,
    INT,
    INT,
    INT,
    INT,
    INT,
    BUFFER,
    ...STRIDED,
    ...STRIDED,
    BUFFER,
    ...STRIDED,
    INT,
  ],
} as const;

const LT_FUNCTIONS = {
  cublasLtCreate: [BUFFER],
  cublasLtMatmulDescCreate: [BUFFER, INT, INT],
  cublasLtMatmulDescSetAttribute: [ADDRESS, INT, BUFFER, ADDRESS],
  cublasLtMatrixLayoutCreate: [BUFFER, INT, "u64", "u64", "i64"],
  // The handle and the operation; α, A and B; β, C and D, each matrix with its layout; and the rest.
  cublasLtMatmul: [ADDRESS, ADDRESS, BUFFER, ...Array(4).fill(ADDRESS), BUFFER, ...Array(8).fill(ADDRESS)],
} as const;

export type BlasLibraries = Functions<keyof typeof FUNCTIONS | keyof typeof LT_FUNCTIONS>;

/** cuBLASLt goes first, because cuBLAS needs it and may not know where it is. */
export function openBlas(ltPath: string, path: string): BlasLibraries {
  return { ...openLibrary(ltPath, LT_FUNCTIONS), ...openLibrary(path, FUNCTIONS) };
}

/** Constants of cuBLAS's headers. */
const MATH_MODE = { float32: 0, tf32: 3 };
const COMPUTE_TYPE = { float32: 68, tf32: 77 };
const [FLOAT, EPILOGUE, BIAS_POINTER, EPILOGUE_BIAS, NOT_SUPPORTED] = [0, 7, 8, 4, 15];

const [WORKSPACE_BYTES, ONES] = [32 << 20, 4096];
const [ZERO, ONE] = [Float32Array.of(0), Float32Array.of(1)];

/** Row-major c [m, n] = a [m, k] · b [k, n], by their addresses. A transposed operand is stored the other way round. */
export interface Product {
  readonly a: number;
  readonly b: number;
  readonly c: number;
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  /** Whether to add the product to c. */
  readonly adds?: boolean;
  /** Several products, with the distance from each operand to the next. */
  readonly batch?: { readonly count: number; readonly strideA: number; readonly strideB: number };
}

const failure = (call: string, status: number): Error =>
  new DeviceError(`The GPU failed: ${call} gave cuBLAS's status ${status}. A run keeps its last checkpoint.`);

export class Blas {
  readonly #blas: BlasLibraries;
  readonly #handle: number;
  readonly #ltHandle: number;
  readonly #workspace: number;
  readonly #ones: number;
  /** cuBLASLt's descriptions of x·W + b, by precision, and of matrices, by shape. */
  readonly #operations = new Map<Card["precision"], number>();
  readonly #layouts = new Map<number, number>();
  #precision: Card["precision"] = "float32";

  constructor(private readonly unchecked: BlasLibraries, private readonly queue: Queue) {
    this.#blas = checked(unchecked, failure);
    this.#handle = written((out) => this.#blas.cublasCreate_v2(out));
    this.#ltHandle = written((out) => this.#blas.cublasLtCreate(out));
    this.#workspace = queue.pool.allocate(WORKSPACE_BYTES).address;
    this.#ones = queue.pool.allocate(4 * ONES).address;
    queue.upload(this.#ones, new Float32Array(ONES).fill(1));
    for (const precision of ["float32", "tf32"] as const) {
      const operation = written((out) =>
        this.#blas.cublasLtMatmulDescCreate(out, COMPUTE_TYPE[precision], FLOAT)
      );
      this.#blas.cublasLtMatmulDescSetAttribute(operation, EPILOGUE, Int32Array.of(EPILOGUE_BIAS), 4);
      this.#operations.set(precision, operation);
    }
  }

  setPrecision(precision: Card["precision"]): void {
    this.queue.finish();
    this.#blas.cublasSetMathMode(this.#handle, MATH_MODE[precision]);
    this.#precision = precision;
  }

  multiply(product: Product): void {
    this.queue.add(() => this.#multiply(product));
  }

  /** c = a·b + bias, with no operand transposed. */
  affine(product: Product, bias: number): void {
    const { a, b, c, m, n, k } = product;
    const operation = this.#operations.get(this.#precision)!;
    const [aLayout, bLayout, cLayout] = [this.#layout(m, k), this.#layout(k, n), this.#layout(m, n)];
    this.queue.add(() => {
      this.#blas.cublasLtMatmulDescSetAttribute(operation, BIAS_POINTER, addressList([bias]), 8);
      // deno-fmt-ignore
      const status = this.unchecked.cublasLtMatmul(
        this.#ltHandle, operation, ONE, b, bLayout, a, aLayout, ZERO, c, cLayout, c, cLayout,
        0, this.#workspace, WORKSPACE_BYTES, 0,
      );
      if (status === NOT_SUPPORTED) this.#affineInSteps(product, bias);
      else if (status !== 0) throw failure("cublasLtMatmul", status);
    });
  }

  /** For a shape that cuBLASLt does not take: the bias is added as its product with a column of ones. */
  #affineInSteps(product: Product, bias: number): void {
    const { c, m, n } = product;
    this.#multiply(product);
    for (let row = 0; row < m; row += ONES) {
      this.#multiply({
        a: this.#ones,
        b: bias,
        c: c + 4 * row * n,
        m: Math.min(ONES, m - row),
        n,
        k: 1,
        adds: true,
      });
    }
  }

  #multiply({ a, b, c, m, n, k, transposeA, transposeB, adds, batch }: Product): void {
    const sizes = [this.#handle, transposeB ? 1 : 0, transposeA ? 1 : 0, n, m, k, ONE];
    const [aWidth, bWidth] = [transposeA ? m : k, transposeB ? k : n];
    const beta = adds ? ONE : ZERO;
    if (!batch) this.#blas.cublasSgemm_v2(...sizes, b, bWidth, a, aWidth, beta, c, n);
    else {
      const { count, strideA, strideB } = batch;
      this.#blas.cublasSgemmStridedBatched(
        ...sizes,
        b,
        bWidth,
        strideB,
        a,
        aWidth,
        strideA,
        beta,
        c,
        n,
        m * n,
        count,
      );
    }
  }

  #layout(rows: number, width: number): number {
    const key = rows * 2 ** 24 + width;
    if (!this.#layouts.has(key)) {
      this.#layouts.set(
        key,
        written((out) => this.#blas.cublasLtMatrixLayoutCreate(out, FLOAT, width, rows, width)),
      );
    }
    return this.#layouts.get(key)!;
  }
}
