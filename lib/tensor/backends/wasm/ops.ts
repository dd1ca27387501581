/** Two of TensorFlow.js's own ops, for which the WebAssembly backend has a slow kernel or none. */
import * as tf from "@tensorflow/tfjs";
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";

export function mendOps(backend: BackendWasm): void {
  // A clone shares its data, as on the other backends. The backend's own copies, and the tape clones all it saves.
  tf.unregisterKernel(tf.Identity, "wasm");
  tf.registerKernel({
    kernelName: tf.Identity,
    backendName: "wasm",
    kernelFunc({ inputs }): tf.TensorInfo {
      const { dataId, shape, dtype } = inputs.x!;
      backend.incRef(dataId);
      return { dataId, shape, dtype };
    },
  });

  // The gradient of tf.gather needs this one. Each row of x is added into the row that its id names, if any.
  tf.registerKernel({
    kernelName: tf.UnsortedSegmentSum,
    backendName: "wasm",
    kernelFunc({ inputs, attrs }): tf.TensorInfo {
      const x = inputs.x!, segmentIds = inputs.segmentIds!, height = attrs!.numSegments as number;
      const rowShape = x.shape.slice(segmentIds.shape.length), width = tf.util.sizeFromShape(rowShape);
      const y = backend.makeOutput([height, ...rowShape], x.dtype);
      const [rows, ids, sums] = [x, segmentIds, y].map((tensor) => backend.typedArrayFromHeap(tensor));
      sums.fill(0);
      for (const [i, id] of ids.entries()) {
        if (id < 0 || id >= height) continue;
        for (let j = 0; j < width; j++) sums[id * width + j] += rows[i * width + j];
      }
      return y;
    },
  });
}
