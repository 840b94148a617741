// The player, in Chromium. These are wall times, so they need a quiet machine.
import { most, shared, type Row } from './measure.ts';
import { pathOf, script } from './runners.ts';
import type { Workloads } from './workloads.ts';

const PLAYED = [
  'riscos/demos/bs-tipsy-cube,ddc',
  'riscos/demos/Reach.adf',
  'dos/intros/demo-fpu/homogenic/homogen.com',
];

const DEMO_SECONDS = 20;
/** Its first demo starts after about 12. */
const DOOM_SECONDS = 45;

interface Played {
  readonly name: string;
  readonly pace: number;
  readonly longestSlice: number;
}

export function browserRows(folder: string, workloads: Workloads): Row[] {
  const chromium = pathOf('chromium') ?? pathOf('chromium-browser');
  const rowsFor = (what: string, programs: string[], seconds: number): Row[] => {
    const played = shared(() => script<Played[]>(folder, 'browser.js', chromium!, String(seconds), ...programs));
    const worst = (measure: 'pace' | 'longestSlice', sign: number): Row['sample'] => {
      if (chromium === undefined || programs.length === 0) return undefined;
      const next = played();
      return () =>
        most(
          next().map((one) => ({ name: one.name, value: one[measure] })),
          sign,
        );
    };
    return [
      { name: `Chromium: ${what} with sound, × real time`, target: '1', sample: worst('pace', -1) },
      { name: `Chromium: the longest slice of ${what}, ms`, target: 'under 50', sample: worst('longestSlice', 1) },
    ];
  };
  const demos = PLAYED.flatMap((path) => workloads.find(path) ?? []);
  const doom = workloads.doomWithSound();
  return [
    ...rowsFor(`${demos.length} demos`, demos, DEMO_SECONDS),
    ...rowsFor('Doom', doom ? [doom] : [], DOOM_SECONDS),
  ];
}
