import { ADDRESS_COUNT } from '../../cpu/saturn/bus.ts';
import { RAM_START } from '../board.ts';
import { cells, joinNibbles, nibblesOf, numberAt } from '../nibbles.ts';
import { Prologue, SEMI } from '../objects.ts';
import { Crash, ErrorCode, RplError } from './errors.ts';
import type { Rpl } from './rpl.ts';
import type { Action, Services } from './service.ts';

/** The objects in a list or any other composite. */
export function itemsOf(rpl: Rpl, composite: number): number[] {
  const items = [];
  for (let item = composite + 5; rpl.ram.read(item) !== SEMI; item = rpl.endOf(item)) {
    if (item >= ADDRESS_COUNT - 5) throw new Crash('a composite object has no end');
    items.push(rpl.objectAt(item));
  }
  return items;
}

/** Objects in RAM are copied into the composite, and those in the ROM are pointed to. */
function compose(prologue: Prologue): Action {
  return (rpl) => {
    const nibbles = cells(prologue);
    for (const object of rpl.popMany(rpl.popInteger())) {
      for (const nibble of object < RAM_START ? cells(object) : rpl.nibblesOf(object)) nibbles.push(nibble);
      if (nibbles.length > RAM_START) throw new RplError(ErrorCode.Memory);
    }
    rpl.pushNew(joinNibbles(nibbles, cells(SEMI)));
  };
}

function isType(prologue: Prologue): Action {
  return (rpl) => rpl.pushFlag(rpl.ram.read(rpl.pop()) === prologue);
}

export const OBJECT_WORDS: Services = {
  '06657 TOTEMPOB': (rpl) => rpl.pushNew(rpl.nibblesOf(rpl.pop())),
  '35C90 TOTEMPSWAP': 'TOTEMPOB SWAP',
  '05902 OSIZE': (rpl) => rpl.pushInteger(rpl.nibblesOf(rpl.pop()).length),
  '05F42 GARBAGE': (rpl) => rpl.collect(),
  '34C82 EXPAND': (rpl) => {
    const extra = rpl.popInteger();
    const object = joinNibbles(rpl.nibblesOf(rpl.pop()), new Uint8Array(extra));
    rpl.clock.spend(extra);
    if (object.length >= 10) object.set(cells(numberAt(object, 5, 5) + extra), 5);
    rpl.pushNew(object);
  },
  '350F0 TYPEBINT?': isType(Prologue.SystemInteger),
  '3511D TYPEREAL?': isType(Prologue.Real),
  '3510E TYPECSTR?': isType(Prologue.String),
  '350FF TYPEHSTR?': isType(Prologue.HexString),
  '35195 TYPELIST?': isType(Prologue.List),
  '35186 TYPEGROB?': isType(Prologue.Graphic),
  '35109 DUPTYPECSTR?': 'DUP TYPECSTR?',
  '35190 DUPTYPELIST?': 'DUP TYPELIST?',

  '05636 LEN$': (rpl) => rpl.pushInteger((rpl.ram.read(rpl.pop() + 5) - 5) >> 1),
  '05616 LENHXS': (rpl) => rpl.pushInteger(rpl.ram.read(rpl.pop() + 5) - 5),
  '0556F NULL$?': 'LEN$ #0=',
  '05193 &$': (rpl) => {
    const tail = rpl.popString();
    rpl.pushString(rpl.popString() + tail);
  },
  '05733 SUB$': (rpl) => {
    const [last, first] = [rpl.popInteger(), rpl.popInteger()];
    // Programs cut other objects with it too, and the type stays.
    const prologue = rpl.ram.read(rpl.level(1));
    rpl.pushString(rpl.popString().slice(Math.max(first, 1) - 1, last), prologue);
  },
  '25F77 #>$': (rpl) => rpl.pushString(String(rpl.popInteger())),
  '05A75 #>CHR': (rpl) => rpl.pushNew([...cells(Prologue.Character), ...nibblesOf(rpl.popInteger(), 2)]),
  '05A51 CHR>#': (rpl) => rpl.pushInteger(rpl.ram.read(rpl.pop() + 5, 2)),
  '37AA5 CHR>$': (rpl) => rpl.pushString(String.fromCharCode(rpl.ram.read(rpl.pop() + 5, 2))),

  '05459 {}N': compose(Prologue.List),
  '05445 ::N': compose(Prologue.Program),
  '29D18 ONE{}N': '1 {}N',
  '36202 TWO{}N': '2 {}N',
  '36216 THREE{}N': '3 {}N',
  '054AF INNERCOMP': (rpl) => {
    const items = itemsOf(rpl, rpl.pop());
    rpl.pushMany(items);
    rpl.pushInteger(items.length);
  },
  '35BAF INCOMPDROP': 'INNERCOMP DROP',
  '0567B LENCOMP': (rpl) => rpl.pushInteger(itemsOf(rpl, rpl.pop()).length),
  '056B6 NTHELCOMP': (rpl) => {
    const index = rpl.popInteger() - 1;
    const item = itemsOf(rpl, rpl.pop())[index];
    if (item !== undefined) rpl.push(item);
    rpl.pushFlag(item !== undefined);
  },
  '35BC3 NTHCOMPDROP': 'NTHELCOMP DROP',
};
