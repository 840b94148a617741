// Other people's programs, and random ones. Every ratio is taken within one round, from runs made one after the other.
import { packagePath } from '../../src/node/package.ts';
import { median, most, proven, shared, show, type Measurement, type Noted, type Row } from './measure.ts';
import { arcEm, dosbox, hasDosbox, mame, script, tercet, weighedTercet } from './runners.ts';
import type { Batch, Workloads } from './workloads.ts';

const DEMOS = ['bs-popular-demand', 'bs-tipsy-cube', 'Reach'];
const DEMO_SECONDS = 40;
const SECOND_REALITY_SECONDS = 20;
/** Instructions in a millisecond: about what Tercet's 66 MHz gives. */
const SECOND_REALITY_CYCLES = 'fixed 30000';
/** By then the ROM has done, and has been asleep for a little while. */
const ROM_SECONDS = 280;
const ROM_RESULT = '1429.616';
const STOPPED = '"stop":"limit"';
const RANDOM_PROGRAMS = 200;
const RANDOM_SECONDS = 1;
/** The interpreter takes too long over the whole of an intro or a demo. */
const SHORT = 0.1;

/** What to give `tercet run`, and what it must print. */
interface Job {
  readonly name: string;
  readonly words: string[];
  readonly proof: string;
}

export function realRows(folder: string, workloads: Workloads): Row[] {
  const ours = ({ words, proof }: Job, ...options: string[]): Measurement =>
    proven(tercet(folder, ['run', ...words, ...options]), proof);
  const ourStart = (): number => median([1, 2, 3].map(() => tercet(folder, ['run', 'null.com']).cpu));
  const theirs = (batch: Batch): Measurement => proven(dosbox(batch.folder, 'call GO.BAT'), batch.proof);
  const theirStart = (): Measurement => dosbox(folder, 'null.com');

  const compilers = { 'Turbo C': workloads.turboC(), 'Turbo Pascal': workloads.turboPascal(), MASM: workloads.masm() };
  const [intros, shortIntros] = [workloads.intros(), workloads.intros(SHORT)];
  const doom = workloads.doom();
  const secondReality = workloads.secondReality();
  const demos = DEMOS.flatMap((name) => workloads.find(`riscos/unpacked/${name}`) ?? []);
  const demoJob = (path: string, seconds: number): Job => ({
    name: path.replace(/.*\//, ''),
    words: [path, '--time', `${seconds}s`, '--json'],
    proof: STOPPED,
  });
  const rom = workloads.find('hp49/rom.49g');
  const romJob: Job | undefined =
    rom === undefined
      ? undefined
      : {
          name: 'the HP ROM',
          words: [packagePath('bench/hp49/rom-work.txt'), '--rom', rom, '--time', `${ROM_SECONDS}s`, '--json'],
          proof: ROM_RESULT,
        };
  const [archimedes, saturn] = [arcEm(folder), mame(folder)];
  const shortJobs = [
    ...Object.entries(compilers).flatMap(([name, batch]) => (batch ? [{ ...jobOf(batch), name }] : [])),
    ...shortIntros.map((batch) => jobOf(batch)),
    ...(secondReality ? [jobOf(secondReality, SECOND_REALITY_SECONDS * SHORT * 2)] : []),
    ...demos.map((path) => demoJob(path, DEMO_SECONDS * SHORT)),
    ...(romJob ? [romJob] : []),
  ];
  const onBothEngines = shared(() =>
    shortJobs.map((job) => ({
      name: job.name,
      compiled: proven(weighedTercet(folder, ['run', ...job.words]), job.proof),
      interpreted: ours(job, '--engine', 'interpreter'),
    })),
  );
  const [forEngines, forMemory] = [onBothEngines(), onBothEngines()];
  const random = shared(() =>
    script<{ name: string; interpreted: number; compiled: number }[]>(
      folder,
      'random.js',
      String(RANDOM_PROGRAMS),
      String(RANDOM_SECONDS),
    ),
  );
  const [forRandomEngines, forRealTime] = [random(), random()];
  const megabytes = (job: Job): number => weighedTercet(folder, ['run', ...job.words]).megabytes;
  const turboCTenTimes = workloads.turboC(10);
  const pairsOfLengths = [
    ...(turboCTenTimes ? [[{ ...jobOf(compilers['Turbo C']!), name: 'Turbo C' }, jobOf(turboCTenTimes)]] : []),
    ...shortIntros.slice(-1).map((batch) => [jobOf(batch), jobOf(intros[intros.length - 1])]),
    ...demos.slice(-1).map((path) => [demoJob(path, DEMO_SECONDS / 4), demoJob(path, (10 * DEMO_SECONDS) / 4)]),
  ];

  return [
    ...Object.entries(compilers).map(([name, batch]) => ({
      name: `Real: ${name}, whole process, × DOSBox`,
      target: '1.5',
      sample: batch && hasDosbox() ? () => timesAsFast(theirs(batch).cpu, ours(jobOf(batch)).cpu) : undefined,
    })),
    {
      name: `Real: the median of ${intros.length} intros, × DOSBox`,
      target: '3',
      sample: only(intros.length > 0 && hasDosbox(), () => {
        const [theirIdle, ourIdle] = [theirStart().cpu, ourStart()];
        const ratios = intros.map((batch) => ({
          name: batch.name,
          value: (theirs(batch).cpu - theirIdle) / (ours(jobOf(batch)).cpu - ourIdle),
        }));
        const note = `${most(ratios, -1).note} ${show(most(ratios, -1).value)}, ${most(ratios).note} ${show(most(ratios).value)}`;
        return { value: median(ratios.map(({ value }) => value)), note };
      }),
    },
    {
      name: `Real: ${SECOND_REALITY_SECONDS} seconds of Second Reality, × DOSBox`,
      target: '3',
      sample: only(secondReality !== undefined && hasDosbox(), () => {
        const start = theirStart();
        const options = { cycles: SECOND_REALITY_CYCLES, seconds: start.wall + SECOND_REALITY_SECONDS };
        const their = dosbox(secondReality!.folder, 'call GO.BAT', options).cpu - start.cpu;
        return timesAsFast(their, ours(jobOf(secondReality!, SECOND_REALITY_SECONDS)).cpu - ourStart());
      }),
    },
    {
      name: "Real: Doom's timedemo, whole process, × DOSBox",
      target: '2',
      sample: only(doom !== undefined && hasDosbox(), () => {
        const { cpu, megabytes } = proven(weighedTercet(folder, ['run', ...jobOf(doom!).words]), doom!.proof);
        const { value, note } = timesAsFast(theirs(doom!).cpu, cpu);
        return { value, note: `${note}, in ${show(megabytes)} MB` };
      }),
    },
    ...DEMOS.map((name) => {
      const path = workloads.find(`riscos/unpacked/${name}`);
      return {
        name: `Real: ${DEMO_SECONDS} seconds of ${name}, × ArcEm`,
        target: '3',
        sample: only(path !== undefined && archimedes !== undefined, () =>
          timesAsFast(
            archimedes!(path!, DEMO_SECONDS).cpu - archimedes!(path!, 0).cpu,
            ours(demoJob(path!, DEMO_SECONDS)).cpu - ourStart(),
          ),
        ),
      };
    }),
    {
      name: "Real: the HP ROM at work, × MAME's rate on the Saturn loop",
      target: '5',
      sample: only(romJob !== undefined && saturn !== undefined, () => {
        const { cpu, output } = ours(romJob!);
        const rate = Number(/"instructions":(\d+)/.exec(output)![1]) / (cpu - ourStart());
        return { value: rate / saturn!(), note: `${show(rate / 1e6)} million instructions a second` };
      }),
    },
    {
      name: `Engines: the worst of ${shortJobs.length} real programs, × the interpreter's time`,
      target: 'at most 1.3',
      sample: only(shortJobs.length > 0, () =>
        most(forEngines().map(({ name, compiled, interpreted }) => ({ name, value: compiled.cpu / interpreted.cpu }))),
      ),
    },
    {
      name: `Engines: the worst of ${RANDOM_PROGRAMS} random programs, × the interpreter's time`,
      target: 'at most 1.3',
      sample: () => {
        const start = ourStart();
        return most(
          forRandomEngines().map(({ name, compiled, interpreted }) => ({
            name,
            value: (start + compiled) / (start + interpreted),
          })),
        );
      },
    },
    {
      name: `Engines: the slowest of ${RANDOM_PROGRAMS} random programs, × real time`,
      target: '1',
      sample: () =>
        most(
          forRealTime().map(({ name, compiled }) => ({ name, value: RANDOM_SECONDS / compiled })),
          -1,
        ),
    },
    {
      name: `Memory: the most of ${shortJobs.length} real programs, MB`,
      target: 'under 200',
      sample: only(shortJobs.length > 0, () =>
        most(forMemory().map(({ name, compiled }) => ({ name, value: compiled.megabytes }))),
      ),
    },
    ...pairsOfLengths.map(([short, long]) => ({
      name: `Memory: ${short.name} at ten times the length, MB`,
      target: 'flat',
      sample: () => ({ value: megabytes(long), note: `from ${show(megabytes(short))}` }),
    })),
  ];
}

/** With `seconds`, it is stopped then. One that prints no proof must still be running. */
function jobOf({ name, folder, proof }: Batch, seconds = 100_000): Job {
  const words = [`${folder}/GO.BAT`, '--dir', folder, '--time', `${seconds}s`];
  return proof ? { name, proof, words } : { name, proof: STOPPED, words: [...words, '--json'] };
}

function only(isPossible: boolean, sample: NonNullable<Row['sample']>): Row['sample'] {
  return isPossible ? sample : undefined;
}

function timesAsFast(theirs: number, ours: number): Noted {
  return { value: theirs / ours, note: `${show(ours)} s against ${show(theirs)}` };
}
