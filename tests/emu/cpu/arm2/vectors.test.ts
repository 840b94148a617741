import { describe, expect, it } from 'vitest';
import { createSuite } from '../../../../tools/conformance/arm2.ts';
import { runVectors } from '../../../../tools/conformance/run.ts';
import { vectorFolder } from '../../../support/needs.ts';

const folder = vectorFolder('arm2');

describe.skipIf(!folder)('the ARM2 vectors', () => {
  it('pass on the interpreter', () => {
    expect(runVectors(createSuite(folder, 'interpreter'), folder)).toEqual({ passed: 20_012, failures: [] });
  });
});
