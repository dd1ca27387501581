// A real Slurm cluster of one node, with its own key, config and state, that listens on loopback only.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const find = (name) =>
  [...Deno.env.get("PATH").split(":"), "/usr/sbin"].map((folder) => join(folder, name)).find(existsSync);

export const hasSlurm = ["munged", "slurmctld", "slurmd", "sbatch"].every(find);

/** Waits until `check` gives something true, and gives that. */
export async function until(what, check, seconds = 240) {
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; await sleep(100)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`Gave up waiting for ${what}.`);
}

function freePorts() {
  const listeners = [0, 1].map(() => Deno.listen({ hostname: "127.0.0.1", port: 0 }));
  return listeners.map((listener) => (listener.close(), listener.addr.port));
}

function configOf(folder) {
  const [node, user, ports] = [hostname().split(".")[0], userInfo().username, freePorts()];
  return `ClusterName=test
SlurmctldHost=${node}(127.0.0.1)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=${user}
SlurmdUser=${user}
AuthInfo=socket=${folder}/munge.socket,cred_expire=5
StateSaveLocation=${folder}
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
SlurmctldLogFile=${folder}/slurmctld.log
SlurmdLogFile=${folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
MaxArraySize=2
GresTypes=gpu
NodeName=${node} NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:2
PartitionName=usual Nodes=ALL Default=YES State=UP
PartitionName=other Nodes=ALL State=UP
`;
}

export class Cluster {
  folder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "slurm" });
  env = { SLURM_CONF: join(this.folder, "slurm.conf") };
  #daemons = [];

  static async start() {
    await using stack = new AsyncDisposableStack();
    const cluster = stack.use(new Cluster());
    await cluster.#start();
    stack.move();
    return cluster;
  }

  async #start() {
    const path = (name) => join(this.folder, name);
    const daemon = (name, ...args) =>
      this.#daemons.unshift(
        new Deno.Command(find(name), {
          args,
          env: this.env,
          cwd: this.folder,
          stdout: "null",
          stderr: "null",
        }).spawn(),
      );
    await Deno.chmod(this.folder, 0o755);
    await Deno.mkdir(path("spool"));
    await Deno.writeFile(path("munge.key"), crypto.getRandomValues(new Uint8Array(128)), { mode: 0o600 });
    await Deno.writeTextFile(path("slurm.conf"), configOf(this.folder));
    // Two stand-ins, so that a request for a GPU can be granted.
    await Deno.writeTextFile(path("gres.conf"), "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n");

    const files = ["key", "pid", "log", "seed"].map((kind) => `--${kind}-file=${path(`munge.${kind}`)}`);
    daemon("munged", "--foreground", `--socket=${path("munge.socket")}`, ...files);
    await until("munged", () => existsSync(path("munge.socket")), 30);
    daemon("slurmctld", "-D");
    daemon("slurmd", "-D");
    await until("an idle node", () => this.ask("sinfo", "-h", "-o", "%t").startsWith("idle"), 60).catch(
      () => {
        assert.fail(
          ["slurmctld.log", "slurmd.log"].map(path).filter(existsSync).map((log) =>
            Deno.readTextFileSync(log)
          ).join("\n"),
        );
      },
    );
  }

  /** The output of one of Slurm's commands, addressed to this cluster. */
  ask(program, ...args) {
    return spawnSync(program, args, { env: { ...Deno.env.toObject(), ...this.env }, encoding: "utf8" })
      .stdout;
  }

  drained() {
    return until("an empty queue", () => this.ask("squeue", "-h") === "");
  }

  async [Symbol.asyncDispose]() {
    if (this.#daemons.length === 3) {
      this.ask("scancel", "--me", "--signal=KILL");
      await this.drained();
    }
    for (const daemon of this.#daemons) await daemon[Symbol.asyncDispose]();
    await Deno.remove(this.folder, { recursive: true });
  }
}
