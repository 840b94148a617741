import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Case, Suite } from './suite.ts';

export interface Outcome {
  passed: number;
  failures: string[];
}

/** Runs every `.json.gz` file of cases in a folder. */
export function runVectors(suite: Suite, folder: string, every: number): Outcome {
  const outcome: Outcome = { passed: 0, failures: [] };
  for (const fileName of readdirSync(folder).sort()) {
    if (!fileName.endsWith('.json.gz')) continue;
    const cases = JSON.parse(gunzipSync(readFileSync(join(folder, fileName))).toString()) as Case[];
    for (const vector of cases.filter((_, index) => index % every === 0)) {
      const difference = suite.check(vector, fileName);
      if (difference === undefined) outcome.passed++;
      else outcome.failures.push(`${fileName}: ${vector.name}: ${difference}`);
    }
  }
  return outcome;
}
