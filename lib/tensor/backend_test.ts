import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { ignoreUnless } from "../support/testdata/needs.ts";
import { INSTALLER_TARGETS } from "./backends/tensorflow/installer.ts";
import { Machine, real } from "./setup/testdata/machine.ts";

const hasInstaller = INSTALLER_TARGETS.includes(Deno.build.target);
const needsShell = { ignore: ignoreUnless(Deno.build.os !== "windows", "posix") };
const needsNative = { ignore: ignoreUnless(real, "tensorflow") };
const needsInstaller = { ignore: needsNative.ignore || ignoreUnless(hasInstaller, "installer") };

/** A conda that hands out the real library, and a compiler that hands out the real binding. */
function addTools(machine, { conda = "micromamba", before = "" } = {}) {
  machine.tool(
    conda,
    `${before}\nwhile [ "$1" != --prefix ]; do shift; done\nln -s '${real.library.folder}' "$2"`,
  );
  addCompiler(machine);
}

function addCompiler(machine) {
  machine.tool(
    "c++",
    `case "$*" in *--version*) exit;; *" -c "*) echo "gru.cc:1: error: no such thing"; exit 1;; esac\n` +
      `cp '${real.binding}' tfjs_binding.node`,
  );
}

async function archive(folder, ...names) {
  return (await new Deno.Command("tar", { args: ["-czf", "-", "-C", folder, ...names] }).output()).stdout;
}

/** Serves the installer's two archives, with links to the real library in the first. */
async function stockMirror(machine, { prebuilt }) {
  for (const name of ["lib", "include"]) {
    await Deno.symlink(join(real.library.folder, name), join(machine.folder, name));
  }
  const library = await archive(machine.folder, "lib", "include");
  machine.files.set("libtensorflow", () => new Response(library));
  if (prebuilt) {
    const folder = dirname(real.binding);
    const binding = await archive(dirname(folder), join(basename(folder), "tfjs_binding.node"));
    machine.files.set("prebuilt/", () => new Response(binding));
  }
  return library;
}

Deno.test(
  "with no route open, it runs on WASM and says why, at what cost and what to do",
  needsShell,
  async () => {
    await using machine = new Machine();
    const { backend, active, product, warnings } = await machine.start();
    assert.deepEqual([backend, active, product], ["wasm", "wasm", 11]);
    assert.match(warnings[0], /no micromamba, mamba or conda.*4 GB.*SCR_LIBTENSORFLOW.*doctor/s);
    assert.equal(machine.requests.length, hasInstaller ? 1 : 0);
  },
);

Deno.test(
  "routes that failed are left alone until a tool changes, or TensorFlow is insisted on",
  needsShell,
  async () => {
    await using machine = new Machine();
    machine.tool("conda", "echo 'error: no network'; exit 1");
    const offline = { SCR_INSTALLER: "off" };
    assert.match((await machine.start(offline)).warnings[0], /no network/);
    const { backend, warnings, statuses } = await machine.start(offline);
    assert.deepEqual([backend, warnings, statuses, machine.calls("conda").length], ["wasm", [], [], 1]);
    assert.match((await machine.start({ ...offline, SCR_BACKEND: "tensorflow" })).message, /no network/);
    machine.tool("micromamba", "echo 'error: no space'; exit 1");
    assert.match((await machine.start(offline)).warnings[0], /no space/);
  },
);

