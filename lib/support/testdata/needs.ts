// What some tests need beyond a clone. `deno task test` gathers the lines that this prints into its last report.

const NEEDS = {
  avx2: "the fused kernels on an x86 processor with AVX2, under Linux.",
  browser: "a browser. Put Chromium or Chrome on the PATH, or name one in SCR_BROWSER.",
  conda: "packages from conda-forge. Put micromamba, mamba or conda on the PATH.",
  datasets: "the public datasets. Set SCR_DATA to a folder that holds them, as docs/data.md describes.",
  fieldFiles: "other groups' data files, in field/ under SCR_DATA, as docs/own-data.md describes.",
  hub: "2.3 GB of models from Hugging Face. Set SCR_TEST_HUB=1.",
  installer: "an x86 processor, for which the installer of tfjs-node-gpu has a libtensorflow.",
  kernels: "the fused kernels. Put a C++17 compiler on the PATH, and leave SCR_KERNELS unset.",
  latex: "LaTeX. Install pdflatex and its package booktabs.",
  linux: "Linux.",
  paperVocabulary:
    "the paper's encoder's vocab.txt and config.json, in chinese-roberta-wwm-ext/ under SCR_DATA.",
  posix: "Linux or macOS.",
  python:
    "PyTorch and transformers. Put micromamba, mamba or conda on the PATH, or name a Python in SCR_TEST_PYTHON.",
  signals: "POSIX signals, which Windows lacks.",
  slurm: "Slurm. Put slurmctld, slurmd, sbatch and munged on the PATH.",
  standIn:
    "the stand-in for NVIDIA's driver. It is built on Linux, with a C++ compiler and micromamba, mamba or conda.",
  tensorflow:
    "native TensorFlow. On Linux or macOS, put micromamba, mamba or conda on the PATH, and leave SCR_BACKEND unset.",
};

/** A test's `ignore`. Unless the machine has what the test needs, it says what that is and how to get it. */
export function ignoreUnless(isThere: unknown, need: keyof typeof NEEDS): boolean {
  if (!isThere) console.log(`Skipped for want of ${NEEDS[need]}`);
  return !isThere;
}
