import { Prologue } from '../objects.ts';
import { findLocal } from './control-words.ts';
import { ErrorCode, RplError } from './errors.ts';
import type { Rpl } from './rpl.ts';
import type { Services, System } from './service.ts';

const CYCLES_TO_FIND = 3000;
const CYCLES_PER_NIBBLE = 6;

/** Pushes the value of a global or local name, if it has one. */
export function recall(rpl: Rpl, { variables }: System, name: number): boolean {
  if (rpl.ram.read(name) === Prologue.LocalName) {
    const found = findLocal(rpl, name);
    if (found) rpl.push(found[0][found[1]]);
    return found !== undefined;
  }
  const object = variables.recall(rpl.ram.readName(name + 5));
  rpl.clock.spend(CYCLES_TO_FIND + (object?.length ?? 0));
  if (object) rpl.pushNew(object);
  return object !== undefined;
}

function store(rpl: Rpl, { variables }: System): void {
  const [value, name] = rpl.popMany(2);
  if (rpl.ram.read(name) === Prologue.LocalName) {
    const found = findLocal(rpl, name);
    if (!found) throw new RplError(ErrorCode.UndefinedLocalName);
    found[0][found[1]] = value;
    return;
  }
  const object = rpl.nibblesOf(value);
  rpl.clock.spend(CYCLES_TO_FIND + object.length * CYCLES_PER_NIBBLE);
  if (!variables.store(rpl.ram.readName(name + 5), object)) {
    throw new RplError(ErrorCode.Memory);
  }
}

/** The current directory is always HOME. */
export const VARIABLE_WORDS: Services = {
  '0797B @': (rpl, system) => rpl.pushFlag(recall(rpl, system, rpl.pop())),
  '2F064 Sys@': '@',
  '35A5B SAFE@': '@',
  '07943 @LAM': '@',
  '07D27 STO': store,
  '2F380 SysSTO': store,
  '35A29 SAFESTO': store,
  '07D1B STOLAM': store,
  '08C27 PURGE': (rpl, { variables }) => {
    rpl.clock.spend(CYCLES_TO_FIND);
    variables.purge(rpl.ram.readName(rpl.pop() + 5));
  },
};