Deno.test("with no compiler, WASM runs without the kernels and names the command that installs one", async () => {
  await using machine = new Machine();
  const { kernels, precision, product, warnings } = await machine.start({
    SCR_BACKEND: "wasm",
    SCR_KERNELS: "on",
  });
  assert.deepEqual([kernels, precision, product], [false, "float32", 11]);
  assert.match(
    warnings[0],
    /ten times slower.*no C\+\+ compiler.*`(sudo apt|xcode-select|winget) -*install/s,
  );
});

if (Deno.build.os === "windows") {
  Deno.test("Windows tries no route to TensorFlow, and advises none", async () => {
    await using machine = new Machine();
    const { backend, warnings } = await machine.start();
    assert.deepEqual([backend, warnings, machine.requests], ["wasm", [], []]);
    assert.match(
      (await machine.start({ SCR_BACKEND: "tensorflow" })).message,
      /Unset SCR_BACKEND, or use WSL 2/,
    );
  });
}

Deno.test(
  "SCR_BACKEND insists on a backend, and SCR_INSTALLER=off downloads nothing",
  needsShell,
  async () => {
    await using machine = new Machine();
    assert.deepEqual((await machine.start({ SCR_BACKEND: "wasm" })).warnings, []);
    const { error, message } = await machine.start({ SCR_BACKEND: "tensorflow", SCR_INSTALLER: "off" });
    assert.equal(error, "SetupError");
    assert.match(message, hasInstaller ? /SCR_INSTALLER is off.*on the PATH/s : /on the PATH/);
    assert.deepEqual(machine.requests, []);
  },
);

Deno.test("a wrong variable is refused, not worked round", async () => {
  await using machine = new Machine();
  assert.match((await machine.start({ SCR_BACKEND: "tensorfow" })).message, /Did you mean "tensorflow"/);
  assert.match((await machine.start({ SCR_THREADS: "1.5" })).message, /SCR_THREADS is "1.5"/);
  assert.match(
    (await machine.start({ SCR_LIBTENSORFLOW: machine.folder })).message,
    /has no lib.libtensorflow|on Windows/,
  );
});

Deno.test("a named folder comes before conda", needsNative, async () => {
  await using machine = new Machine();
  addTools(machine);
  const { libtensorflow, product } = await machine.start({ SCR_LIBTENSORFLOW: real.library.folder });
  assert.deepEqual([libtensorflow, product], [
    { origin: "SCR_LIBTENSORFLOW", version: real.library.version },
    11,
  ]);
  assert.throws(() => machine.calls("micromamba"), Deno.errors.NotFound);
});

Deno.test("two first starts install once, and a warm start needs no tool", needsNative, async () => {
  await using machine = new Machine();
  addTools(machine, { conda: "mamba", before: "sleep 0.5" });
  for (const { backend, product } of await Promise.all([machine.start(), machine.start()])) {
    assert.deepEqual([backend, product], ["tensorflow", 11]);
  }
  const warm = await machine.start({ PATH: "" });
  assert.deepEqual([warm.libtensorflow.origin, warm.statuses], ["conda-forge", []]);
  assert.deepEqual([machine.calls("mamba").length, machine.calls("c++").length], [1, 1]);
  assert.match(machine.calls("mamba")[0], /--override-channels --channel conda-forge .*build='cpu\*'/);
});

Deno.test(
  "with SCR_BACKEND=tensorflow a GPU gets the CUDA build and all that it loads, or else a warning",
  needsNative,
  async () => {
    await using machine = new Machine();
    addTools(machine, {
      before: `case "$*" in *"'cuda"*) echo "error: nothing provides __cuda"; exit 1;; esac`,
    });
    const forGpu = { SCR_BACKEND: "tensorflow", CONDA_OVERRIDE_CUDA: "12.6" };
    const { libtensorflow, warnings } = await machine.start(forGpu);
    assert.deepEqual(machine.calls("micromamba").map((call) => call.match(/build='(\w+)/)[1]), [
      "cuda",
      "cpu",
    ]);
    assert.equal(libtensorflow.origin, "conda-forge");
    assert.match(warnings[0], /runs on the CPU.*nothing provides __cuda/s);

    addTools(machine);
    const mended = await machine.start(forGpu);
    assert.deepEqual([mended.libtensorflow.origin, mended.device], ["conda-forge (CUDA)", "cpu"]);
    assert.match(mended.warnings[0], /sees no GPU/);
    const asked = machine.calls("micromamba").at(-1).split(" ");
    const loaded =
      "cudart cupti nvtx nvrtc cublas cufft curand cusolver cusparse nvjitlink cudnn nccl nvcc-tools";
    for (const name of loaded.split(" ")) assert.ok(asked.some((word) => word.endsWith(name)), name);
    assert.match(mended.xlaFlags, /^--xla_gpu_cuda_data_dir=".*libtensorflow-cuda.*env"$/);
    const own = "--xla_gpu_cuda_data_dir=/opt/cuda";
    assert.equal((await machine.start({ ...forGpu, XLA_FLAGS: own })).xlaFlags, own);
  },
);

Deno.test("kernels that do not compile cost only a warning", needsNative, async () => {
  await using machine = new Machine();
  addTools(machine);
  const { backend, kernels, product, warnings } = await machine.start({ SCR_KERNELS: "on" });
  assert.deepEqual([backend, kernels, product], ["tensorflow", false, 11]);
  assert.match(warnings[0], /could not be built.*no such thing/s);
});

Deno.test("without conda or a compiler, the installer's prebuilt binding runs", needsInstaller, async () => {
  await using machine = new Machine();
  await stockMirror(machine, { prebuilt: true });
  for (let start = 0; start < 2; start++) {
    const { libtensorflow, product, warnings } = await machine.start();
    assert.deepEqual([warnings, libtensorflow.origin, product], [[], "tfjs-node-gpu's installer", 11]);
  }
  assert.equal(machine.requests.length, 2);
});

Deno.test(
  "a download cut short is fetched again, and a failing conda is then left alone",
  needsInstaller,
  async () => {
    await using machine = new Machine();
    const whole = await stockMirror(machine, { prebuilt: false });
    machine.tool("conda", "exit 1");
    addCompiler(machine);
    machine.files.set("libtensorflow", () => new Response(whole.slice(0, whole.length / 2)));
    assert.equal((await machine.start()).backend, "wasm");

    machine.files.set("libtensorflow", () => new Response(whole));
    for (const SCR_BACKEND of ["tensorflow", ""]) {
      assert.equal((await machine.start({ SCR_BACKEND })).backend, "tensorflow");
    }
    assert.deepEqual([machine.calls("conda").length, machine.calls("c++").length], [2, 1]);
  },
);
