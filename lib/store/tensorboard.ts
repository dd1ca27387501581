/** A run's curves as a TensorBoard event file: `Event` messages in TFRecord frames. */
import crc32c from "crc-32/crc32c.js";
import { PbfWriter } from "pbf";
import type { EpochRecord, Run } from "./record.ts";

type Scalar = readonly [tag: string, value: number | null | undefined];

/** The fields of `Event`, `Summary` and `Summary.Value` in TensorFlow's event.proto and summary.proto. */
const [WALL_TIME, STEP, FILE_VERSION, SUMMARY] = [1, 2, 3, 5];
const VALUE = 1;
const [TAG, SIMPLE_VALUE] = [1, 2];

function maskedChecksum(bytes: Uint8Array): number {
  const crc = crc32c.buf(bytes);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}

/** The length, its checksum, the message and its checksum. */
function framed(seconds: number, write: (event: PbfWriter) => void): Uint8Array<ArrayBuffer> {
  const event = new PbfWriter();
  event.writeDoubleField(WALL_TIME, seconds);
  write(event);
  const message = event.finish();
  const frame = new Uint8Array(message.length + 16);
  const view = new DataView(frame.buffer);
  view.setUint32(0, message.length, true);
  view.setUint32(8, maskedChecksum(frame.subarray(0, 8)), true);
  frame.set(message, 12);
  view.setUint32(12 + message.length, maskedChecksum(message), true);
  return frame;
}

function scalarEvent(seconds: number, step: number, scalars: readonly Scalar[]): Uint8Array<ArrayBuffer> {
  return framed(seconds, (event) => {
    event.writeVarintField(STEP, step);
    event.writeMessage(SUMMARY, () => {
      for (const [tag, value] of scalars) {
        if (typeof value !== "number") continue;
        event.writeMessage(VALUE, () => {
          event.writeStringField(TAG, tag);
          event.writeFloatField(SIMPLE_VALUE, value);
        }, null);
      }
    }, null);
  });
}

function scalarsOf({ loss, nll, kl, learningRate, validation, logged = {} }: EpochRecord): Scalar[] {
  return [
    ["train/loss", loss],
    ["train/nll_source", nll.source],
    ["train/nll_subnetwork", nll.subnetwork],
    ["train/kl", kl],
    ["train/learning_rate", learningRate],
    ["validation/accuracy_source", validation?.source],
    ["validation/accuracy_subnetwork", validation?.subnetwork],
    ...Object.entries(logged).map(([name, value]): Scalar => [`idea/${name}`, value]),
  ];
}

/** The step is the epoch, but for `batch/loss`. A record holds no dates, so wall time counts from the run's start. */
export function eventFile({ history }: Run): Promise<Uint8Array> {
  const events = [framed(0, (event) => event.writeStringField(FILE_VERSION, "brain.Event:2"))];
  let [seconds, batches] = [0, 0];
  for (const epoch of history) {
    for (const loss of epoch.batchLosses) {
      seconds += epoch.seconds / epoch.batchLosses.length;
      events.push(scalarEvent(seconds, ++batches, [["batch/loss", loss]]));
    }
    events.push(scalarEvent(seconds, epoch.epoch, scalarsOf(epoch)));
  }
  return new Blob(events).bytes();
}
